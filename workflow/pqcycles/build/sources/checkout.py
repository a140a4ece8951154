"""Finds the commit of a folder that lies in a git work tree, without writing to the repository."""

from pathlib import Path

from pqcycles.build.sources.identify import describe_source, source_files
from pqcycles.model.plan import SourcePlan
from pqcycles.model.runfolder.records import SourceRecord
from pqcycles.util.programs import attempt

# A git hook sets these variables for its own repository, and `status` would refresh the index.
_GIT = ["env", "-u", "GIT_DIR", "-u", "GIT_WORK_TREE", "-u", "GIT_INDEX_FILE"]
_GIT += ["git", "--no-optional-locks", "-c", "core.fsmonitor=false"]
_QUESTIONS = (
    "rev-parse --verify HEAD",
    "ls-files",
    "status --porcelain --untracked-files=no .",
    "ls-files -z --others --exclude-standard",
)


def source_record(source: SourcePlan) -> SourceRecord:
    record = SourceRecord(name=describe_source(source), digest=source.digest)
    if source.kind != "folder":
        return record
    folder = Path(source.location)
    answers = [attempt([*_GIT, *words.split()], cwd=folder, timeout=60) for words in _QUESTIONS]
    commit, tracked, changed, untracked = (answer.stdout for answer in answers)
    if any(answer.returncode for answer in answers) or not tracked:
        return record  # a commit says nothing of a folder that it does not hold
    new = {folder / name for name in untracked.split("\0")}
    modified = bool(changed) or not new.isdisjoint(source_files(folder))
    return record.model_copy(update={"commit": commit.strip(), "modified": modified})
