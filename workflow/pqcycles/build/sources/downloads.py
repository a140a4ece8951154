"""Downloads archives into the cache, where each is named by its checksum."""

import netrc
import os
from base64 import b64encode
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urlsplit
from urllib.request import BaseHandler, Request, build_opener

from pqcycles.build.sources.archives import MAX_BYTES
from pqcycles.model.credentials import hidden_in, how_to_authenticate, private_urls, public_url
from pqcycles.util.errors import BadInput, Failure
from pqcycles.util.files import sha256_file, temporary_name
from pqcycles.util.places import cache_folder

_REFUSALS = (400, 401, 403, 404)  # a forge denies that a private file exists


def kept_download(sha256: str) -> Path:
    return cache_folder() / "downloads" / sha256


def download(url: str, sha256: str | None = None) -> Path:
    """Returns the downloaded file, whose name is its SHA-256.

    It tries each known credential for the public `url`, until one gives the expected file.
    """
    if not url.startswith(("https://", "http://")):
        raise BadInput(f"{url}: an archive's URL must start with https:// or http://.")
    *others, last = private_urls(url) or [*_from_netrc(url), url]
    for whole in others:
        with suppress(Failure):
            if sha256 in (None, (file := _download(whole)).name):
                return file
    return _download(last)


def _from_netrc(url: str) -> list[str]:
    with suppress(OSError, ValueError, netrc.NetrcParseError):
        logins = netrc.netrc(os.path.expanduser("~/.netrc"))  # named, it is read whatever its mode
        if entry := logins.hosts.get(urlsplit(url).hostname or ""):
            user, _, password = (quote(part or "", safe="") for part in entry)
            return [url.replace("://", f"://{user}:{password}@", 1)]
    return []


class _Login(BaseHandler):
    """Sends a URL's login to its own server, and to no other that it redirects to."""

    def __init__(self, whole: str) -> None:
        parts = urlsplit(whole)
        login, _, host = parts.netloc.rpartition("@")
        self.url = parts._replace(netloc=host).geturl()
        self._login = unquote(login if ":" in login or not login else f"{login}:")

    def http_request(self, request: Request) -> Request:
        if self._login and urlsplit(request.full_url)[:2] == urlsplit(self.url)[:2]:
            encoded = b64encode(self._login.encode()).decode()
            request.add_unredirected_header("Authorization", f"Basic {encoded}")
        return request

    https_request = http_request


def _download(whole: str) -> Path:
    url, partial = public_url(whole), temporary_name(kept_download("archive"))
    partial.parent.mkdir(parents=True, exist_ok=True)
    try:
        login = _Login(whole)
        if urlsplit(login.url).netloc != urlsplit(url).netloc:
            raise ValueError("write each /, ? and # of its password as %2F, %3F and %23")
        opener = build_opener(login)
        with opener.open(login.url, timeout=60) as response, partial.open("wb") as file:
            while block := response.read(2**20):
                file.write(block)
                if file.tell() + (response.length or 0) > MAX_BYTES:
                    raise BadInput(f"{url}: larger than the limit of 1 GiB.")
        return partial.replace(kept_download(sha256_file(partial)))
    except (OSError, HTTPException, ValueError) as error:
        reason = hidden_in(str(getattr(error, "reason", error)), whole)
        if isinstance(error, HTTPError) and error.code in _REFUSALS:
            reason += f". If it is private, {how_to_authenticate('~/.netrc')}"
        raise Failure(f"cannot download {url}: {reason}.") from None
    finally:
        partial.unlink(missing_ok=True)
