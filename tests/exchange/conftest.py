from itertools import count

import pytest

from pqcycles.model.catalogue import Catalogue
from pqcycles.util.places import ROOT
from support.importing import Imported


@pytest.fixture(scope="session")
def catalogue():
    return Catalogue(ROOT)


@pytest.fixture
def imported(tmp_path, monkeypatch, catalogue):
    """Imports into a new folder each time, and reads the manifests only once."""
    monkeypatch.setattr("pqcycles.cli.importing.Catalogue", lambda _: catalogue)
    numbers = count(1)

    def make(*files, into=None, **options):
        return Imported(tmp_path / (into or f"run{next(numbers)}"), *files, **options)

    return make
