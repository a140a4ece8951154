"""The study's keys for threads, as people type them."""

import pytest

from pqcycles.model.catalogue import Catalogue
from pqcycles.model.yamlfile import read_mapping
from pqcycles.planning.planner import make_plan
from pqcycles.planning.study import load_study
from pqcycles.slurm import resources
from pqcycles.slurm.preflight import check_plan
from pqcycles.util.errors import BadInput


def planned(project, text):
    file = project.write("study.yaml", f"schemes: ML-KEM-512\ncompilers: host\n{text}\n")
    catalogue = Catalogue(project.path)
    return make_plan(catalogue, load_study(catalogue, (file, read_mapping(file)), "study"), file)


@pytest.mark.parametrize(
    "text", ["[1, 2, 4]", "[4, 2, 2]", "2,4", "1 2 4", "'2; 4'", "\n- 2\n- '4'", "[2.0, 4]"]
)
def test_counts_are_sorted_and_start_at_one(project, text):
    settings = (
        planned(project, f"Workers: Processes\nThreads: {text}").run.passes["threads"].settings
    )
    assert (settings["threads"], settings["workers"]) == ([1, 2, 4], "processes")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("threads: 0", "at least 1, not 0"),
        ("threads: [1, 1025]", "at most 1,024, not 1025"),
        ("threads: 1000000000000", "at most 1,024"),
        (f"threads: {list(range(1, 34))}", "limit of 32"),
        ("threads: []", "empty"),
        ("threads: 1,024", "Write 1024"),
        ("threads: 1-4", "not a whole number"),
        ("threads: [1.5]", "not a whole number"),
        ("threads: true", "not a whole number"),
        ("threads: {from: 1}", "a list like"),
        ("threads: 2\nworkers: process", "Did you mean `processes`"),
        ("threads: 2\noperations: ntt", "only inner ones"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(project, text, message):
    with pytest.raises(BadInput, match=f"study.yaml.*{message}"):
        planned(project, text)


def test_only_a_study_of_threads_asks_slurm_for_hardware_threads(project):
    plain, loaded = planned(project, ""), planned(project, "threads: 256")
    assert "threads" not in plain.run.passes
    assert "--hint=multithread" not in resources.placement_options(plain.submission, "n1")
    assert "--hint=multithread" in resources.placement_options(loaded.submission, "n1")
    assert resources.memory_mb(loaded) > resources.memory_mb(plain) + 1000
    with pytest.raises(BadInput, match="needs the whole node"):
        check_plan(planned(project, "threads: 2\nslurm: {exclusive: false}"))


def test_the_shipped_study_fits_a_quarter_of_an_hour(project):
    catalogue = Catalogue(project.path)
    file = catalogue.study_file("smt")
    run = make_plan(catalogue, load_study(catalogue, (file, read_mapping(file)), "smt"), file).run
    each = run.study.budget + sum(own.seconds for own in run.passes.values())
    assert len(run.schemes) == 6 and run.study.jobs * len(run.schemes) * each <= 12 * 60
    assert run.passes["threads"].settings["variants"] == "fastest"
    assert run.passes["threads"].cheapest_first
