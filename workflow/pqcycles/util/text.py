"""Decodes the text files that users supply, and cleans up text for names and terminals."""

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
# What word processors and web pages put in place of spaces and hyphens.
_LOOKALIKES = str.maketrans("\u00a0\u2010\u2011\u2013\u2212", " ----", "\u200b\ufeff")


def decode(content: bytes) -> str:
    """Returns the text with plain spaces and line ends. Raises UnicodeError if it is not text."""
    match = from_bytes(content, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    # Some programs end a file with padding or a DOS end-of-file mark.
    if match is None or "\0" in (text := str(match).rstrip("\0\x1a")):
        raise UnicodeError("not a text file. Save it as UTF-8.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\ufeff", "").replace("\u00a0", " ")


def plain_characters(text: str) -> str:
    """Replaces typographic characters, which names and flags never contain on purpose."""
    return text.translate(_LOOKALIKES).strip()


def printable(text: str) -> str:
    """Replaces control characters, so that text from a file cannot control the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)
