"""Checks that a run is intact, and that its tables follow from its raw samples."""

from dataclasses import dataclass, field
from functools import partial

from pqcycles.exchange.artifact.differences import Row, differences, read_csv
from pqcycles.exchange.artifact.hashes import Hashes
from pqcycles.exchange.artifact.stored_inputs import missing_inputs
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.provenance import read_provenance, this_maker
from pqcycles.report.cells import csv_bytes
from pqcycles.results.analyse import analyse
from pqcycles.util.errors import BadInput
from pqcycles.util.numbers import listed
from pqcycles.version import VERSION

_MAX_CHANGES_PER_TABLE = 5


@dataclass
class Verification:
    files: int = 0  # whose hashes were checked
    tables: int = 0  # that came out equal
    faults: list[str] = field(default_factory=list)
    version_differences: list[str] = field(default_factory=list)  # which a version can explain
    other_maker: str = ""  # the version that made the stored tables, if it is not this one
    notes: list[str] = field(default_factory=list)
    claims: list[Row] = field(default_factory=list)  # as derived now


def verify_run(folder: RunFolder, *, packed: bool) -> Verification:
    found, hashes = Verification(), Hashes(folder)
    wrong: dict[str, str] = {}
    of_inventory = partial(hashes.of_inventory, whole=packed)
    unreadable = []
    for check in (of_inventory, hashes.of_report, hashes.of_inputs, hashes.of_raw):
        try:
            wrong |= check()
        except BadInput as error:
            unreadable.append(str(error))
    found.files = len(hashes.checked)
    found.faults = [f"{name}: {cause}." for name, cause in sorted(wrong.items())]
    try:
        if lacks := missing_inputs(folder):
            found.notes.append(lacks)
        _compare_tables(folder, found, altered=set(wrong))
    except BadInput as error:
        found.notes.append("The tables could not be derived again.")
        unreadable += [] if any(name in str(error) for name in wrong) else [str(error)]
    if unreadable and not wrong:
        raise BadInput(unreadable[0].replace(f"{folder.path}/", ""))  # not changed, but malformed
    found.faults += (text.replace(f"{folder.path}/", "") for text in dict.fromkeys(unreadable))
    return found


def _compare_tables(folder: RunFolder, found: Verification, altered: set[str]) -> None:
    provenance, run = read_provenance(folder), folder.record()
    derived = {name: csv_bytes(table) for name, table in analyse(folder).tables.items()}
    found.claims = read_csv(derived.get("claims", b""))[1]
    if provenance and provenance.made_by != this_maker():
        found.other_maker = str(provenance.made_by)
    elif not provenance and run.pqcycles != VERSION:
        found.other_maker = f"pqcycles {run.pqcycles}"
    stored = {file.stem: file for file in sorted(folder.tables.glob("[!.]*.csv"))}
    if not stored:
        found.notes.append("It holds no tables to compare; `pqcycles report` makes them.")
        return
    if not provenance:
        found.notes.append(
            "It has no provenance.json, so neither its figures and paper can be checked, "
            "nor exactly which code derived its tables."
        )
    # Tables and columns are only ever added, so a run from an earlier version may lack some.
    may_lack = bool(found.other_maker) or not provenance
    findings = found.version_differences if found.other_maker and not altered else found.faults
    newer = []
    for name, content in derived.items():
        file, changes = f"tables/{name}.csv", []
        if name in stored:
            differing = differences(stored[name].read_bytes(), content)
            changes = differing.changes
            lacking = [f"{column} of {file}" for column in differing.new_columns]
        else:
            lacking = [file]
        if may_lack:
            newer += lacking
        elif file not in altered:
            changes += [f"it lacks {what}" for what in lacking]
        found.tables += name in stored and not changes
        if (more := len(changes) - _MAX_CHANGES_PER_TABLE) > 0:
            changes = [*changes[:_MAX_CHANGES_PER_TABLE], f"and {more:,} more"]
        findings += (f"{file}: {change}." for change in changes)
    if newer:
        found.notes.append(
            f"This version also derives tables or columns that the run lacks: {listed(newer)}."
        )
    if beyond := [f"tables/{name}.csv" for name in stored if name not in derived]:
        found.notes.append(
            f"This version does not derive, and so cannot confirm, {listed(beyond)}."
        )
