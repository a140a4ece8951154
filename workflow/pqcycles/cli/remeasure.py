"""`pqcycles verify --remeasure`"""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pqcycles.cli.run import run_study
from pqcycles.cli.terminal import console, new_table, say, warn
from pqcycles.exchange.artifact.replan import create_private_cache, fill_cache, replan
from pqcycles.exchange.artifact.stored_inputs import require_inputs
from pqcycles.features.claims import wording as claim_words
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.lock import folder_name, require_writable_cache
from pqcycles.model.runfolder.ownership import Claimant, require_own_run
from pqcycles.slurm.profile import shipped_profile
from pqcycles.util.errors import BadInput, Failure
from pqcycles.util.files import numbered_names
from pqcycles.util.numbers import listed, plural
from pqcycles.util.places import CACHE_VARIABLE, cache_folder

Rows = Sequence[claim_words.Row]


def measure_again(folder: RunFolder, label: Path, claims: Rows, out: Path | None) -> None:
    plan = replan(folder, require_inputs(folder, label, "--remeasure"), warn)
    study = Claimant(plan.run.study.name, label)
    again = RunFolder(out.expanduser()) if out else _unused(study)
    if not _is_free(again):
        raise BadInput(
            f"{again.path}: it is in use. Give --out a new folder, for a new measurement."
        )
    require_own_run(again, study)
    require_writable_cache()
    cache = _own_cache(again)
    shutil.rmtree(cache, ignore_errors=True)
    create_private_cache(folder, plan, cache)
    with _cache_at(cache):
        fill_cache(folder, plan)
        run_study(plan, label, again, shipped_profile("local"), [])
    shutil.rmtree(cache, ignore_errors=True)
    _compare_builds(folder, again)
    compare_claims(claims, claim_words.claim_rows(again))


def _own_cache(again: RunFolder) -> Path:
    """This cache is removed when the run has finished."""
    return again.work.absolute() / "cache"


def _is_free(again: RunFolder) -> bool:
    """The folder of an interrupted run counts as free, so that the run resumes."""
    path = again.path
    return not path.exists() or (
        path.is_dir() and (_own_cache(again).is_dir() or not os.listdir(path))
    )


def _unused(study: Claimant) -> RunFolder:
    names = numbered_names(f"{folder_name(study.name)}-again", "-")
    folders = (RunFolder(Path("results", name)) for name in names)
    return next(folder for folder in folders if _is_free(folder) and not study.other_owner(folder))


@contextmanager
def _cache_at(cache: Path) -> Iterator[None]:
    usual, os.environ[CACHE_VARIABLE] = str(cache_folder()), str(cache)
    try:
        yield
    finally:
        os.environ[CACHE_VARIABLE] = usual


def _compare_builds(folder: RunFolder, again: RunFolder) -> None:
    then, now = (own.build_records(own.record()) for own in (folder, again))
    built = {key: record.sha256 for key, record in then.items() if record.sha256}
    same = sum(key in now and now[key].sha256 == digest for key, digest in built.items())
    say(f"Binaries: {same} of {len(built)} came out the same as the run's, byte for byte.")


def compare_claims(then: Rows, now: Rows) -> None:
    if not now:
        say("The study states no claims. Use `pqcycles compare` on the two runs.")
        return
    table = new_table("Claims", "claim", "in the run", "measured", "here", "measured")
    for old, new in zip(then, now, strict=True):
        cells = [cell for row in (old, new) for cell in (row["verdict"], claim_words.measured(row))]
        table.add_row(f"{new['claim']} (published)" if new["published"] else new["claim"], *cells)
    console().print(table)
    own = [claim for claim in now if not claim["published"]]
    if failed := [claim["claim"] for claim in own if claim["verdict"] == "fails"]:
        raise Failure(f"of the study's own claims, these fail on this machine: {listed(failed)}.")
    if own:
        say(
            f"Of the study's own {plural(len(own), 'claim')}, {claim_words.tally(own)} here.",
            "bold",
        )
