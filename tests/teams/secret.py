"""The one password of these tests, and where to look for it."""

from tests.support.https import basic
from tests.teams.refusals import files_under

SECRET = "opensesame-4711"
_FORMS = [SECRET, *(basic(user, SECRET).split()[1] for user in ("ci", "x-access-token"))]


def write_netrc(file, machine="127.0.0.1", login="ci"):
    file.write_text(f"machine {machine}\n  login {login}\n  password {SECRET}\n")
    file.chmod(0o600)


def assert_no_secret(*things):
    assert [form for form in _FORMS if form in repr(things)] == []


def kept_files(user):
    files = files_under(user.project, user.home)
    return {path: data for path, data in files.items() if path.name != ".netrc"}
