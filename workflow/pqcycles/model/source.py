"""Where a manifest's code comes from."""

import re
from typing import Self

from pydantic import field_validator, model_validator

from pqcycles.model.credentials import withhold
from pqcycles.model.typed import Typed
from pqcycles.model.values import Commit, Name, Sha256


def is_url(location: str) -> bool:
    """Tells a URL from a local path. As in git, user@host:path counts as a URL."""
    return bool(re.match(r"(?!file:)[a-z][a-z+]*://|[\w.-]+@[\w.-]+:", location, re.I))


class Source(Typed):
    """A crate with its version and checksum, an archive with its checksum, a git URL with a
    commit, or a folder."""

    crate: Name | None = None
    version: Name | None = None
    archive: str | None = None
    """A zip or tar file: a URL, or a path relative to the manifest."""
    sha256: Sha256 | None = None
    git: str | None = None
    commit: Commit | None = None
    folder: str | None = None
    """A path relative to the manifest."""

    @field_validator("archive", "git")
    @classmethod
    def _without_credentials(cls, location: str | None) -> str | None:
        return withhold(location) if location and is_url(location) else location

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        given = {key for key, value in self if value is not None}
        kinds = {"crate", "version", "sha256"}, {"archive", "sha256"}, {"git", "commit"}, {"folder"}
        if given not in kinds:
            raise ValueError(
                "give crate, version and sha256; or archive and sha256; or git and commit; or folder."
            )
        return self
