"""`pqcycles import`: checks every file before anything is written."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import Path

from pqcycles.importing import store
from pqcycles.importing.collect import collect
from pqcycles.importing.describe import describe
from pqcycles.importing.entries import tidy
from pqcycles.importing.recognise import Original, read
from pqcycles.importing.tables.headings import column
from pqcycles.importing.vocabulary import UNIT_CHOICES, known_unit
from pqcycles.model.catalogue import Catalogue
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.lock import lock_run_folder
from pqcycles.model.runfolder.ownership import require_own_run
from pqcycles.model.runfolder.records import RunRecord
from pqcycles.util.errors import BadInput
from pqcycles.util.locks import while_nothing_is_timed
from pqcycles.util.numbers import plural

_MARKS = {"point": ".", "dot": ".", ".": ".", "comma": ",", ",": ","}


def _checked(option: str, given: str) -> str:
    value = tidy(given)
    fixes = {
        "unit": (known_unit(value), f"Choose from: {UNIT_CHOICES}"),
        "decimal": (_MARKS.get(value.lower()), "Give point or comma"),
        "values": (
            value if (meant := column(0, value)).holds in ("median", "mean") or meant.pair else "",
            "Give median, mean or A_over_B",
        ),
    }
    checked, fix = fixes.get(option, (value, "Give a name"))
    if not checked:
        raise BadInput(f"--{option}: `{value[:60]}` is not valid. {fix}.")
    return checked


def options_of_each(files: int, options: Mapping[str, Sequence[str]]) -> list[dict[str, str]]:
    """An option is given either once for all files, or once per file in order."""
    each: list[dict[str, str]] = [{} for _ in range(files)]
    for option, values in options.items():
        if option == "scheme" and files == 1 and values:
            values = [",".join(values)]
        if len(values) not in (0, 1, files):
            raise BadInput(
                f"--{option} is given {len(values)} times for {plural(files, 'file')}. "
                "Give it once for all, or once for each in their order."
            )
        for own, value in zip(each, cycle(values), strict=False):
            own[option] = _checked(option, value)
    return each


def _earlier(folder: RunFolder) -> RunRecord | None:
    require_own_run(folder, None)
    return folder.record() if folder.record_file.exists() else None


def _described(folder: RunFolder, new: Sequence[Original], title: str | None) -> RunRecord:
    """A file that was already imported takes its new options."""
    earlier = _earlier(folder)
    again = {original.content for original in new}
    kept = store.kept(folder, earlier.imports) if earlier else []
    originals = [*(original for original in kept if original.content not in again), *new]
    run = describe(
        earlier.study.name if earlier else tidy(folder.path.resolve().name) or "imported",
        collect([read(original) for original in originals]),
        [store.record_of(original) for original in originals],
        Catalogue(Path.cwd()).schemes,
    )
    title = tidy(title)[:200] if title else earlier.study.title if earlier else None
    return run.model_copy(update={"study": run.study.model_copy(update={"title": title})})


def store_files(
    files: Sequence[Path],
    folder: RunFolder,
    options: Mapping[str, Sequence[str]],
    title: str | None,
) -> None:
    if len(files) > store.MAX_FILES:
        raise BadInput(f"more than the limit of {store.MAX_FILES} files. Import a part.")
    new = [
        Original(str(file), store.content_of(file.expanduser()), own)
        for file, own in zip(files, options_of_each(len(files), options), strict=True)
    ]
    before = _earlier(folder)
    run = _described(folder, new, title)
    with lock_run_folder(folder):
        if _earlier(folder) != before:  # another import came first
            run = _described(folder, new, title)
        store.keep(folder, new)
        run.save(folder.record_file)


def import_files(
    files: Sequence[Path],
    folder: RunFolder,
    options: Mapping[str, Sequence[str]],
    title: str | None,
) -> None:
    store_files(files, folder, options, title)
    from pqcycles.cli.terminal import say, show_results
    from pqcycles.results.report import write_report

    with lock_run_folder(folder), while_nothing_is_timed():
        analysis = write_report(folder)
    for row in analysis.tables["imports"].to_dict("records"):
        say(f"{Path(row['file']).name}: {row['results']:,} results ({row['tool']})")
    show_results(folder)
