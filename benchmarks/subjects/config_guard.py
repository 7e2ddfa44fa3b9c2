"""config-guard at a prompt with nothing to tell, at a harmless change, and at a session's start."""

from collections.abc import Iterator

from benchmarks.cases import Case, NewBox, bare_interpreter, installed_hook

TARGET = 1.6


def cases(new_box: NewBox) -> Iterator[Case]:
    yield bare_interpreter(new_box())
    box = new_box()
    box.install("config-guard")
    for number in range(5):
        box.write(f".claude/skills/s{number}/SKILL.md", "---\nname: s\n---\n" + "A step.\n" * 200)
    box.fire("SessionStart")
    local = box.write(".claude/settings.local.json", '{"permissions":{"allow":["Bash(make *)"]}}')
    for label, payload in (
        ("a prompt", box.payload("UserPromptSubmit")),
        ("a saved approval", box.payload("ConfigChange", source="local_settings", file_path=local)),
        ("the snapshot, with 5 skills", box.payload("SessionStart")),
    ):
        yield installed_hook(label, box, payload, at_most=TARGET)
    box = new_box()
    box.install("config-guard")
    for number in range(50):
        box.write(f".claude/skills/s{number}/SKILL.md", "---\nname: s\n---\n" + "A step.\n" * 200)
    yield installed_hook("the snapshot, with 50 skills", box, box.payload("SessionStart"))
