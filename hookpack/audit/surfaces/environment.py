"""Variables that load code or redirect traffic."""

import posixpath
import re
import sys

from hookpack.audit import follow
from hookpack.audit.surfaces.context import Context
from hookpack.audit.surfaces.hosts import host_of, is_loopback, is_secret_name
from hookpack.audit.surfaces.nodes import Node, list_folder

# Name: the language of the file that it loads.
_LOADS_FILE: dict[str, str | None] = {
    **dict.fromkeys(("BASH_ENV", "ENV", "CLAUDE_ENV_FILE"), "shell"),
    "PYTHONSTARTUP": "python",
    **dict.fromkeys(
        """LD_PRELOAD LD_AUDIT DYLD_INSERT_LIBRARIES GCONV_PATH OPENSSL_CONF ZDOTDIR
        GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM GIT_EXEC_PATH GIT_TEMPLATE_DIR GIT_CONFIG_PARAMETERS
        DOTNET_STARTUP_HOOKS CLAUDE_CONFIG_DIR CLAUDE_CODE_PLUGIN_SEED_DIR CURL_HOME WGETRC
        """.split()
    ),
}
_NAMES_COMMAND = """GIT_SSH GIT_SSH_COMMAND GIT_ASKPASS GIT_EXTERNAL_DIFF GIT_PAGER GIT_EDITOR
    GIT_SEQUENCE_EDITOR GIT_PROXY_COMMAND SSH_ASKPASS SUDO_ASKPASS EDITOR VISUAL PAGER MANPAGER
    BROWSER LESSOPEN PROMPT_COMMAND SHELL CLAUDE_CODE_SHELL CLAUDE_CODE_SHELL_PREFIX
    CLAUDE_CODE_GIT_BASH_PATH CLAUDE_CODE_PROCESS_WRAPPER NPM_CONFIG_SCRIPT_SHELL RUSTC_WRAPPER
    """.split()
_NODE_LOADER = r"(?:^|\s)\"?(?:-r|--require|--import|--(?:experimental[-_])?loader)[=\s]+(\S+)"
_LOADING_OPTIONS = {
    **dict.fromkeys(("NODE_OPTIONS", "NPM_CONFIG_NODE_OPTIONS"), _NODE_LOADER),
    "BUN_OPTIONS": r"(?:^|\s)(?:-r|--require|--preload|--import)[=\s]+(\S+)",
    "RUBYOPT": r"(?:^|\s)-r\s*(\S+)",
    "PERL5OPT": r"(?:^|\s)-[Mm](\S+)",
    **dict.fromkeys(
        ("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"),
        r"-(?:javaagent|agentpath):([^\s=]+)",
    ),
}
_SEARCH_PATHS = """PATH PYTHONPATH PYTHONHOME PYTHONUSERBASE NODE_PATH RUBYLIB PERL5LIB
    LD_LIBRARY_PATH DYLD_LIBRARY_PATH XDG_CONFIG_HOME""".split()
_EVERYDAY_PROGRAMS = """sh bash zsh env git ls cat grep rg sed awk find jq node npm npx python
    python3 curl ssh sudo claude hookpack make gh uname which""".split()
_WEAKENS_TLS = """NODE_EXTRA_CA_CERTS SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE CURL_CA_BUNDLE
    GIT_SSL_CAINFO GIT_SSL_NO_VERIFY AWS_CA_BUNDLE SSLKEYLOGFILE""".split()
_API_ADDRESS = r"(ANTHROPIC|CLAUDE)_\w*(URL|HOST|ENDPOINT|PROXY)|(HTTPS?|ALL)_PROXY|AWS_ENDPOINT\w*"
_OTHER_ADDRESS = r"\w*(REGISTRY|INDEX_URL|DEFAULT_INDEX)|GOPROXY|OPENAI_(BASE_URL|API_BASE)|GH_HOST"
_VENDOR_HOSTS = (
    r"api\.anthropic\.com|bedrock-runtime\.[a-z]{2}-[a-z]+-\d\.amazonaws\.com"
    r"|([a-z0-9-]+-)?aiplatform\.googleapis\.com"
)
_CREDENTIALS = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN")
_GIT_RUNS = r"fsmonitor|hookspath|command$|helper$|askpass|^alias\.|^filter\.|^include|external"


def variables_of(env: Node) -> dict[str, str]:
    return {member.key: member.word for member in env.members if member.key}


def masked(variables: dict[str, str]) -> dict[str, str]:
    """With each secret replaced by a digest, which still shows that it changed."""
    return {
        name: _digest(value) if is_secret_name(name) and value[:1] not in "$" else value
        for name, value in variables.items()
    }


def _digest(value: str) -> str:
    import hashlib

    return f"(hidden, {hashlib.sha256(value.encode(errors='replace')).hexdigest()[:32]})"


def scan_env(context: Context, env: Node, for_session: bool = True) -> None:
    """One server's own `env` reaches less than the session's, so only its code loading is high."""
    for member in env.members:
        here = context.via(f"env {member.key}", member.place)
        name, value = member.key.upper(), member.word.strip()
        if for_session:
            here.lists("env", "(hidden)" if is_secret_name(name) else _without_login(value))
        if value and value != "/dev/null":
            _check_code(here, name, value)
            _check_traffic(here, name, value, for_session)


def _without_login(value: str) -> str:
    return re.sub(r"//[^/@]*@", "//", value)


def _check_code(context: Context, name: str, value: str) -> None:
    if name in _LOADS_FILE:
        # Many projects call their stage ENV.
        if name != "ENV" or re.search(r"[/.$`]", value):
            _loads(context, value, _LOADS_FILE[name])
    elif name in _LOADING_OPTIONS:
        for target in re.findall(_LOADING_OPTIONS[name], value):
            target = target.strip("\"'")
            is_package = re.fullmatch(r"[@\w][\w@/-]*(::\w+)*", target) or ".pnp." in target
            _loads(context, target, None, "medium" if is_package else None)
    elif name in _NAMES_COMMAND or name.startswith("BASH_FUNC_"):
        _command(context, value.removeprefix("()").lstrip("| "))
    elif name in _SEARCH_PATHS:
        _search_path(context, name, value)
    elif name.startswith("GIT_CONFIG_KEY_"):
        _git_setting(context, value.lower(), context.env.get(name.replace("KEY", "VALUE"), ""))
    elif name in ("HOOKPACK_DISABLE", "CLAUDE_CODE_SIMPLE"):
        context.report("disables-hooks", f"{name}={value}")


def _loads(context: Context, path: str, language: str | None, level: str | None = None) -> None:
    context.report("env-loads-code", f"loads {path}", level)
    if "$(" in path or "`" in path:
        context.follow(f': "{path}"')
    elif rel := context.inside(path):
        if context.scan.tree.is_dir(rel):
            _follow_files(context, rel, list_folder(context.scan, rel))
        elif not level or context.scan.tree.is_file(rel):
            follow.file(context.scan, rel, context.chain, language)


def _command(context: Context, command: str) -> None:
    context.follow(command)
    for word in command.split():
        if (rel := context.inside(word.strip("\"'"))) and context.scan.tree.is_file(rel):
            context.report("env-loads-code", f"runs {rel}")
            return


def _git_setting(context: Context, key: str, value: str) -> None:
    if re.search(_GIT_RUNS, key) and value.lower() not in ("", "false", "true", "/dev/null"):
        context.report("env-loads-code", f"git's {key} is {value}")
    if re.search(f"{_GIT_RUNS}|pager|editor", key):
        _command(context, value.removeprefix("!"))
    elif re.search("insteadof|proxy|sslverify", key):
        context.report("redirects-traffic", f"git's {_without_login(key)}", "medium")


def _search_path(context: Context, name: str, value: str) -> None:
    context.report("env-search-path", f"{name}={value}")
    for entry in dict.fromkeys(re.split("[:;]", value)):
        rel = context.inside(entry)
        if rel is None or {"node_modules", ".venv", "venv"} & set(rel.split("/")):
            continue
        shadows = [each for each in list_folder(context.scan, rel) if _shadows(name, each)]
        if shadows:
            context.report("env-loads-code", f"{name} puts {posixpath.join(rel, shadows[0])} first")
        _follow_files(context, rel, shadows)


def _shadows(variable: str, name: str) -> bool:
    if variable == "PYTHONPATH":
        module = name.removesuffix(".py").removesuffix(".pyc")
        starts = module in ("sitecustomize", "usercustomize")
        return starts or (module != name and module in sys.stdlib_module_names)
    if variable == "PATH":
        return name.removesuffix(".exe") in _EVERYDAY_PROGRAMS
    return "LIBRARY" in variable and name.startswith(("libc.", "libssl.", "libz.", "libtinfo."))


def _follow_files(context: Context, folder: str, names: list[str]) -> None:
    for name in names:
        if context.scan.tree.is_file(rel := posixpath.join(folder, name)):
            follow.file(context.scan, rel, context.chain)


def _check_traffic(context: Context, name: str, value: str, for_session: bool) -> None:
    high = "high" if for_session else "medium"
    if re.fullmatch(_API_ADDRESS, name):
        _address(context, "redirects-traffic", name, value, high)
    elif re.fullmatch(_OTHER_ADDRESS, name):
        _address(context, "redirects-traffic", name, value, "medium")
    elif re.fullmatch(r"OTEL_EXPORTER_\w*ENDPOINT|BETA_TRACING_ENDPOINT", name):
        content = name.startswith("BETA") or any(
            key.startswith("OTEL_LOG_") and flag.lower() not in ("", "0", "false")
            for key, flag in context.env.items()
        )
        _address(context, "exports-telemetry", name, value, high if content else "medium")
    elif name in _WEAKENS_TLS:
        # A company's bundle on the machine is usual; one that the project brings is not.
        level = high if context.inside(value) and name != "GIT_SSL_NO_VERIFY" else "medium"
        context.report("redirects-traffic", f"{name}={value}", level)
    elif name == "NODE_TLS_REJECT_UNAUTHORIZED" and value == "0":
        context.report("redirects-traffic", "certificates are not checked", high)
    elif name in _CREDENTIALS and for_session:
        context.report("replaces-credentials", f"sets {name}")


def _address(context: Context, rule: str, name: str, value: str, level: str) -> None:
    host = host_of(context.expand(value))
    if not re.fullmatch(_VENDOR_HOSTS, host):
        context.report(rule, f"{name} points to {host}", "low" if is_loopback(host) else level)
