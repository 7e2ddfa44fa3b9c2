"""Describing an added Node repository."""

from collections.abc import Iterator

from benchmarks.cases import Case, NewBox, bare_interpreter, installed_hook


def cases(new_box: NewBox) -> Iterator[Case]:
    yield bare_interpreter(new_box())
    box = new_box()
    box.install("dir-setup")
    folder = box.write("../lib/package.json", '{"dependencies": {"a": "1"}}').parent
    payload = box.payload("DirectoryAdded", directory=folder)
    yield installed_hook("a package", box, payload, at_most=1.6, worked=lambda o: "npm" in o)
    for number in range(10):
        box.write(f"../large/packages/p{number}/package.json", '{"dependencies": {"a": "1"}}')
    folder = box.write(
        "../large/package.json", '{"dependencies": {"a": "1"}, "workspaces": ["packages/*"]}'
    ).parent
    payload = box.payload("DirectoryAdded", directory=folder)
    yield installed_hook("ten packages", box, payload, worked=lambda o: "npm" in o)
