"""Decodes the text files that users supply, and cleans up text for names and terminals."""

import json
from contextlib import suppress

# What word processors and web pages put in place of spaces and hyphens.
_LOOKALIKES = str.maketrans("\u00a0\u2010\u2011\u2013\u2212", " ----", "\u200b\ufeff")


def decode(content: bytes) -> str:
    """Returns the text with plain spaces and line ends. Raises UnicodeError if it is not text."""
    # Some programs end a file with padding or a DOS end-of-file mark.
    text = _decoded(content).rstrip("\0\x1a")
    if "\0" in text:
        raise UnicodeError("not a text file. Save it as UTF-8.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\ufeff", "").replace("\u00a0", " ")


def _decoded(content: bytes) -> str:
    if (encoding := json.detect_encoding(content)) == "utf-8":
        with suppress(UnicodeDecodeError):
            return content.decode()
    from bs4 import UnicodeDammit  # slow to load, and seldom needed

    # A fixed order, because a guess from statistics takes some valid UTF-8 for Windows-1252.
    return UnicodeDammit(content, user_encodings=[encoding, "cp1252"]).unicode_markup or ""


def plain_characters(text: str) -> str:
    """Replaces typographic characters, which names and flags never contain on purpose."""
    return text.translate(_LOOKALIKES).strip()


def printable(text: str) -> str:
    """Replaces control characters, so that text from a file cannot control the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)
