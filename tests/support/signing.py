"""Bundles signed with a key held in memory."""

from hookpack.bundle.bundle import seal_bundle
from hookpack.bundle.signature import sign


def sign_bundle(files, key):
    return seal_bundle(files, lambda message, namespace: sign(message, key, namespace))
