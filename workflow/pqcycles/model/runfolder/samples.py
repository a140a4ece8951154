"""Reads and writes a job's Parquet files."""

import io

import pandas as pd

from pqcycles.model.runfolder.folder import SAMPLES, RunFolder
from pqcycles.model.runfolder.records import JobRecord
from pqcycles.util.errors import BadInput
from pqcycles.util.files import sha256_file

IDLE = "(idle)"  # the operation of rows that hold only probes


def encode_samples(samples: pd.DataFrame) -> bytes:
    buffer = io.BytesIO()
    samples.to_parquet(buffer, index=False, compression="zstd", compression_level=9)
    return buffer.getvalue()


def read_samples(folder: RunFolder, job: JobRecord, name: str = SAMPLES) -> pd.DataFrame:
    path = folder.raw / job.name / name
    if not path.is_file() or sha256_file(path) != job.files[name]:
        raise BadInput(
            f"{path}: it is missing, or is not the file that job.json lists. Restore it from a "
            "copy, or move its folder out of raw/ and run the study again."
        )
    with path.open("rb") as file:  # pyarrow would take a path with a colon for an address
        return pd.read_parquet(file)
