"""Authoring packs, and writing an index."""
