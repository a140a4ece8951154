"""What people call a processor."""

import re
from functools import cache

from pqcycles.model.yamlfile import read_mapping
from pqcycles.util.places import ROOT

# The format of a job's `cpu_model`: the brand string, and then the numbers that identify it.
_STORED = re.compile(r"(?P<brand>.*) \((?P<family>\w+ \w+), (?:model|part) (?P<model>\d\w*)\)")
_BRAND_EXTRAS = re.compile(r"\((R|TM)\)| (CPU|Processor|\d+-Core)\b| @ [\d.]+ ?GHz")


@cache
def processor_name(cpu_model: str) -> str:
    """`AMD EPYC (Zen 4)` for `AMD EPYC (family 25, model 17)`."""
    short = _BRAND_EXTRAS.sub("", cpu_model)
    if found := _STORED.fullmatch(short):
        known = read_mapping(ROOT / "config" / "processors.yaml")["microarchitectures"]
        for name, ranges in known.get(found["family"], {}).items():
            for ends in (str(own).split("-") for own in ranges):
                if int(ends[0], 0) <= int(found["model"], 0) <= int(ends[-1], 0):
                    return f"{found['brand']} ({name})"
    return short
