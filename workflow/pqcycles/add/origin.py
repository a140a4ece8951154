"""Turns the SOURCE argument into a manifest's `source`, and fetches its files."""

import os
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pqcycles.add.layout import KIND_FOLDERS
from pqcycles.build.sources.archives import is_archive_name
from pqcycles.build.sources.downloads import download
from pqcycles.build.sources.fetch import fetch_written
from pqcycles.build.sources.git import resolve_commit
from pqcycles.build.sources.identify import source_files
from pqcycles.model.credentials import public_url, withhold
from pqcycles.model.source import Source, is_url
from pqcycles.util.errors import BadInput
from pqcycles.util.files import sha256_file

# A git host's web page for a commit, or for a folder at a commit.
_PAGE = re.compile(r"(https?://[^/]+/.+?)(?:/-)?/(?:tree|commit)/([^/]+)/?(.*)")
_SUFFIXED = re.compile(r"(.+[/:].+?)[@#]([\w.-]+)")


@dataclass(frozen=True)
class Origin:
    source: dict[str, str]
    folder: Path
    scope: str
    """The part of the folder to look in."""
    name: str
    """What the source is called, without a suffix such as .tar.gz."""
    is_private: bool
    """Whether its URL had a credential, which `source` lacks."""


def open_origin(
    typed: str, commit: str | None, within: str, working_folder: Path, *, is_project: bool = False
) -> Origin:
    """A project's folder is the copy that a study would build."""
    location, commit, scope = _split(_unquoted(typed), commit)
    is_private = is_url(location) and public_url(location) != location
    if is_url(location):
        location = withhold(location)
        if is_archive_name(urlsplit(location).path) and not commit:
            source = {"archive": location, "sha256": download(location).name}
        else:
            source = {"git": location, "commit": resolve_commit(location, commit)}
    else:
        path = _existing(location)
        if "=" in path.name and (name := public_url(path.name)) != path.name:  # as wget saves it
            raise BadInput(f"{name}?...: its name holds a query, which may be a secret. Rename it.")
        if commit:
            commit = resolve_commit(str(path), commit)
            source = {"git": _written(path, working_folder), "commit": commit}
        elif path.is_dir():
            root = _with_link_targets(path, _collection_root(path))
            scope = path.relative_to(root).as_posix()
            source = {"folder": _written(root, working_folder)}
        else:
            source = {"archive": _written(path, working_folder), "sha256": sha256_file(path)}

    if "folder" in source and not is_project:
        folder = root
    else:
        manifest = working_folder / "kems" / "new.yaml"
        folder = fetch_written(Source.parse(source, "SOURCE"), manifest, is_project=is_project)
    place = location.partition("?")[0] if is_url(location) else location
    name = root.name if "folder" in source else posixpath.basename(place.rstrip("/"))
    if name in KIND_FOLDERS and "folder" in source:
        name = root.parent.name
    name = re.sub(r"(\.(tar|t?[gx]z|bz2|zst|zip|git))+$", "", name)
    return Origin(source, folder, _scope(folder, scope, within), name, is_private)


def _unquoted(typed: str) -> str:
    text = typed if os.path.lexists(typed) else typed.strip().strip("\"'\u201c\u201d\u2018\u2019")
    if not text:
        raise BadInput("SOURCE is empty. Give a folder, an archive or a git URL.")
    return text


def _split(text: str, commit: str | None) -> tuple[str, str | None, str]:
    """Returns the location, the commit, and a folder within the source."""
    if os.path.lexists(os.path.expanduser(text)):
        return text, commit, ""
    text = text.removeprefix("git+")
    place, mark, query = text.partition("?")
    if page := _PAGE.fullmatch(place):
        return page[1] + mark + query, commit or page[2], unquote(page[3])
    found = _SUFFIXED.fullmatch(text) or re.fullmatch(r"(.+)[@#]([0-9a-fA-F]{7,40})", text)
    if found and not is_archive_name(place):
        return found[1], commit or found[2], ""
    return text, commit, ""


def _existing(location: str) -> Path:
    if location.startswith("file://"):
        location = unquote(urlsplit(location).path)
    for spelling in (location, location.replace("\\ ", " "), location.replace("\\", "/")):
        path = Path(os.path.expanduser(spelling))
        if path.is_dir() or path.is_file():
            is_code = path.is_file() and path.suffix in (".c", ".h")
            return (path.parent if is_code else path).resolve()
    if ":" in location or "?" in location:  # perhaps a URL without its scheme
        location = public_url(f"https://{location}").removeprefix("https://")
    raise BadInput(f"{location}: no such folder or file. Give a folder, an archive or a git URL.")


def _collection_root(folder: Path) -> Path:
    """PQClean keeps a scheme's hash functions in common/, beside crypto_kem/ and crypto_sign/."""
    for part in [folder, *folder.parents[:2]]:
        if part.name in KIND_FOLDERS and (part.parent / "common").is_dir():
            return part.parent
    return folder


def _with_link_targets(folder: Path, root: Path) -> Path:
    """SUPERCOP shares files between schemes by links, and a container sees only the source."""
    # Any wider folder, such as all of SUPERCOP, may well be past the limit on a source's size.
    widest = next(
        (f for f in [folder, *folder.parents[:2]] if f.name in KIND_FOLDERS), folder.parent
    )
    targets = (path.resolve() for path in source_files(folder) if path.is_symlink())
    return Path(os.path.commonpath([root, *(t for t in targets if t.is_relative_to(widest))]))


def _written(path: Path, working_folder: Path) -> str:
    """Returns a path relative to the manifest if both are in the working folder."""
    if path.is_relative_to(working_folder):
        return (".." / path.relative_to(working_folder)).as_posix()
    return str(path)


def _scope(folder: Path, scope: str, within: str) -> str:
    wanted = posixpath.normpath(posixpath.join(scope, within.replace("\\", "/").strip("/")) or ".")
    tops = [path.name for path in folder.iterdir() if path.is_dir()]
    # An archive's one top folder may be omitted.
    for path in [wanted, *(f"{top}/{wanted}" for top in tops if len(tops) == 1)]:
        if ".." not in path.split("/") and (folder / path).is_dir():
            return "" if path == "." else path
    raise BadInput(
        f"--within: the source has no folder `{within or scope}`. "
        f"Its top level has: {', '.join(sorted(tops)[:20]) or 'only files'}."
    )
