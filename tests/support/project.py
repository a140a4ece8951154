"""A user's working folder with toy schemes, and the command line run in it."""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from pqcycles.util.places import ROOT

TOY = Path(__file__).parent / "toy"
STARTUP = Path(__file__).parent / "startup"
SHARED = ROOT.parent / "shared"
COMMAND = [sys.executable, "-m", "pqcycles"]
# Snakemake arguments that stop before the tables, and before the figures and the paper.
ONLY_MEASURE = ("--", "--until", "measure")
ONLY_TABLES = ("--", "tables")
QUICK = {
    "schemes": ["Toy"],
    "variants": ["refo0", "ref"],
    "compilers": ["host"],
    "jobs": 1,
    "budget": "0.5s",
    "precision": "5%",
}

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="there is no ../shared")


def python_path(first):
    """A value for PYTHONPATH that also has our sitecustomize.py."""
    return os.pathsep.join(str(folder) for folder in (first, STARTUP) if folder)


class Project:
    def __init__(self, path):
        self.path = path
        self.out = path / "out"
        self.environment = {}
        shutil.copytree(TOY, path / "toy")
        self.add_toy("Toy")

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            content = yaml.safe_dump(content, sort_keys=False)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def add_toy(self, name, *defines, **implementation):
        """A scheme made of tests/support/toy, such as add_toy("Bad", "FAULT_CRASH")."""
        code = {"name": "toy", "files": "toy.c", "includes": ".", "defines": list(defines)}
        manifest = {
            "family": name,
            "kind": "kem",
            "security": "IND-CCA",
            "source": {"folder": "../toy"},
            "implementations": {"ref": code | implementation},
            "sets": {name: {"level": 1}},
        }
        return self.write(f"kems/{name.lower()}.yaml", manifest)

    def study(self, **keys):
        one_block = {"layouts": 4} if keys.get("protocol", "paired") == "paired" else {}
        return self.write("study.yaml", QUICK | one_block | keys)

    def start(self, *arguments, **options):
        return subprocess.Popen(
            [*COMMAND, *map(str, arguments)],
            cwd=self.path,
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )

    def call(self, *arguments, status=0):
        """Runs pqcycles, requires its exit status and no traceback, and gives all it printed."""
        process = self.start(*arguments)
        printed = "".join(process.communicate(timeout=900))
        assert process.returncode == status, printed
        assert "Traceback" not in printed
        return printed

    def run(self, *arguments, status=0):
        return self.call("run", "study.yaml", "--out", self.out, *arguments, status=status)

    def gate(self, status=0, **study):
        """Returns what `pqcycles gate` printed, and its rows by scheme and variant."""
        self.study(**{"variants": ["ref"]} | study)
        printed = self.call("gate", "study.yaml", "--out", "out", status=status)
        with (self.out / "gate.csv").open(newline="") as file:
            return printed, {(row["scheme"], row["variant"]): row for row in csv.DictReader(file)}

    def table(self, name):
        with (self.out / "tables" / f"{name}.csv").open(newline="") as file:
            return list(csv.DictReader(file))

    def jobs(self):
        return [json.loads(path.read_text()) for path in sorted(self.out.glob("raw/*/job.json"))]

    def raw_files(self):
        return {path: path.read_bytes() for path in self.out.glob("raw/*/*")}
