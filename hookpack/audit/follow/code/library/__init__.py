"""What the standard libraries, and some common packages, do.

Each module lists its `MODELS`. A call goes to the first that names it and gives a result.
"""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from hookpack.audit.follow.code.library import (
    arguments,
    callbacks,
    clients,
    containers,
    encodings,
    evaluation,
    files,
    network,
    paths,
    processes,
    streams,
    text,
)
from hookpack.audit.follow.code.library.model import Call, Model
from hookpack.audit.follow.code.values import Keywords, Value

if TYPE_CHECKING:
    from hookpack.audit.follow.code.machine import Machine

_MODELS = [
    *network.MODELS,
    *processes.MODELS,
    *evaluation.MODELS,
    *streams.MODELS,
    *files.MODELS,
    *encodings.MODELS,
    *callbacks.MODELS,
    *paths.MODELS,
    *arguments.MODELS,
    *containers.MODELS,
    *text.MODELS,
    *clients.MODELS,
]


def call(
    machine: Machine,
    api: str,
    args: list[Value],
    keywords: Keywords,
    owner: Value | None = None,
    method: str = "",
) -> Value:
    made = Call(machine, api, api.rpartition(".")[2] or method, owner, args, keywords)
    if owner is not None and owner.hashed is not None:
        return encodings.on_hash(made, owner)
    for model in _models_for(api, made.name):
        if (result := model.function(made)) is not None:
            return result
    return callbacks.not_modelled(made)


@lru_cache(maxsize=4096)
def _models_for(api: str, name: str) -> list[Model]:
    return [model for model in _MODELS if model.applies_to(api, name)]
