"""Writes workflow/schemas from the models: `python -m pqcycles.planning.schemas`."""

import json

from pqcycles.model.addition import Addition
from pqcycles.model.manifest import Manifest
from pqcycles.model.variant import Variants
from pqcycles.planning.study import study_model
from pqcycles.util.places import ROOT

FOLDER = ROOT / "workflow" / "schemas"


def schemas() -> dict[str, str]:
    study = study_model().model_json_schema()
    del study["required"]
    study["anyOf"] = [{"required": [key]} for key in ("schemes", "tls")]
    del study["$defs"]["Counts"]["required"]
    models = {
        "study": study,
        "manifest": Manifest.model_json_schema(),
        "addition": Addition.model_json_schema(),
        "variants": Variants.model_json_schema(),
    }
    return {f"{name}.schema.json": json.dumps(own, indent=1) + "\n" for name, own in models.items()}


if __name__ == "__main__":
    for file, text in schemas().items():
        (FOLDER / file).write_text(text)
