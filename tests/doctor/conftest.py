import json

import pytest


@pytest.fixture
def managed(box):
    folder = box.root / "managed"
    (folder / "managed-settings.d").mkdir(parents=True)
    return folder


@pytest.fixture
def client_says(box):
    def set_version(version):
        (box.bin / "claude").write_text(f"#!/bin/sh\necho '{version} (Claude Code)'\n")
        (box.bin / "claude").chmod(0o755)

    return set_version


@pytest.fixture
def doctor(box, managed, client_says):
    """Runs the doctor and gives its errors, having checked that the exit status agrees."""
    client_says("2.1.358")

    def run(**how):
        arguments = ("doctor", "--format=json", "--managed-settings", managed)
        done = box.hookpack(*arguments, check=False, **how)
        assert done.stdout, done.stderr
        findings = json.loads(done.stdout)["findings"]
        errors = [finding for finding in findings if finding["level"] == "error"]
        assert done.returncode == bool(errors)
        assert all(finding["fix"] for finding in findings)
        return errors

    return run
