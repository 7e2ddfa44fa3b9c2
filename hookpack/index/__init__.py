"""Reading registry.json, and the index of built-in packs."""
