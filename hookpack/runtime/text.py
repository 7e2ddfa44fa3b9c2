"""Keep text from users, repositories and packs as text."""

from __future__ import annotations


def printable(text: str) -> str:
    """Show control and invisible characters as escapes. Line feeds and tabs stay."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)


def well_formed(text: str) -> str:
    """As the client hands text to the system: half of a surrogate pair becomes U+FFFD."""
    if text.isascii() or not any("\ud800" <= char <= "\udfff" for char in set(text)):
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def shell_word(text: str) -> str:
    """As `shlex.quote`, which imports `re`."""
    if text and text.isascii() and all(c.isalnum() or c in "_@%+=:,./-" for c in text):
        return text
    return "'" + text.replace("'", "'\"'\"'") + "'"


def utf16_length(text: str) -> int:
    """Length as the client counts it."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."
