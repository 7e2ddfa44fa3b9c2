"""Changing an install: resolve, plan, then apply."""
