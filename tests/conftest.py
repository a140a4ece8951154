import os
from pathlib import Path

import pytest
from hypothesis import settings

from pqcycles.util.places import cache_folder
from support.project import Project

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

# Tests share the user's cache, so that sources and images are downloaded once.
os.environ["PQCYCLES_CACHE"] = str(cache_folder())


@pytest.fixture
def project(tmp_path: Path) -> Project:
    return Project(tmp_path)
