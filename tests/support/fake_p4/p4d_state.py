"""What the fake server stores, and how client views map files."""

import os
import re
import shlex

ESCAPES = (("%", "%25"), ("@", "%40"), ("#", "%23"), ("*", "%2A"))


class Failure(Exception):
    def __init__(self, text, generic):
        self.text, self.generic = text, generic


class Depot:
    def __init__(self):
        self.files = {}  # depot path: contents by revision, None for a deletion
        self.types = {}
        self.clients = {}
        self.changes = {}
        self.streams = {}
        self.configuration = {}
        self.last_change = 0


class Client:
    def __init__(self):
        self.form = {}
        self.have = {}  # depot path: revision
        self.opened = {}  # depot path: {"action", "change"}

    def view(self):
        lines = (shlex.split(line) for key, line in self.form.items() if key.startswith("View"))
        return [(left.lstrip("+-"), right, left[0] == "-") for left, right in lines]

    def to_client(self, path):
        return _translate(self.view(), path)

    def to_depot(self, path):
        found = _translate([(right, left, out) for left, right, out in self.view()], path)
        return found if found and self.to_client(found) == path else None

    def local(self, depot_file):
        name = self.to_client(depot_file).split("/", 3)[3]
        for character, code in reversed(ESCAPES):
            name = name.replace(code, character)
        return os.path.join(self.form["Root"], name)

    def read(self, depot_file):
        try:
            with open(self.local(depot_file), "rb") as file:
                return file.read()
        except FileNotFoundError:
            return None

    def on_disk(self):
        """(local path, depot path) of each file that the view maps."""
        for folder, _, names in os.walk(self.form["Root"]):
            for path in (os.path.join(folder, name) for name in names):
                name = os.path.relpath(path, self.form["Root"])
                for character, code in ESCAPES:
                    name = name.replace(character, code)
                if depot_file := self.to_depot(f"//{self.form['Client']}/{name}"):
                    yield path, depot_file


def match(pattern, path):
    return re.fullmatch(re.escape(pattern).replace(r"\.\.\.", "(.*)"), path)


def _translate(view, path):
    for left, right, excluded in reversed(view):
        if found := match(left, path):
            return None if excluded else right.replace("...", "".join(found.groups()))
    return None
