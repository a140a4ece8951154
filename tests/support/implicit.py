"""A toy KEM with implicit rejection, which a define can break."""

import shutil
from pathlib import Path


def add_implicit_kem(project, defines, security="IND-CCA", **keys):
    """The scheme Implicit, with an implementation and a variant for each key of `defines`."""
    shutil.copy(Path(__file__).with_suffix(".c"), project.path / "toy")
    code = {"name": "toy", "files": "implicit.c", "includes": ".", "flags": "-Wall -Wextra -Werror"}
    manifest = {
        "family": "Implicit",
        "kind": "kem",
        "security": security,
        "source": {"folder": "../toy"},
        "implementations": {name: code | {"defines": own} for name, own in defines.items()},
        "sets": {"Implicit": keys},
    }
    project.write("kems/implicit.yaml", manifest)
    variants = {name: {"implementation": name, "flags": "-O2"} for name in defines}
    project.write("config/variants.yaml", {"variants": variants})
