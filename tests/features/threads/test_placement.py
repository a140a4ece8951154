"""Where workers go on recorded machines, and how their counts fit a budget."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pqcycles.features.threads.measure.schedule import fit_counts, plan_layouts
from pqcycles.features.threads.measure.topology import Topology
from pqcycles.features.threads.stored import Counts
from pqcycles.runner.machine import Machine, parse_cpu_list
from support.topologies import RECORDED, recorded_machine

HYBRID = "Core Ultra 9 185H"


@pytest.fixture(scope="module")
def topology(tmp_path_factory):
    machines = {name: recorded_machine(tmp_path_factory.mktemp("sys"), name) for name in RECORDED}

    def make(name, granted, first):
        return Topology(machines[name], parse_cpu_list(granted), first)

    return make


@pytest.mark.parametrize(
    ("name", "granted", "first", "threads", "placement", "cores", "small_cores"),
    [
        ("EPYC 7451", "0-95", 95, 48, "cores", 48, 0),
        ("EPYC 7451", "0-95", 95, 49, "siblings", 48, 0),
        ("EPYC 7451", "0-95", 95, 96, "siblings", 48, 0),
        ("EPYC 7451", "0-95", 95, 97, "oversubscribed", 48, 0),
        ("EPYC 7451", "4-7,52-55", 55, 8, "siblings", 4, 0),
        ("EPYC 7451", "4-11", 11, 9, "oversubscribed", 8, 0),
        ("POWER7", "0-15", 15, 16, "siblings", 4, 0),
        (HYBRID, "0-21", 11, 6, "cores", 6, 0),
        (HYBRID, "0-21", 11, 16, "cores", 16, 10),
        (HYBRID, "0-21", 11, 17, "siblings", 16, 10),
    ],
)
def test_each_count_says_its_case(
    topology, name, granted, first, threads, placement, cores, small_cores
):
    layout = topology(name, granted, first).spread(threads)
    assert (layout.placement, layout.cores, layout.small_cores) == (placement, cores, small_cores)


@pytest.mark.parametrize(("name", "of_a_socket"), [("EPYC 7451", 24), ("Xeon X7550", 8)])
def test_one_socket_fills_before_the_next(topology, name, of_a_socket):
    cpus = topology(name, f"0-{len(RECORDED[name]) - 1}", 9).spread(2 * of_a_socket).cpus
    sockets = [RECORDED[name][cpu][1] for cpu in cpus]
    assert len(set(sockets[:of_a_socket])) == 1 and len(set(sockets)) == 2


@given(st.sampled_from(list(RECORDED)), st.data(), st.integers(1, 200))
def test_any_allocation_is_filled_evenly_from_its_first_cpu(topology, name, data, threads):
    granted = data.draw(st.sets(st.integers(0, len(RECORDED[name]) - 1), min_size=1))
    first = data.draw(st.sampled_from(sorted(granted)))
    cpus = topology(name, ",".join(map(str, granted)), first).spread(threads).cpus
    cores = {RECORDED[name][cpu] for cpu in granted}
    assert len(cpus) == threads and cpus[0] == first and set(cpus) <= granted
    assert len({RECORDED[name][cpu] for cpu in cpus}) == min(threads, len(cores))
    assert max(Counter(cpus).values()) == -(-threads // len(granted))


@pytest.mark.parametrize(
    ("name", "granted", "first", "pair", "withheld"),
    [
        ("EPYC 7451", "0-95", 95, [[95, 47], [95, 46]], False),
        (HYBRID, "0-21", 5, [[5, 0], [5, 10]], False),
        (HYBRID, "0,5,12-21", 5, None, False),  # a small core is no fair comparison
        ("EPYC 7451", "0-47", 47, None, True),
        ("EPYC 7451", "3,51", 51, None, False),
    ],
)
def test_smt_is_compared_only_where_it_can_be(topology, name, granted, first, pair, withheld):
    own = topology(name, granted, first)
    layouts, smt = plan_layouts(own, [1, 4])
    assert (smt and [layouts[place].cpus for place in smt]) == pair
    assert own.siblings_withheld == withheld


def test_without_a_topology_each_cpu_is_a_core(tmp_path):
    layouts, smt = plan_layouts(Topology(Machine(tmp_path), [0, 1], 1), [1, 2, 4])
    assert [layout.placement for layout in layouts] == ["cores", "cores", "oversubscribed"]
    assert smt is None


@given(st.integers(0, 500), st.integers(1, 50), st.integers(1, 500), st.floats(-10, 5000))
def test_counts_shrink_to_fit_and_never_grow(warm_ups, means, calls, room):
    full = Counts(warm_ups=warm_ups, means=means, calls=calls)
    fitted = fit_counts(full, room)
    assert fitted.warm_ups <= warm_ups and 1 <= fitted.means <= means and 1 <= fitted.calls <= calls
    assert fitted.total <= max(1, room) and (fitted == full or room < full.total)
