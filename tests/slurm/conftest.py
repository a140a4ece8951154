from contextlib import closing

import pytest

from support.loopback import running_cluster
from support.runs import Site


@pytest.fixture(scope="session")
def slurm():
    with running_cluster() as cluster:
        yield cluster


@pytest.fixture
def cluster(slurm):
    yield slurm
    slurm.reset()


@pytest.fixture
def site(tmp_path, cluster):
    with closing(Site(tmp_path)) as site:
        site.environment |= cluster.environment
        site.study()
        yield site
