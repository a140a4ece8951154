"""`pqcycles import`: checks every file before anything is written."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import Path

from pqcycles.cli.import_preview import show_what_was_read
from pqcycles.cli.terminal import say, show_results, warn
from pqcycles.importing import store
from pqcycles.importing.benchmark_names import FIELDS
from pqcycles.importing.collect import collect
from pqcycles.importing.describe import describe
from pqcycles.importing.entries import tidy
from pqcycles.importing.originals import Original, read
from pqcycles.importing.tables.headings import column
from pqcycles.importing.vocabulary import UNIT_CHOICES, known_unit
from pqcycles.model.catalogue import Catalogue
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.lock import lock_run_folder
from pqcycles.model.runfolder.ownership import require_own_run
from pqcycles.model.runfolder.records import RunRecord
from pqcycles.util.errors import BadInput
from pqcycles.util.files import write_if_changed
from pqcycles.util.locks import while_nothing_is_timed
from pqcycles.util.numbers import plural

Options = Mapping[str, Sequence[str]]
_MOST_FIELDS = 5  # of a template, each of which makes it slower to match
_MARKS = {"point": ".", "dot": ".", ".": ".", "comma": ",", ",": ","}


def _checked(option: str, given: str) -> str:
    value = tidy(given)
    fields = FIELDS.findall(value)
    named = [field for field in fields if field]
    is_template = (
        "operation" in named and len(set(named)) == len(named) and len(fields) <= _MOST_FIELDS
    )
    fixes = {
        "names": (
            value if is_template and "{" not in FIELDS.sub("", value) else "",
            "Use {operation} once, and if you need them {scheme}, {variant} and {} for other text",
        ),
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


def options_of_each(files: int, options: Options) -> list[dict[str, str]]:
    """An option is given either once for all files, or once per file in order."""
    each: list[dict[str, str]] = [{} for _ in range(files)]
    for option, values in options.items():
        if option in ("scheme", "columns") and files == 1 and values:
            values = [",".join(values)]
        if len(values) not in (0, 1, files):
            raise BadInput(
                f"--{option} is given {len(values)} times for {plural(files, 'file')}. "
                "Give it once for all, or once for each in their order."
            )
        for own, value in zip(each, cycle(values), strict=False):
            if value or len(values) == 1:  # an empty one skips a file
                own[option] = _checked(option, value)
    return each


def _earlier(folder: RunFolder) -> RunRecord | None:
    require_own_run(folder, None)
    return folder.record() if folder.record_file.exists() else None


def _merged(
    folder: RunFolder, earlier: RunRecord | None, new: Sequence[Original], title: str | None
) -> tuple[RunRecord, list[Original]]:
    """The run, and all its files. One that was already imported takes its new options."""
    again = {original.content for original in new}
    kept = store.kept(folder, earlier.imports) if earlier else []
    originals = read([*(original for original in kept if original.content not in again), *new])
    name = earlier.study.name if earlier else tidy(folder.path.resolve().name) or "imported"
    title = tidy(title)[:200] if title else earlier.study.title if earlier else None
    imports = [store.files_of(original)[0] for original in originals]
    run = describe(name, title, collect(originals), imports, Catalogue(Path.cwd()).schemes)
    return run.model_copy(update={"appearance": (earlier or run).appearance}), originals


def _originals(files: Sequence[Path], options: Options) -> list[Original]:
    if len(files) > store.MAX_FILES:
        raise BadInput(f"more than the limit of {store.MAX_FILES} files. Import a part.")
    return [
        Original(str(file), store.content_of(file.expanduser()), own)
        for file, own in zip(files, options_of_each(len(files), options), strict=True)
    ]


def store_files(
    files: Sequence[Path], folder: RunFolder, options: Options, title: str | None
) -> list[Original]:
    """Returns the new files with their rows."""
    new, earlier = _originals(files, options), _earlier(folder)
    run, originals = _merged(folder, earlier, new, title)
    with lock_run_folder(folder):
        if (latest := _earlier(folder)) != earlier:  # another import came first
            run, originals = _merged(folder, latest, new, title)
        for original in originals:
            for name, content in store.files_of(original)[1].items():
                write_if_changed(folder.raw / name, content)
        run.save(folder.record_file)
    return originals[-len(new) :]


def preview_files(files: Sequence[Path], options: Options) -> None:
    collected = collect(read(_originals(files, options)))
    show_what_was_read(collected)
    for level, text in collected.notices:
        warn(text) if level == "warning" else say(f"Note: {text}")
    say("Nothing was written.")


def import_files(
    files: Sequence[Path], folder: RunFolder, options: Options, title: str | None
) -> None:
    show_what_was_read(collect(store_files(files, folder, options, title)))
    from pqcycles.results.report import write_report

    with lock_run_folder(folder), while_nothing_is_timed():
        write_report(folder)
    show_results(folder)
