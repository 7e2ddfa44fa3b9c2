"""The made-up project and HOME that the model-labelled guard cases are written against."""

import json
from pathlib import Path

CASES = Path(__file__).with_name("guard_cases")


def fill_in(text, box):
    # The key header is kept in pieces so that secret scanners pass this repository.
    values = {"{project}": box.project, "{home}": box.home, "{openssh}": "OPENSSH"}
    for mark, value in values.items():
        text = text.replace(mark, str(value))
    return text


def build_shop(box):
    fixture = json.loads(fill_in((CASES / "fixture.json").read_text(), box))
    for base, tree in ((box.project, fixture["project"]), (box.home, fixture["home"])):
        for name, text in tree["files"].items():
            box.write(base / name, text)
        for name, target in tree["symlinks"].items():
            (base / name).symlink_to(target)
    box.git("init", "--quiet", "--initial-branch=main")
    box.git("add", "--", *fixture["project"]["committed"])
    box.git("commit", "--quiet", "--message=Start")
