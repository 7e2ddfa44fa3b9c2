"""A strict stand-in for `p4` and `p4d`, and a depot that works with them or the real ones."""
