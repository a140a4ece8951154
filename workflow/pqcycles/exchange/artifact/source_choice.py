"""Chooses the files of a source that an archive holds: those that git tracks or a build needs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pqcycles.build.commands import matching_files
from pqcycles.build.sources.archives import is_archive_name
from pqcycles.build.sources.checkout import ask_git
from pqcycles.build.sources.identify import source_files
from pqcycles.model.plan import Recipe, SourcePlan
from pqcycles.model.runfolder.records import BuildRecord
from pqcycles.model.source import is_url

_CODE = re.compile(
    r"[^.].*\.(c|cc|cpp|cxx|h|hh|hpp|inc|s|asm|rs|cmake|mk|in)"
    r"|(gnu)?makefile|cmakelists\.txt|cargo\.(toml|lock)",
    re.IGNORECASE,
)
_LICENCE = re.compile(r"(licen[cs]e|copying|notice)([.-]\w+)?", re.IGNORECASE)
_DIRECTIVE = re.compile(r"^\s*#\s*(?:include|embed|define)\b.*|\.(?:include|incbin)\b.*", re.M)
_COMPUTED_INCLUDE = re.compile(r"^\s*#\s*include\s+\w", re.M)
_WORD = re.compile(r"[\w.+-]+")


@dataclass(frozen=True)
class Choice:
    """Names within the source."""

    needed: set[str]
    optional: set[str]  # the builds work without these
    untracked: set[str]  # those of `needed` that the source's repository lacks
    is_guess: bool  # a build that worked did not record what it read


def tracked_files(source: SourcePlan, tree: Path) -> set[str]:
    """A commit or a download counts as a whole. A local archive is like a folder without git."""
    if source.kind == "git" or is_url(source.location):
        return _names(tree, source)
    if source.kind != "folder":
        return set()
    folder = Path(source.location)
    names = ask_git(folder, "ls-files", "-z", "--recurse-submodules") or ""
    # Git tracks a link, and not the file that it leads to.
    return {name for name in names.split("\0") if name and not (folder / name).is_symlink()}


def choose_files(
    source: SourcePlan,
    tree: Path,
    tracked: set[str],
    builds: Sequence[tuple[Recipe, BuildRecord | None]],
) -> Choice:
    present, needed, is_guess = _names(tree, source), set[str](), False
    for recipe, record in builds:
        read = record.source_files if record else None
        is_guess |= read is None and record is not None and record.status == "ok"
        needed |= {*(read or ()), *filter(None, [recipe.known_answer_file])}
        with suppress(ValueError):  # then the build has failed, and will again
            needed |= set(_listed_files(tree, recipe))
        if read is None:
            needed |= _included(tree, present, needed, recipe)
            needed |= tracked & present if recipe.project else set()
    if source.is_project:
        needed |= _required_to_exist(tree, present, tracked, needed)
    needed = {name for name in needed if _is_inside(tree, name)}
    licences = {name for name in present if _LICENCE.fullmatch(Path(name).name)}
    optional = {name for name in (tracked or licences) & present if not is_archive_name(name)}
    return Choice(needed, optional - needed, needed - tracked if tracked else set(), is_guess)


def left_out(folder: Path, packed: Iterable[str]) -> Iterator[str]:
    """Names a folder in place of its files if none of them is packed."""
    names = {Path(name) for name in packed}
    parents = {parent for name in names for parent in name.parents} | {Path()}
    for parent in sorted(parents):
        for path in sorted((folder / parent).glob("*")):
            name = parent / path.name
            if name not in names and name not in parents and path.name != ".git":
                yield f"{name}/" if path.is_dir() else str(name)


def _names(tree: Path, source: SourcePlan) -> set[str]:
    return {str(f.relative_to(tree)) for f in source_files(tree, is_project=source.is_project)}


def _listed_files(tree: Path, recipe: Recipe) -> Iterator[str]:
    """A pattern must match something, even if all that it matches is excluded."""
    for pattern in recipe.files:
        one = recipe.model_copy(update={"files": [pattern]})
        unexcluded = one.model_copy(update={"exclude": []})
        yield from matching_files(tree, one) or matching_files(tree, unexcluded)[:1]


def _is_inside(tree: Path, name: str) -> bool:
    """The names come from records, which anyone may have written."""
    is_plain = not Path(name).is_absolute() and ".." not in Path(name).parts
    return is_plain and (tree / name).is_file()


def _texts(tree: Path, names: Iterable[str]) -> str:
    files = (tree / name for name in names if _is_inside(tree, name))
    return "\n".join(file.read_text(errors="replace") for file in files)


def _included(tree: Path, present: set[str], start: set[str], recipe: Recipe) -> set[str]:
    """Follows includes by their file names, where no compiler has listed them."""
    found, code = set(start), [recipe.binding, recipe.inner_code or "", *recipe.own_files.values()]
    text, options = "\n".join([*code, _texts(tree, start)]), [*recipe.flags, *recipe.defines]
    while True:
        words = set(_WORD.findall(" ".join([*options, *_DIRECTIVE.findall(text)])))
        any_header = bool(_COMPUTED_INCLUDE.search(text))
        new = {
            name
            for name in present - found
            if (any_header and name.endswith(".h")) or ("." in name and Path(name).name in words)
        }
        if not new:
            return found
        found, text = found | new, _texts(tree, new)


def _required_to_exist(
    tree: Path, present: set[str], tracked: set[str], read: set[str]
) -> set[str]:
    """Make and CMake fail without a file that a target lists, even if they never open it."""
    code = {name for name in present if _CODE.fullmatch(Path(name).name)}
    if not tracked:
        return code
    words = set(_WORD.findall(_texts(tree, read)))
    return {name for name in code if name in tracked or Path(name).name in words}
