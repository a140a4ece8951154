"""Decodes the text files that users supply, and cleans up text for names and terminals."""

import json

from bs4 import UnicodeDammit

# What word processors and web pages put in place of spaces and hyphens.
_LOOKALIKES = str.maketrans("\u00a0\u2010\u2011\u2013\u2212", " ----", "\u200b\ufeff")


def decode(content: bytes) -> str:
    """Returns the text with plain spaces and line ends. Raises UnicodeError if it is not text."""
    # A fixed order, because a guess from statistics takes some valid UTF-8 for Windows-1252.
    found = UnicodeDammit(content, user_encodings=[json.detect_encoding(content), "cp1252"])
    # Some programs end a file with padding or a DOS end-of-file mark.
    text = (found.unicode_markup or "").rstrip("\0\x1a")
    if "\0" in text:
        raise UnicodeError("not a text file. Save it as UTF-8.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\ufeff", "").replace("\u00a0", " ")


def plain_characters(text: str) -> str:
    """Replaces typographic characters, which names and flags never contain on purpose."""
    return text.translate(_LOOKALIKES).strip()


def printable(text: str) -> str:
    """Replaces control characters, so that text from a file cannot control the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)
