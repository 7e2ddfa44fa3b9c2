"""A private log of sessions and compactions."""
