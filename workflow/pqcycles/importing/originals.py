"""Turns each file into rows, or into an error that says what to add to the command."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from pqcycles.importing.entries import MAX_ENTRIES, Found, NotUnderstood, Unreadable, quoted
from pqcycles.importing.recognise import read_content
from pqcycles.importing.rows import Rows, completed
from pqcycles.model.names import folded
from pqcycles.util.errors import BadInput


@dataclass(frozen=True)
class Original:
    name: str  # for messages
    content: bytes
    options: Mapping[str, str]
    stored: bool = False  # it is already part of a run
    rows: Rows | None = None  # what was read from it


def read(originals: Sequence[Original]) -> list[Original]:
    """Returns them with their rows. A file that has rows is never read again."""
    files = [(own, Found(own.name, own.options, own.stored)) for own in originals]
    entries = [entry for own in originals if own.rows for entry in own.rows.entries]
    for own, found in (file for file in files if not file[0].rows):
        with _refusing(found):
            read_content(own.content, found)
        if len(entries := entries + found.entries) > MAX_ENTRIES:
            raise BadInput(f"the files hold more than the limit of {MAX_ENTRIES:,} results.")
    result = []
    for own, found in files:
        rows = own.rows
        with _refusing(found):
            rows = rows or completed(found, entries)
        result.append(replace(own, rows=rows or Rows(warnings=found.warnings)))
    _require_consistent([found for _, found in files if not found.stored])
    return result


def as_typed(options: Mapping[str, str]) -> str:
    pairs = ([f"--{key}", *([] if key == "transpose" else [own])] for key, own in options.items())
    return shlex.join(word for pair in pairs for word in pair)


@contextmanager
def _refusing(found: Found) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        message = f"{', '.join(filter(None, [found.name, error.place]))}: {error}"
        if found.stored:
            found.entries = []
            found.warnings.append(f"it is left out, as it would be misread. {message}")
            return
        if isinstance(error, NotUnderstood) and found.advice:
            shown, needed = found.advice
            given = as_typed(
                {k: v for k, v in found.options.items() if f"--{k} " not in f"{needed} "}
            )
            words = filter(None, ["pqcycles import", shlex.quote(found.name), given, needed])
            message += f" {shown} Complete this command:\n  {' '.join(words)}"
        raise BadInput(message) from None


def _require_consistent(files: Sequence[Found]) -> None:
    """An option that is given for several files contradicts none, if one of them needs it."""
    needed = {(k, v) for f in files for k, v in f.options.items() if "" in f.stated.get(k, [""])}
    for found, option, given in ((f, k, v) for f in files for k, v in f.options.items()):
        if (option, given) not in needed and (stated := found.stated[option]):
            # A compiler's name may be given without its version.
            short = (name.partition("-")[0] for name in stated if option == "compiler")
            if not set(map(folded, [*stated, *short])) >= set(map(folded, given.split(","))):
                raise BadInput(
                    f"{found.name}: it states {quoted(stated)}, which --{option} {given} "
                    "contradicts. Leave the option out, or give it as '' for this file."
                )
