"""Signed Claude Code hook packs, and the tool that installs, publishes and audits them."""

__version__ = "0.2.0"
