"""Downloads archives into the cache, where each is named by its checksum."""

from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from pqcycles.build.sources.archives import MAX_BYTES
from pqcycles.util.errors import BadInput, Failure
from pqcycles.util.files import sha256_file, temporary_name
from pqcycles.util.places import cache_folder


def kept_download(sha256: str) -> Path:
    return cache_folder() / "downloads" / sha256


def download(url: str) -> Path:
    """Returns the downloaded file, whose name is its SHA-256."""
    if not url.startswith(("https://", "http://")):
        raise BadInput(f"{url}: an archive's URL must start with https:// or http://.")
    partial = temporary_name(kept_download("archive"))
    partial.parent.mkdir(parents=True, exist_ok=True)
    try:
        with urlopen(url, timeout=60) as response, partial.open("wb") as file:
            while block := response.read(2**20):
                file.write(block)
                if file.tell() + (response.length or 0) > MAX_BYTES:
                    raise BadInput(f"{url}: larger than the limit of 1 GiB.")
        return partial.replace(kept_download(sha256_file(partial)))
    except (OSError, HTTPException, ValueError) as error:
        raise Failure(f"cannot download {url}: {getattr(error, 'reason', error)}.") from None
    finally:
        partial.unlink(missing_ok=True)
