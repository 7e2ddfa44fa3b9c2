"""A `cd` within a folder whose environment is loaded, and the events that run direnv."""

from collections.abc import Iterator

from benchmarks.cases import Case, NewBox, bare_interpreter, find, installed_hook


def cases(new_box: NewBox) -> Iterator[Case]:
    yield bare_interpreter(new_box())
    box = new_box()
    box.install("env-reload")
    box.write(".envrc", "export STAGE=dev\n")
    folder = box.write("src/app.py", "").parent
    box.run(find(box, "direnv"), "allow")
    box.env["CLAUDE_ENV_FILE"] = str(box.root / "env.sh")
    box.fire("SessionStart")
    payload = box.payload("CwdChanged", "src", new_cwd=folder)
    yield installed_hook("CwdChanged", box, payload, at_most=1.6, worked=lambda o: "/allow/" in o)
    for event, fields in (
        ("SessionStart", {}),
        ("FileChanged", {"file_path": box.project / ".envrc"}),
    ):
        payload = box.payload(event, **fields)
        yield installed_hook(
            f"{event}, with direnv", box, payload, under_mb=None, worked=lambda o: "/allow/" in o
        )
