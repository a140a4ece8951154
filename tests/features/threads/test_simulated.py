"""The pass, its tables and its paper, on a model of four cores with SMT whose truth is known."""

import hashlib
from collections import Counter
from dataclasses import fields
from types import SimpleNamespace

import numpy as np
import pytest

from pqcycles.features.threads.measure import driver, schedule
from pqcycles.features.threads.report import REPORT as THREADS
from pqcycles.features.threads.report.published import publication
from pqcycles.features.threads.stored import Counts, Settings
from pqcycles.features.threads.terminal import thread_summaries
from pqcycles.model.runfolder.records import PassRecord
from pqcycles.model.runfolder.results import table_rows
from pqcycles.model.runfolder.selection import select_jobs
from pqcycles.pipeline.measuring.order import cheapest_first, timed_costs
from pqcycles.report import style
from pqcycles.report.cells import csv_bytes
from pqcycles.report.document import Picture
from pqcycles.report.paper import paper_pdf
from pqcycles.report.plot import plot_files
from pqcycles.report.terminal import Stored
from pqcycles.report.view import view_of
from pqcycles.results.analyse import analyse
from pqcycles.results.report import paper_text
from pqcycles.runner.gate.candidate import Cost
from pqcycles.runner.harness import SAMPLE, Answer
from pqcycles.runner.passes import PassContext
from pqcycles.util.places import ROOT
from support.project import SHARED, needs_shared
from support.reports import made
from support.simulated import CALIBRATION, Noise, add_job, simulated_run
from support.topologies import recorded_machine

SCHEME = "BIKE-L1"
NANOSECONDS = {"keygen": 2e5, "decaps": 1e6}  # of avx2; ref takes three times as long
SIBLING = 1.6  # how much longer a call takes beside a busy sibling
FULL = Counts(warm_ups=2, means=4, calls=10)


class Model:
    """Answers as the harness would. Workers of one CPU share it evenly."""

    cpu = 51

    def __init__(self, lost, scatter):
        self.lost, self.scatter, self.generator = lost, scatter, np.random.default_rng(1)

    def ask(self, request, seconds):
        lines = {key: rest for key, *rest in request}
        arms = [line[2:6] for line in request if line[0] == "arm"]
        cpus = [line[1] for line in request if line[0] == "worker"]
        turns, rows, report = Counter(cpus), [], []
        speed = self.generator.normal(3 if lines["build"][0] == "ref" else 1, 0.002)
        if len(cpus) == 2:
            speed *= 1 + self.scatter * self.generator.random()
        for worker, cpu in enumerate(cpus):
            factor = speed * turns[cpu] * (SIBLING if (cpu + 48) % 96 in turns else 1)
            took = calls = 0
            for arm, (name, batch, means, warm_ups) in enumerate(arms):
                ns = factor * NANOSECONDS[name]
                # All but one mean are disturbed, which only the median sees.
                extra = 1.25 if len(cpus) > 1 else 1
                rows += [(arm, worker, 2.5 * ns * batch * extra ** bool(n)) for n in range(means)]
                calls += warm_ups + batch * means
                took += ns * (warm_ups + batch * means)
            ran = took * (1 - self.lost) / turns[cpu]
            report.append(("worker", f"{cpu} 0 {took:.0f} {took:.0f} {ran:.0f} {calls}"))
        taken = np.zeros(len(rows), SAMPLE)
        taken["arm"], taken["input"], taken["ticks"] = np.transpose(rows)
        return Answer(report, None, "", 0, 0, taken)


def loaded_run(path, granted, threads, *, lost=0, scatter=0, budget=600):
    truth = {SCHEME: {name: {"ref": 3 * ns, "avx2": ns} for name, ns in NANOSECONDS.items()}}
    folder = simulated_run(path / "run", truth, jobs=1, budget=budget)
    settings = Settings(
        threads=threads, workers="threads", variants="fastest", operations=[], counts=FULL
    ).model_dump()
    run = folder.record()
    study = run.study.model_copy(update={"budget": budget})
    run = run.model_copy(
        update={"passes": {"threads": PassRecord(settings=settings)}, "study": study}
    )
    run.save(folder.record_file)
    [timing] = folder.jobs()
    # The gate's costs are the same for both builds, so only the timing can tell which is faster.
    costs = {name: Cost(least_ns=ns, mean_ns=ns) for name, ns in NANOSECONDS.items()}
    passed = SimpleNamespace(costs=costs, sizes=timing.builds[0].sizes)
    subject = PassContext(
        plan=SimpleNamespace(run=run),
        scheme=run.schemes[0].name,
        job_number=1,
        toolchain=None,
        program=None,
        harness=Model(lost, scatter),
        machine=recorded_machine(path / "root", "EPYC 7451"),
        calibration=CALIBRATION,
        candidates=[
            SimpleNamespace(entry=entry, file=entry.variant, status="ok", gate_result=passed)
            for entry in run.builds
        ],
        operations=list(NANOSECONDS),
        settings=settings,
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(driver, "granted_cpus", lambda: granted)
        patch.setattr(driver, "changing_symbols", lambda *_: [])
        patch.setattr(schedule, "MOST_ROUNDS", 4)
        taken = driver.run_threads(cheapest_first(subject, timed_costs(folder, run, "n1")))
    stored = {
        "name": "threads",
        "pass_name": "threads",
        "settings": settings,
        "found": taken.found,
        "ended_by": taken.ended_by,
        "files": {name: hashlib.sha256(data).hexdigest() for name, data in taken.files.items()},
    }
    folder.store_job(timing.model_copy(update=stored), taken.files)
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return loaded_run(
        tmp_path_factory.mktemp("smt"), [0, 1, 2, 3, 48, 49, 50, 51], [1, 4, 5, 8, 16]
    )


@pytest.fixture(scope="module")
def analysis(folder):
    return analyse(folder)


def words(analysis):
    sections = made(THREADS.sections, analysis)
    return " ".join(block for part in sections for block in part.blocks if isinstance(block, str))


@pytest.mark.parametrize(
    ("threads", "placement", "mean", "most", "gain", "latency"),
    [
        (1, "cores", 1, 1, 1, 1),
        (4, "cores", 1, 1, 4, 1),
        (5, "siblings", 1.24, 1.6, 4.25, 1.28),
        (8, "siblings", 1.6, 1.6, 5, 0.8),
        (16, "oversubscribed", 3.2, 3.2, 5, 0.8),
    ],
)
def test_each_figure_is_the_models(analysis, threads, placement, mean, most, gain, latency):
    table = analysis.tables["threads"]
    rows = table[table["threads"] == threads].to_dict("records")
    assert len(rows) == 4
    for row in rows:
        assert (row["variant"], row["placement"], row["unit"]) == ("avx2", placement, "ticks")
        assert (row["status"], row["quality"], row["cut_short"]) == ("ok", "ok", False)
        own = NANOSECONDS[row["operation"]]
        a_turn = own if row["experiment"] == "single" else sum(NANOSECONDS.values())
        expected = {
            "min_of_means": 2.5 * own * mean,
            "mean_slowdown": mean,
            "max_slowdown": most,
            "throughput_gain": gain,
            "sustained_slowdown": threads / gain,
            "operations_per_second": 1e9 * gain / a_turn,
            "normalised_latency": latency,
        }
        assert {name: row[name] for name in expected} == pytest.approx(expected, rel=0.01)
        if threads in (4, 8, 16):
            assert row["median_slowdown"] == pytest.approx(1.25 * mean, rel=0.01)
            assert row["ci_low"] < mean < row["ci_high"] < 1.05 * mean
            assert row["latency_ci_low"] < latency < row["latency_ci_high"]


def test_smt_buys_a_quarter_and_costs_three_fifths(analysis):
    figures = analysis.tables["smt"][["throughput_gain", "two_core_gain", "latency_cost"]]
    assert figures.to_numpy() == pytest.approx(np.array([[1.25, 2, 1.6]] * 2), rel=0.01)
    assert "its throughput to 1.25" in words(analysis)
    assert paper_text(view_of(analysis))[0]["answer"][0].startswith(
        "Running 8 threads, sharing cores as siblings, gives"
    )
    assert "smt" not in set(analysis.tables["notices"]["topic"])
    assert "no measure of" not in words(analysis)


def test_published_figures_stand_beside_ours_by_threads_per_core(analysis):
    blocks = (block for section in made(THREADS.sections, analysis) for block in section.blocks)
    tables = {block.name: block.rows for block in blocks if hasattr(block, "rows")}
    assert [row[1:] for row in tables["threads-published-latency"]] == [
        ["1", "cores", "1.00", "cores", "1.00"],
        ["2", "siblings", "0.80", "siblings", "0.87"],
        ["4", "oversubscribed", "0.80", "oversubscribed", "0.87"],
    ]
    theirs = {(row[1], row[2]): row[4::2] for row in tables["threads-published-slowdown"]}
    assert theirs["keygen", "2"] == ["1.66 (1.79)", "1.36 (1.75)"]
    assert theirs["decaps", "4"] == ["1.91 (3.02)", "1.92 (2.77)"]
    assert "round-2 submissions' vector code, on four cores with SMT" in words(analysis)


@needs_shared
def test_the_published_files_are_as_printed():
    study = publication()
    for name in (study.slowdowns, study.latencies):
        ours = ROOT / "config" / "published" / name
        assert ours.read_bytes() == (SHARED / "published" / name).read_bytes()


def test_the_misprinted_baselines_are_still_there():
    rows = publication().rows(publication().slowdowns).query("threads == 8").to_dict("records")
    cycles = {(r["experiment"], r["scheme"], r["operation"]): r["baseline_cycles"] for r in rows}
    for scheme in publication().schemes.values():
        assert cycles["single", scheme, "keygen"] == cycles["all", scheme, "decaps"]
        assert cycles["single", scheme, "keygen"] != cycles["all", scheme, "keygen"]


def test_the_figures_are_drawn_and_the_paper_sets_them(analysis):
    pictures = {}
    with style.styled():
        for plot in made(THREADS.figures, analysis):
            pdf = plot_files(plot, ["pdf"])[f"figures/{plot.name}.pdf"]
            pictures[plot.name] = Picture(plot.caption, plot.figure.get_figwidth(), pdf)
    assert list(pictures) == ["threads-slowdown", "threads-throughput", "threads-published"]
    paper = paper_pdf(*paper_text(view_of(analysis))[:2], pictures)
    assert paper.startswith(b"%PDF")


def test_the_terminal_has_a_line_for_each_count(folder, analysis):
    folder.tables.mkdir()
    (folder.tables / "threads.csv").write_bytes(csv_bytes(analysis.tables["threads"]))
    stored = Stored(folder.record(), {"threads": table_rows(folder, "threads")})
    [summary] = thread_summaries(stored)
    assert [line[1] for line in summary.lines] == ["1", "4", "5", "8", "16"]
    assert summary.lines[3][2:] == ["1.60 (1.60)", "5k", "0.80", "siblings"]


def test_without_siblings_nothing_is_claimed_and_a_busy_machine_is_noisy(tmp_path):
    analysis = analyse(loaded_run(tmp_path, [50, 51], [1, 4], lost=0.2))
    assert analysis.tables["smt"].empty
    (why,) = analysis.tables["notices"].query("topic == 'smt'")["text"]
    assert "only one hardware thread of each core, so this run says nothing" in why
    assert "says nothing" not in words(analysis)  # the paper's notes have it
    assert "no measure of SMT" in words(analysis)
    assert set(analysis.tables["threads"]["quality"]) == {"noisy"}
    assert "lost over 5%" in analysis.tables["notices"].query("level == 'warning'")["text"].sum()


def test_rounds_that_disagree_are_noisy_and_set_no_range_in_the_text(tmp_path):
    analysis = analyse(loaded_run(tmp_path, [50, 51], [1, 2, 4], scatter=5))
    quality = analysis.tables["threads"].groupby("threads")["quality"].agg(set)
    assert quality.to_dict() == {1: {"ok"}, 2: {"noisy"}, 4: {"ok"}}
    abstract = " ".join(paper_text(view_of(analysis))[0]["abstract"])
    assert "throughput of 2 threads is too noisy" in abstract and "\u00d7" not in abstract


def test_counts_that_the_budget_cut_are_taken_again_when_it_grows(tmp_path):
    folder = loaded_run(tmp_path, [50, 51], [1, 4], budget=1)
    assert analyse(folder).tables["threads"]["cut_short"].all()
    run = folder.record()
    more = run.model_copy(update={"study": run.study.model_copy(update={"budget": 600})})
    aside = select_jobs(more, folder.build_records(run), folder.jobs()).set_aside
    assert [job.pass_name for job, _ in aside] == ["threads"]


def test_fastest_is_the_build_with_the_least_timed_cost_on_this_machine(tmp_path):
    """avx2 has the lower median on both nodes, and the lower mean only where it has no tail."""
    truth = {"sign": {"ref": 100_000, "avx2": 80_000}}
    folder = simulated_run(tmp_path, {"S": truth}, jobs=1, schemes={"S": {"varies": ["sign"]}})
    tail = Noise(slow_inputs=0.2, tails={("S", "sign", "avx2"): 10})
    add_job(folder, "S", truth, "n2", 1, noise=tail)
    run = folder.record()
    given = dict.fromkeys(field.name for field in fields(PassContext))
    given |= {"operations": ["sign"], "candidates": [SimpleNamespace(entry=e) for e in run.builds]}
    for node, fastest in (("n1", "avx2"), ("n2", "ref")):
        context = cheapest_first(PassContext(**given), timed_costs(folder, run, node))
        assert context.candidates[0].entry.variant == fastest
