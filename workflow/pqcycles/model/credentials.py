"""Separates a source's URL from its credentials, so that no plan or record ever holds them.

They travel only in an environment variable, which the steps of a run inherit.
"""

import os
import re
from urllib.parse import unquote

VARIABLE = "PQCYCLES_PRIVATE_URLS"
# The query keys with which forges and file hosts choose a file. Any other may be a credential.
_PUBLIC_KEYS = re.compile(
    r"ref|ref_type|sha|commit|branch|tag|rev|revision|version|v|at|h|id|a|p|sf"
    r"|path|prefix|file|filename|name|format|download|dl|raw|inline",
    re.IGNORECASE,
)
_URL = re.compile(
    # A pasted password may hold a slash. It is told from a port by not being a number.
    r"(?:(?P<scheme>[a-z][a-z+]*://)"
    r"(?:(?P<login>[^/?#]*|[^/:\[]*:(?!\d*/).*?)@(?![^/?#]*@))?)?"
    r"(?P<place>[^?#]*)(?:\?(?P<query>[^#]*))?(?:#.*)?",
    re.IGNORECASE | re.DOTALL,
)
# It ends before the quotes and punctuation of the text around it.
_URL_IN_TEXT = re.compile(
    r"""(?<![a-z+])(?!file:)[a-z][a-z+]{1,20}://[^\s"]*[^\s"'`,.:;)\]}>\u2019\u201d]""",
    re.IGNORECASE,
)
_SHORTEST_SECRET = 4


def _separated(url: str) -> tuple[str, list[str]]:
    """Returns the URL without credentials, and those."""
    parts = _URL.fullmatch(url)
    assert parts
    scheme, login, query = (parts[name] or "" for name in ("scheme", "login", "query"))
    user, _, password = login.partition(":")
    # Over HTTP, a token may stand in the user's place.
    account = f"{user}@" if user and "ssh" in scheme.lower() else ""
    pairs = [pair for pair in re.split("[&;]", query) if pair]
    public = [pair for pair in pairs if _PUBLIC_KEYS.fullmatch(pair.partition("=")[0])]
    values = [pair.split("=", 1)[-1] for pair in pairs if pair not in public]
    secrets = list(filter(None, [password, "" if account else user, *values]))
    if not secrets:
        return url, []
    kept = f"?{'&'.join(public)}" if public else ""
    return f"{scheme}{account}{parts['place']}{kept}", secrets


def public_url(url: str) -> str:
    return _separated(url)[0]


def without_credentials(text: str) -> str:
    """Removes them from every URL in a user's text."""
    return _URL_IN_TEXT.sub(lambda found: public_url(found[0]), text)


def withhold(url: str) -> str:
    """Returns the public URL, and leaves the whole one where `private_urls` finds it."""
    if (public := public_url(url)) != url:
        known = [url.replace(" ", "%20"), *os.environ.get(VARIABLE, "").split()]
        os.environ[VARIABLE] = " ".join(dict.fromkeys(known))
    return public


def private_urls(public: str) -> list[str]:
    """Returns those that differ from `public` only by their credentials."""
    wanted = public.replace(" ", "%20")
    return [url for url in os.environ.get(VARIABLE, "").split() if public_url(url) == wanted]


def hidden_in(message: str, url: str) -> str:
    """Another program or a server may repeat any part of the URL that it was given."""
    secrets = {form for secret in _separated(url)[1] for form in (secret, unquote(secret))}
    message = without_credentials(message)
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            message = message.replace(secret, "***")
    return message


def how_to_authenticate(store: str) -> str:
    return f"set {VARIABLE} to the whole URL with its credential, or keep a login in {store}"
