"""Keeping packs current, and publishing them with care."""

import shutil

import pytest

from hookpack.authoring.keys import load_signer
from hookpack.bundle.left_out import parts_left_out, parts_needed
from hookpack.index.verify import fences
from hookpack.index.verify.keys import Keys
from hookpack.index.verify.receipts import roots_vouching
from hookpack.index.writing import edits
from hookpack.index.writing.destination import open_destination
from hookpack.install.release_notes import release_notes
from tests.install.plugins import flat, install, plugin, snapshot, zipped
from tests.teams.team import PACK, set_version


def test_check_says_what_is_out_of_date_and_upgrade_shows_its_notes(team, box):
    team.join(box)
    box.install(PACK)
    box.hookpack("upgrade", "--check")
    team.box.write(team.pack / "CHANGELOG.md", "## 1.1.0\n- Spares terraform plan\n")
    team.publish(team.pack, "1.1.0")
    before = snapshot(box.project)
    done = box.hookpack("upgrade", "--check", check=False)
    assert (done.returncode, done.stdout) == (1, f"{PACK} 1.0.0 -> 1.1.0\n")
    assert snapshot(box.project) == before
    assert "Notes ## 1.1.0 - Spares terraform plan" in flat(box.hookpack("upgrade", "--yes"))
    team.manage("revoke", f"{PACK}==1.1.0", "--reason", "Bad")
    assert box.hookpack("upgrade", "--check", check=False).returncode == 1


@pytest.mark.parametrize(
    "new",
    [
        b"\xef\xbb\xbf# Log\r\n## 2\r\n- Fix\r\n\r\n## 1\r\n- Fix\r\n",
        b"# Log\n## 1\n- Fix\n## 2\n- Fix",
    ],
)
def test_notes_are_what_the_changelog_gained(new):
    old = {"CHANGELOG.md": b"# Log\n## 1\n- Fix\n"}
    assert release_notes(old, {"CHANGELOG.md": new}) == ["## 2", "- Fix"]
    assert release_notes(old, old) == release_notes(old, {}) == []


def test_publish_takes_a_name_and_runs_the_tests_first(team):
    team.join(team.box)
    set_version(team.pack, "1.1.0")
    cases = team.pack / "tests/cases.toml"
    cases.write_text(cases.read_text().replace("terraform destroy", "terraform plan"))
    words = ("publish", team.pack, "--to", "acme", "--key", team.key)
    assert "tests fail" in flat(team.box.hookpack(*words, check=False))
    assert not list(team.index.rglob("*1.1.0*"))
    team.box.hookpack(*words, "--skip-tests")
    assert list(team.index.rglob("*1.1.0*"))


def test_publish_says_when_it_only_mends_the_marketplace(team):
    words = ("publish", team.pack, "--to", team.index, "--key", team.key, "--skip-tests")
    assert "Nothing was changed" in flat(team.box.hookpack(*words))
    shutil.rmtree(team.index / ".claude-plugin")
    assert "Its marketplace was brought up to date" in flat(team.box.hookpack(*words))


def test_a_name_that_was_never_added_is_reported_as_one(team):
    done = team.box.hookpack("index", "renew", "--in", "acme", "--key", team.key, check=False)
    assert "no index that you have added" in flat(done)


def test_a_limited_key_touches_only_its_packs(team, box, monkeypatch):
    key = team.keygen("web")
    team.manage("keys", "add", key, "--pack", "team")
    assert "for team" in team.manage("keys").stdout
    team.publish(zipped(team.box, plugin()), key=key)
    other = plugin("other")
    for words in (
        ("publish", zipped(team.box, other), "--to"),
        ("index", "revoke", f"{PACK}==1.0.0", "--reason", "Mine", "--in"),
    ):
        done = team.box.hookpack(*words, team.index, "--key", key, check=False)
        assert "may publish only team" in flat(done)
    team.join(box)
    box.install("team")
    box.hookpack("verify")
    with monkeypatch.context() as patch, open_destination(str(team.index)) as destination:
        patch.setattr(Keys, "check_covers", lambda *_: None)  # A writer that does not ask.
        patch.setattr(fences, "_is_intact", lambda *_: True)
        destination.apply(lambda read: edits.publish(read, other, load_signer(str(key))))
        index = edits.open_index(destination.read)
        receipt = index.receipt("other", index.release("other", "1.0.0"))
        assert roots_vouching(receipt, other)
    assert not roots_vouching(receipt, other)
    assert "may publish only" in flat(box.hookpack("install", "other", "--yes", check=False))


def test_an_index_of_the_first_release_is_extended_and_it_refuses_a_limit(box, old_hookpack):
    root, web, index = box.home / "root", box.home / "web", box.root / "index"
    for key in (root, web):
        old_hookpack("keygen", key)
    old_hookpack("index", "init", index, "--name", "acme", "--key", root)
    old_hookpack("publish", zipped(box, plugin("early")), "--to", index, "--key", root)
    old_hookpack("index", "add", "acme", index, "--fingerprint", load_signer(str(root)).fingerprint)
    box.hookpack("publish", zipped(box, plugin("late")), "--to", "acme", "--key", root)
    assert sorted(each.name for each in index.glob("signed-plugins/[a-z]*")) == ["early", "late"]
    assert "acme/late" in old_hookpack("search").stdout
    box.hookpack("index", "keys", "add", web, "--pack", "late", "--in", index, "--key", root)
    assert "Bad key statement" in flat(old_hookpack("install", "late", "--yes", check=False))
    box.install("early", "late")


@pytest.mark.parametrize(
    ("line", "is_needed"),
    [
        ("echo Run /review first", True),
        ("echo 'Use team:review'", True),
        ("echo 'Use the `review` skill'", True),
        ('echo "Skill(review)"', True),
        ("cat $CLAUDE_PLUGIN_ROOT/skills/review/SKILL.md", False),
        ("echo Please review /etc/hosts", False),
    ],
)
def test_a_mention_of_a_left_out_part(line, is_needed):
    files = plugin(files={"skills/review/SKILL.md": "Run /review", "say.sh": line}).files
    assert parts_needed(files) == (["the skill review (say.sh)"] if is_needed else [])


def test_install_warns_of_it(box):
    bundle = plugin(files={"commands/review.md": "", "say.sh": "#!/bin/sh\necho Run /review\n"})
    assert "refer to the command review (say.sh)" in flat(install(box, bundle))


def test_a_workflow_is_left_out_and_is_no_hook():
    files = plugin(files={"agents/review.md": "", "workflows/a.js": "run('team:review')"}).files
    assert (parts_needed(files), parts_left_out(files)) == ([], ["agents", "workflows"])
