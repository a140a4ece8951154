"""Copies a revision of a folder out of git, without touching the checkout or its index."""

import os
from pathlib import Path

from pqcycles.build.sources.checkout import OUTSIDE_HOOKS, READING_GIT
from pqcycles.util.errors import BadInput
from pqcycles.util.programs import attempt, require


def _git(folder: Path, *arguments: str) -> str | None:
    result = attempt([*OUTSIDE_HOOKS, *READING_GIT, "-C", folder, *arguments])
    return None if result.returncode else result.stdout.removesuffix("\n")


def top_folder(folder: Path) -> Path | None:
    """Of the checkout that the folder is in."""
    top = _git(folder, "rev-parse", "--show-toplevel")
    return Path(top) if top else None


def has_file_in(folder: Path, commit: str) -> bool:
    return bool(_git(folder, "ls-tree", commit))


def find_commit(folder: Path, revision: str) -> str | None:
    return _git(folder, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")


def copy_revision(folder: Path, commit: str, into: Path) -> Path:
    """Returns the copy of `folder`, which may be any folder of the repository."""
    top = top_folder(folder) or folder
    prefix = (_git(folder, "rev-parse", "--show-prefix") or "").rstrip("/")
    if _git(top, "cat-file", "-t", f"{commit}:{prefix}") != "tree":
        raise BadInput(
            f"{folder}: the commit {commit[:12]} does not have this folder. Choose another."
        )
    copy = into / prefix
    _extract(top, commit, prefix, into)
    links = (
        Path(parent, name) for parent, *names in os.walk(copy) for name in (*names[0], *names[1])
    )
    if prefix and not all(link.exists() for link in links):  # some lead outside the folder
        _extract(top, commit, "", into)
    return copy


def _extract(top: Path, commit: str, prefix: str, into: Path) -> None:
    """`git archive` would leave out submodules, and whatever is marked export-ignore."""
    (into / prefix).mkdir(parents=True, exist_ok=True)
    git = [*OUTSIDE_HOOKS, f"GIT_INDEX_FILE={into / '.index'}", *READING_GIT, "-C", str(top)]
    git += ["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"]
    for command in (
        ["read-tree", f"{commit}:{prefix}"],
        ["checkout-index", "--all", "--force", f"--prefix={into / prefix}/"],
    ):
        require(f"read {commit[:12]} of {top}", [*git, *command])
    listing = require(f"list {top}", [*git, "ls-files", "--stage", "-z"])
    for line in listing.split("\0"):
        if line.startswith("160000 "):
            path = Path(prefix, line.partition("\t")[2])
            _extract_submodule(top / path, line.split()[1], into / path)


def _extract_submodule(checkout: Path, commit: str, into: Path) -> None:
    if not (checkout / ".git").exists():
        return  # the working tree does without it too
    if not find_commit(checkout, commit):
        raise BadInput(
            f"{checkout}: this submodule lacks the commit {commit[:12]}. Fetch it there."
        )
    _extract(checkout, commit, "", into)
