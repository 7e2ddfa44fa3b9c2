"""Indexes: the built-in one and those of teams, with fetching, verifying and writing them."""
