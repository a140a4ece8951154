"""The small files by which one rule tells the next what it did.

They last for one invocation. What is done is judged from the run folder and the cache, whose
entries are never outputs of a rule, since Snakemake deletes those.
"""

import shutil
from pathlib import Path

from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.util.record import Record

FOLDER = ".work/receipts"
PLAN = FOLDER + "/{plan}/plan.json"
DESCRIBED = FOLDER + "/{plan}/described"
SOURCE = FOLDER + "/{plan}/source/{key}.json"
TOOLCHAIN = FOLDER + "/{plan}/toolchain/{key}.json"
HARNESS = FOLDER + "/{plan}/harness.json"
BUILD = FOLDER + "/{plan}/build/{key}.json"
SCHEME_BUILT = FOLDER + "/{plan}/scheme/{key}"
BUILT = FOLDER + "/{plan}/built"
MEASURED = FOLDER + "/{plan}/measured/{target}/{number}"


class Located(Record):
    path: Path


def clear(folder: RunFolder) -> None:
    shutil.rmtree(folder.path / FOLDER, ignore_errors=True)
