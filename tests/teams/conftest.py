import pytest

from tests.support.https import Authority
from tests.support.sandbox import Sandbox
from tests.teams.hosts import GitHost, HttpsHost
from tests.teams.team import Team


@pytest.fixture(scope="session")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture(scope="session")
def _first_release(tmp_path_factory):
    team = Team(Sandbox(tmp_path_factory.mktemp("team")))
    team.publish(team.new_pack())
    return team


@pytest.fixture
def team(_first_release, tmp_path):
    """A team that has published version 1.0.0 of its pack."""
    return _first_release.copy_to(Sandbox(tmp_path / "team"))


@pytest.fixture
def user(box, authority):
    """Someone else, with a project of their own, whose machine trusts the company's CA."""
    box.env["SSL_CERT_FILE"] = str(authority.file)
    box.write(".claude/settings.json", '{"model": "sonnet"}\n')
    return box


@pytest.fixture
def server(team, authority):
    with HttpsHost(team.index, authority) as server:
        yield server


@pytest.fixture
def git_host(team, authority):
    with GitHost(team.box, authority, team.index) as host:
        host.sync()
        yield host


@pytest.fixture(params=["server", "git_host"], ids=["https", "git"])
def host(request):
    return request.getfixturevalue(request.param)
