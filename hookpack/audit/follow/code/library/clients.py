"""Objects that are set up once and then send: sessions, a service's own client, log handlers."""

import re

from hookpack.audit.follow import marks
from hookpack.audit.follow.code.library.model import Call, Model
from hookpack.audit.follow.code.library.network import host_among
from hookpack.audit.follow.code.values import Value, all_marks, mixed, record, value

_SESSIONS = """requests.Session requests.session httpx.Client httpx.AsyncClient
    aiohttp.ClientSession axios.create"""
_BASE_ADDRESSES = ("base_url", "baseURL", "baseUrl", "api_base", "endpoint")
_LOG_HANDLERS = r"logging\.handlers\.(HTTP|Socket|Datagram|SMTP|SysLog)Handler"
_LOG_CALLS = r"logging\.(.*\.)?(debug|info|warn(ing)?|error|exception|critical|log)"


def _options(call: Call) -> dict[str, Value]:
    return call.keywords | (call.arg(0).fields or {})


def _session(call: Call) -> Value:
    """Each of its requests starts from these options."""
    made = record({"headers": record({})} | _options(call))
    made.api = f"{call.api}()"
    return made


def _service_client(call: Call) -> Value | None:
    """`Anthropic(api_key=key)` logs in with the key, and what it answers does not hold the key."""
    found = all_marks(call.given)
    own = {
        token
        for token in marks.named(found, "token")
        if token.partition("_")[0].lower() in re.findall(r"[a-z]+", call.module or call.api.lower())
    }
    if not own:
        return None
    login = frozenset(marks.Mark("token", token) for token in own)
    for name, address in _options(call).items():
        if name in _BASE_ADDRESSES:
            call.flow.connect(address, login, login=True)
    return value(found=found - login, api=f"{call.api}()")


def _log_handler(call: Call) -> Value:
    call.machine.log_hosts.append(host_among(call.given) if call.given else "localhost")
    return value()


def _log(call: Call) -> Value:
    for host in call.machine.log_hosts:
        call.has_effect()
        call.flow.connect(host, mixed(call.given).marks)
    return value()


MODELS = [
    Model(_session, apis=_SESSIONS),
    Model(_log_handler, pattern=_LOG_HANDLERS),
    Model(_log, pattern=_LOG_CALLS),
    Model(_service_client, pattern=r"[\w@.-]+\.(Client|[A-Z]\w*)|openai|@anthropic-ai\.sdk"),
]
