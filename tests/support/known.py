"""The scheme of tests/features/instructions/known, whose instructions and calls are known."""

import shutil

from pqcycles.util.places import ROOT
from support.project import TOY

KNOWN = ROOT / "tests" / "features" / "instructions" / "known"
KERNEL = 505


def add_known(project):
    shutil.copytree(KNOWN, project.path / "known")
    shutil.copy(TOY / "api.h", project.path / "known")
    project.write("kems/known.c", (KNOWN / "inner.c").read_text())
    code = {"name": "known", "files": ["known.c", "kernel.S"], "includes": "."}
    manifest = {
        "family": "Known",
        "kind": "kem",
        "source": {"folder": "../known"},
        "inner": {"file": "known.c", "operations": ["kernel", "twice", "loops", "repeat"]},
        "implementations": {"ref": code},
        "sets": {"Known": {"level": 1}},
    }
    project.write("kems/known.yaml", manifest)
