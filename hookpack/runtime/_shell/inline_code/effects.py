"""Record what the calls of a one-liner do with files."""

from __future__ import annotations

from hookpack.runtime._shell.inline_code import calls
from hookpack.runtime._shell.inline_code.values import Value, collected, file_name, joined
from hookpack.runtime.shell.model import UNKNOWN
from hookpack.runtime.text import shell_word

# How the names of ordinary settings end.
_NEVER_SECRET = ("PATH", "USER", "ENV", "PORT", "HOST", "DEBUG", "LEVEL", "REGION", "DIR")
_PATH_LABELS = ("", "file", "path", "filename", "src", "dst", "dotenv_path", "root_dir", "args")
_ITERATING = ("list", "sorted", "set", "tuple", "join")
_PLAIN_VARIABLES = {"HOME": "~", "USERPROFILE": "~", "PWD": ".", "CLAUDE_PROJECT_DIR": "."}


def variable(key: Value) -> Value:
    """The value of an environment variable."""
    name = key.texts[0] if key.texts else key.name
    for plain, text in _PLAIN_VARIABLES.items():
        if name.upper() == plain:
            return Value(text)
    return Value(environment=name.upper().rpartition("_")[2] not in _NEVER_SECRET)


class Effects:
    def __init__(self, language: str) -> None:
        self.language = language
        self.uses: list[tuple[str, str]] = []
        self.folder = ""
        self.shows_environment = False

    def finish(self) -> list[tuple[str, str]]:
        load = "read" if self.shows_environment else "load"
        return list(dict.fromkeys((load if use == "load" else use, n) for use, n in self.uses))

    def is_mapping(self, value: Value) -> bool:
        """Iterating over Python's mapping of variables gives only their names."""
        return self.language == "python" and value.name == "environ"

    def use(self, use: str, value: Value) -> None:
        for name in filter(None, map(file_name, value.texts)):
            if use != "-":
                self.uses.append((use, name if name[0] in "/~" else self.folder + name))

    def run(self, arguments: list[Value]) -> None:
        if not arguments:
            return
        commands = arguments[0].texts
        if any(value.is_list and value.texts for value in arguments) or (
            len(arguments) > 1 and arguments[1].texts and " " not in "".join(commands)
        ):
            commands = [" ".join(shell_word(text) for value in arguments for text in value.texts)]
        start = f"cd {shell_word(self.folder)}; " if self.folder else ""
        self.uses += [("shell", start + text.replace(UNKNOWN, "${_unknown}")) for text in commands]

    def call(self, name: str, subject: Value, given: list[Value]) -> Value:
        """Model `subject.name(given)` and return its result."""
        owner = subject.name or ("value" if subject.texts else "")
        names = (f"{owner}.{name}", name)
        arguments = [value for value in given if value.label in _PATH_LABELS]
        named = collected(given).fields
        for value in given:
            named.update(value.fields)
        if subject.is_path:
            arguments.insert(0, subject)
            name = {"replace": "rename", "write": "writefile", "delete": "rm"}.get(name, name)
            names = (name, name)
        elif subject.name in ("file", "io") and self.language != "ruby":
            names = (name, name)  # a handle, where Ruby has a class
        if name == "iterdir":
            name, arguments = "glob", [subject, Value("*")]
        elif name == "rglob" and given and given[0].texts != ["*"]:  # `*` is narrowed by an `if`.
            name, arguments = "glob", [subject, Value("**"), given[0]]
        effect = calls.EFFECTS.get(names[0]) or calls.EFFECTS.get(name)
        if name == "getenv" or (subject.name in ("env", "environ") and name in ("get", "fetch")):
            return variable(given[0]) if given else Value(environment=True)
        if name == "dotenvvalues" and any(value.label == "stream" for value in given):
            return Value()
        if calls.LOADERS.intersection(names) or name == "dotenvvalues":
            self.use("load", named.get("path") or (arguments or [Value(".env")])[0])
            mapping = "environ" if name == "dotenvvalues" else ""
            return Value(name=mapping, environment=name in ("dotenvvalues", "config"))
        if calls.OPENERS.intersection(names):
            self._open(arguments, named)
        elif effect:
            self._apply(effect, arguments)
        elif calls.SHELLS.intersection(names) and (name, self.language) != ("exec", "python"):
            self.run(arguments)
        else:
            return self._compute(name, subject, arguments, given)
        return Value()

    def _apply(self, effect: list[str], arguments: list[Value]) -> None:
        if effect == ["delete"] and self.language in ("perl", "ruby"):
            effect = effect * len(arguments)
        for use, value in zip(effect, arguments):
            self.use(use, value)

    def _compute(self, name: str, subject: Value, paths: list[Value], given: list[Value]) -> Value:
        if name in _ITERATING and given and self.is_mapping(given[0]):
            return Value()
        if name in calls.PLACES and not given:
            place = Value(calls.PLACES[name])
            place.is_path = subject.name == "path"
            return place
        if name in calls.PATHS and not (name == "join" and subject.texts and not subject.is_path):
            return _path(name, subject, paths) if paths else subject
        if name == "chdir" and paths and paths[0].texts:
            folder = file_name(paths[0].texts[0])[:1024]
            if folder:
                self.folder = ("" if folder[0] in "/~" else self.folder[:1024]) + folder + "/"
            return Value()
        environment = collected([subject, *given]).environment
        if name in calls.PRINTERS:
            self.shows_environment |= environment
        elif name in ("require", "import") and given and given[0].texts:
            return self._require(given[0].texts[0])
        elif name not in calls.HARMLESS | calls.PATHS and not name.startswith("assert"):
            self._guess(name, given)
            # A client built from a key does not print as that key.
            environment = subject.environment or (environment and name in calls.ENCODERS)
        elif name == "get":
            environment = subject.environment
        tests = ("len", "bool", "boolean", "length", "keys", "startswith", "includes")
        return Value(environment=environment and name not in tests)

    def _guess(self, name: str, given: list[Value]) -> None:
        if name.endswith(("error", "exception", "ignored", "exists")):
            return
        for value in given:
            use = "load" if value.label.lstrip("_") in ("env_file", "keyfile", "cert") else "read"
            use = "load" if name == "loadcertchain" else use
            self.use(use, Value(*(text for text in value.texts if " " not in text)))

    def _require(self, module: str) -> Value:
        if module in ("dotenv/config", "dotenv/load"):
            self.use("load", Value(".env"))
        elif module.startswith((".", "/")):
            self.use("read", Value(module))
        return Value(name=module.rpartition(":")[2])

    def _open(self, arguments: list[Value], named: dict[str, Value]) -> None:
        if self.language == "perl":
            self._open_perl(arguments[1:])
        elif arguments:
            mode = named.get("mode") or [*arguments, Value()][1]
            letters = "".join(mode.texts).partition(":")[0]
            self.use("write" if set(letters) & set("wax+") else "read", arguments[0])

    def _open_perl(self, arguments: list[Value]) -> None:
        for text in arguments[0].texts if arguments else ():
            targets = arguments[1:] or [Value(text.strip("<>+| "))]
            if "|" in (text[:1], text[-1:]):
                self.run(targets)
            else:
                self.use("write" if text.startswith((">", "+")) else "read", targets[0])


def _path(name: str, subject: Value, parts: list[Value]) -> Value:
    value = Value(*parts[0].texts, environment=parts[0].environment)
    for part in parts[1:16] if name not in ("url", "expandpath") else ():
        value = joined(value, part, "/")
    makes_path = name in ("path", "purepath", "posixpath")
    value.is_path = makes_path or name == "pathname" or parts[0].is_path or subject.is_path
    return value
