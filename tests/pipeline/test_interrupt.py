"""Ctrl-C while the command is still loading."""

import sys

import pytest

from support.runs import finish

INTERRUPTING = """
import os, runpy, signal, sys

def interrupt(event, details):
    if event == "import" and details[0] == {module!r}:
        os.kill(os.getpid(), signal.SIGINT)

sys.addaudithook(interrupt)
runpy.run_module("pqcycles", run_name="__main__")
"""


@pytest.mark.parametrize("module", ["typer", "pydantic_core._pydantic_core", "yaml"])
def test_it_prints_one_line(site, module):
    command = [sys.executable, "-c", INTERRUPTING.format(module=module)]
    printed = finish(site.start("list", command=command), 1)
    assert printed.startswith("pqcycles: interrupted") and printed.count("\n") == 1
