"""The raw file of each pass. docs/reference/counters.md describes them."""

from pqcycles.model.runfolder.samples import RawFile

WINDOWS = "windows.parquet"
RAW_FILES = {
    "counters": RawFile(
        WINDOWS, "operation variant compiler event", "process count calls enabled_ns running_ns"
    ),
    "energy": RawFile(
        WINDOWS,
        "operation variant compiler domain activity",
        "process batches batch before_uj after_uj range_uj wall_ns cpu_ns other_cpus_busy",
    ),
}
