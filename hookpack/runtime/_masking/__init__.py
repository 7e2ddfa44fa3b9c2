"""Replace the values that secret files hold with markers. No value is ever stored."""

MARKER_START = "[hookpack masked "
# So much of a file is read after every call. Values in the rest are known by their digests.
READ_EACH_TIME = 1 << 20
