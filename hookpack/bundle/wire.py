"""SSH's encoding of byte strings (RFC 4251): a four-byte length, then the bytes."""


def join_strings(*strings: bytes) -> bytes:
    return b"".join(len(string).to_bytes(4, "big") + string for string in strings)


def split_strings(data: bytes) -> list[bytes]:
    """The inverse of `join_strings`. Raises ValueError if the last string is cut short."""
    strings = []
    position = 0
    while position < len(data):
        start = position + 4
        position = start + int.from_bytes(data[position:start], "big")
        if position > len(data):
            raise ValueError("cut short")
        strings.append(data[start:position])
    return strings
