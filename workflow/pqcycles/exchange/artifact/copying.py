"""Copies what a run lists, without the user's paths. No number changes."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from pqcycles.exchange.artifact.redaction import HIDDEN, PathRedactor, own_paths
from pqcycles.exchange.artifact.stored_inputs import (
    PLAN_FILE,
    StoredInputs,
    input_text,
    read_inputs,
)
from pqcycles.model.plan import Plan, Recipe
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.records import JobRecord, RunRecord
from pqcycles.model.runfolder.samples import encode_samples, read_parquet
from pqcycles.model.runfolder.selection import select_jobs
from pqcycles.model.source import is_url
from pqcycles.model.yamltext import is_yaml, rewrite_yaml
from pqcycles.results.analyse import analyse
from pqcycles.util.errors import BadInput
from pqcycles.util.files import sha256_bytes, slug, write_atomically
from pqcycles.util.places import ROOT
from pqcycles.util.record import Record
from pqcycles.util.text import decode

AnyRecord = TypeVar("AnyRecord", bound=Record)


class Copier:
    """A file with nothing to hide keeps its bytes, so that the run's report stays valid."""

    def __init__(self, folder: RunFolder) -> None:
        self._folder, self._run, self._kept = folder, folder.record(), read_inputs(folder)
        self._plan = self._kept.plan if self._kept else None
        jobs = folder.jobs()
        selection = select_jobs(self._run, folder.build_records(self._run), jobs)
        self.set_aside = {job.name for job, _ in selection.set_aside}
        self._jobs = [job for job in jobs if job.name not in self.set_aside]
        self.copied: set[str] = set()  # by their names in the original

    @cached_property
    def redactor(self) -> PathRedactor:
        recipes = self._plan.recipes.values() if self._plan else ()
        code = "\n".join(text for recipe in recipes for text in own_code(recipe))
        return PathRedactor(self._paths(), code=code, keeps_opt=True)

    def _paths(self) -> list[Path]:
        sources = self._plan.sources.values() if self._plan else ()
        places = [own.location.removeprefix("file://") for own in sources]
        paths = [*own_paths(), self._folder.path.absolute(), self._folder.path.resolve()]
        return [*paths, *(Path(place) for place in places if not is_url(place))]

    def copy_to(self, copy: RunFolder) -> None:
        run = self._copy_run(copy)
        self._save(run, self._folder.record_file, copy.record_file)
        for entry in self._run.builds:
            original, target = (own.build_file(entry) for own in (self._folder, copy))
            suffixes = {f".gate.{slug(job.node)}.json": self._machine(job) for job in self._jobs}
            renamed = {old: f".gate.{slug(machine)}.json" for old, machine in suffixes.items()}
            for old, new in {".json": ".json", **renamed}.items():
                if (file := original.with_suffix(old)).is_file():
                    write_atomically(target.with_suffix(new), self._content(file))
        for place, job in enumerate(self._jobs):
            self._copy_job(job, place, copy)
        if self._kept:
            self._copy_inputs(self._kept, copy)
        if run.imports != self._run.imports and _numbers(copy) != _numbers(self._folder):
            raise BadInput(
                f"{self._folder.path}: removing the names or paths from its imported files would "
                "change a number. Edit them there, and import the files again."
            )

    def _machine(self, job: JobRecord) -> str:
        return job.node

    def _import_name(self, name: str, number: int) -> str:
        return name

    def _study(self, run: RunRecord) -> RunRecord:
        return self._record(run)

    def _job(self, job: JobRecord, place: int) -> JobRecord:
        return self._record(job)

    def _input(self, name: str, text: str) -> tuple[str, str]:
        """Returns the name and the text of one of the user's own files."""
        redact = self.redactor.redact
        return name, rewrite_yaml(text, redact) if is_yaml(name) else redact(text)

    def _hidden_plan(self, plan: Plan) -> Plan:
        """A local source keeps its name, by which --remeasure can find it."""
        sources = {
            key: own.model_copy(update={"location": f"/{HIDDEN}/{Path(own.location).name}"})
            for key, own in plan.sources.items()
            if own.kind != "crate" and not is_url(own.location)
        }
        return self._record(plan, sources=plan.sources | sources)

    def _not_text(self, file: Path) -> bytes:
        return file.read_bytes()

    def _copy_run(self, copy: RunFolder) -> RunRecord:
        imports = []
        for number, own in enumerate(self._run.imports, start=1):
            name = self._import_name(own.file, number)
            content = self._content(self._folder.raw / own.file)
            write_atomically(copy.raw / name, content)
            fields = {"file": name, "sha256": sha256_bytes(content)}
            if own.rows:
                rows = self._content(self._folder.raw / own.rows)
                place = str(Path(name).with_name(Path(own.rows).name))
                write_atomically(copy.raw / place, rows)
                fields |= {"rows": place, "rows_sha256": sha256_bytes(rows)}
            imports.append(self._record(own, **fields))
        return self._study(self._run).model_copy(update={"imports": imports})

    def _copy_job(self, job: JobRecord, place: int, copy: RunFolder) -> None:
        original = self._folder.raw / job.name
        files = {name: self._content(original / name) for name in job.files}
        update = {
            "files": {name: sha256_bytes(content) for name, content in files.items()},
            "owed": [name for name in job.owed if name in self._run.study.schemes],
        }
        hidden = self._job(job.model_copy(update=update), place)
        self._save(hidden, original / "job.json", copy.raw / hidden.name / "job.json")
        for name, content in files.items():
            write_atomically(copy.raw / hidden.name / name, content)

    def _copy_inputs(self, kept: StoredInputs, copy: RunFolder) -> None:
        hashes = {}
        for name in kept.files:
            self.copied.add(f"inputs/{name}")
            text, shipped = input_text(self._folder, name), ROOT / name
            is_shipped = shipped.is_file() and shipped.read_text() == text
            target, text = (name, text) if is_shipped else self._input(name, text)
            hashes[target] = sha256_bytes(text.encode())
            write_atomically(copy.inputs / target, text.encode())
        hidden = kept.model_copy(update={"files": hashes, "plan": self._hidden_plan(kept.plan)})
        self._save(hidden, self._folder.inputs / PLAN_FILE, copy.inputs / PLAN_FILE)

    def _save(self, record: Record, original: Path, target: Path) -> None:
        self.copied.add(str(original.relative_to(self._folder.path)))
        if type(record).read(original) == record:
            write_atomically(target, original.read_bytes())
        else:
            record.save(target)

    def _record(self, record: AnyRecord, /, **fields: Any) -> AnyRecord:
        hidden = record.model_validate(_mapped(record.model_dump(), self.redactor.redact))
        return hidden.model_copy(update=fields)

    def _content(self, file: Path) -> bytes:
        self.copied.add(str(file.relative_to(self._folder.path)))
        content, redact = file.read_bytes(), self.redactor.redact
        if file.suffix == ".parquet":
            return _parquet(file, redact)
        with suppress(ValueError, RecursionError):
            value = json.loads(content)
            hidden = _mapped(value, redact)
            return content if hidden == value else json.dumps(hidden, indent=1).encode()
        try:
            text = decode(content)
        except UnicodeError:
            return self._not_text(file)
        return content if (cleaned := redact(text)) == text else cleaned.encode()


def own_code(recipe: Recipe) -> Iterator[str]:
    """The text that is compiled besides the source."""
    yield from (recipe.inner_code or "", *recipe.own_files.values())
    yield from recipe.project.own_files.values() if recipe.project else ()


def _numbers(folder: RunFolder) -> list[str]:
    rows = analyse(folder).tables["summary"].select_dtypes("number")
    return sorted(map(repr, rows.to_numpy().tolist()))


def _mapped(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {_mapped(key, change): _mapped(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_mapped(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _parquet(file: Path, change: Callable[[str], str]) -> bytes:
    frame, changed = read_parquet(file), False
    for column in frame.select_dtypes(exclude=["number", "bool"]):
        texts = {text: change(text) for text in frame[column].unique() if isinstance(text, str)}
        if any(old != new for old, new in texts.items()):
            hidden = frame[column].astype(object).replace(texts)
            is_categorical = isinstance(frame[column].dtype, pd.CategoricalDtype)
            frame[column], changed = hidden.astype("category") if is_categorical else hidden, True
    return encode_samples(frame) if changed else file.read_bytes()
