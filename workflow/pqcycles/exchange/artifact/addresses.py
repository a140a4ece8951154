"""Finds URLs, e-mail addresses, domain names and IP addresses in text."""

import re
from collections.abc import Iterator

_LABEL = r"[a-z0-9][a-z0-9-]{0,62}+"
_GENERIC = (
    "com|edu|gov|int|mil|net|org|info|cloud|local|localdomain|lan|internal|cluster|corp|example"
)
# Two letters at the end of a name are a country, unless they are one of these file types.
_FILE_TYPES = "am|bc|cc|cu|gz|hh|js|ko|la|ld|ll|lo|md|mk|pc|py|rs|sh|so|ts|xz"
_DOMAIN = rf"(?:{_LABEL}\.){{1,12}}(?:{_GENERIC}|(?!{_FILE_TYPES})[a-z]{{2}})(?![\w-]|\.\w)"
_OCTET = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
_REST = r"""[^\s"'`<>,;()\[\]{}]*"""
ADDRESS = re.compile(
    rf"(?<![\w.+-])(?:(?:https?|ftp|ssh|git|rsync)://{_REST}"
    rf"|[\w.+-]{{1,64}}+@{_DOMAIN}(?::[\w~/]{_REST})?"  # also a repository, as in git@host:path
    rf"|{_OCTET}(?:\.{_OCTET}){{3}}(?!\w|\.\d))"
    rf"|(?<![\w.-])(?P<domain>{_DOMAIN})",
    re.IGNORECASE,
)
_RESERVED = re.compile(r"(\w+://|.*@)?(www\.)?example\.(com|net|org)(/.*)?", re.IGNORECASE)
_SECOND_LEVELS = {"ac", "co", "com", "edu", "gov", "net", "org", "re"}


def is_reserved(address: str) -> bool:
    """Whether it is one of those kept for examples, which identify nobody."""
    return bool(_RESERVED.fullmatch(address))


def sites_of(hosts: set[str], text: str) -> Iterator[str]:
    """The organisations in whose domains `text` places any of the hosts, such as `uni-example`."""
    for found in ADDRESS.finditer(text):
        host, *labels = (found["domain"] or "").lower().split(".")
        if host in hosts and (own := [x for x in labels[:-1] if x not in _SECOND_LEVELS]):
            yield own[-1]
