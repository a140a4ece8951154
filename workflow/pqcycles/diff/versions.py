"""Finds what BASE or NEW means for each scheme's source."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from pqcycles.build.sources.git import resolve_commit
from pqcycles.build.sources.identify import located
from pqcycles.diff.revisions import copy_revision, find_commit, is_checkout
from pqcycles.model.catalogue import Scheme
from pqcycles.model.source import Source
from pqcycles.util.errors import BadInput


@dataclass
class Version:
    """A folder, a revision, or else the sources that the manifests name."""

    given: str | None
    scratch: Path
    _copies: dict[Path, Path] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return self.given or "the working tree"

    @property
    def folder(self) -> Path | None:
        path = Path(self.given or "").expanduser()
        return path.resolve() if self.given and path.is_dir() else None

    def applies_to(self, scheme: Scheme) -> bool:
        """A crate or an archive has no revisions."""
        source = scheme.manifest.source
        return not self.given or bool(self.folder or source.folder or source.git)

    def of(self, scheme: Scheme) -> Scheme:
        if not self.given:
            return scheme
        manifest = scheme.manifest
        # A folder replaces the family's source. A revision also applies to an implementation's own.
        implementations = {
            name: own.model_copy(update={"source": self._source(own.source, scheme.path)})
            if own.source and own.source.folder and not self.folder
            else own
            for name, own in manifest.implementations.items()
        }
        source = self._source(manifest.source, scheme.path)
        update = {"source": source, "implementations": implementations}
        return replace(scheme, manifest=manifest.model_copy(update=update))

    def _source(self, source: Source, manifest: Path) -> Source:
        revision = str(self.given)
        checkout = Path(located(source.folder, manifest)) if source.folder else None
        if self.folder:
            if checkout and not revision.startswith(".") and find_commit(checkout, revision):
                raise BadInput(
                    f"`{revision}` is both a folder and a revision of {checkout}. Write "
                    f"./{revision} for the folder, or {revision}~0 for the revision."
                )
            return Source(folder=str(self.folder))
        if not checkout:
            commit = resolve_commit(located(source.git, manifest), revision)
            return source.model_copy(update={"commit": commit})
        if checkout not in self._copies:
            self._copies[checkout] = self._copy(checkout, revision)
        return Source(folder=str(self._copies[checkout]))

    def _copy(self, checkout: Path, revision: str) -> Path:
        if not is_checkout(checkout):
            raise BadInput(
                f"`{revision}` is not a folder, and the source {checkout} is not in a git "
                "repository. Give BASE as a folder."
            )
        if not (commit := find_commit(checkout, revision)):
            raise BadInput(
                f"`{revision}` is neither a folder nor a revision of {checkout}. If that is a "
                "shallow clone, fetch the revision first."
            )
        return copy_revision(
            checkout, commit, self.scratch / str(len(self._copies)) / checkout.name
        )
