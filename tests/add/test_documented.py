"""The examples and the keys in the manual's pages on manifests and on adding a scheme."""

import re

import pytest

import pqcycles
from pqcycles.model.manifest import Api, Implementation, Inner, Manifest, ParameterSet
from pqcycles.model.source import Source
from pqcycles.util.places import ROOT
from support.project import ONLY_MEASURE

pytestmark = pytest.mark.slow

PAGES = ("docs/reference/manifests.md", "docs/how-to/add-a-scheme.md")
PAGE = "".join((ROOT / page).read_text() for page in PAGES)


def test_the_examples_time_a_new_operation_in_a_new_variant(project):
    files = {"study.yaml": "compilers: [host]\njobs: 1\nbudget: 0.3s\n"}
    for name, text in re.findall(r"```\w+\n(?:#|//) (\S+)\n(.*?)```", PAGE, re.S):
        files[name] = files.get(name, "") + text
    for name, text in files.items():
        project.write(name, text)
    project.run(*ONLY_MEASURE)
    timed = pqcycles.open_run(project.out).table("summary")
    assert {("small", "rekey"), ("ref", "rekey")} <= set(
        zip(timed["variant"], timed["operation"], strict=True)
    )


@pytest.mark.parametrize("model", [Manifest, Source, Inner, Implementation, Api, ParameterSet])
def test_every_key_is_described(model):
    assert [key for key in model.model_fields if f"`{key}`" not in PAGE] == []
