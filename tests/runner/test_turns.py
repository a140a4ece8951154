"""An operation that takes turns with a peer is charged all of its own turns, and none of the peer's."""

import json

import pytest

pytestmark = pytest.mark.slow

# Waiting for the clock takes as long on any machine, and a busy one only makes it longer.
INNER = """
#include <time.h>
#include "inner.h"
static void wait_for(long us)
{
    struct timespec start, now;
    clock_gettime(CLOCK_MONOTONIC, &start);
    do
        clock_gettime(CLOCK_MONOTONIC, &now);
    while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < 1000 * us);
}
static void set_up(const struct pqc_host *host) { (void)host; }
static void draw(void *turns) { *(int *)turns = 0; }
static void run(void *turns) { wait_for(5); ++*(int *)turns; }
static int answer(void *turns) { wait_for(500); return *(int *)turns < 3; }
const struct pqc_inner pqc_inner_operations[] = {{"side", sizeof(int), draw, run, PQC_IN_PLACE}, {0}};
const struct pqc_turns pqc_turns = {set_up, answer, NULL, NULL};
const char *pqc_check_inner(pqc_emit emit) { (void)emit; return NULL; }
"""


def test_only_its_own_turns_are_timed(project):
    project.write("functions/turns.c", INNER)
    code = {"name": "turns", "libraries": "m", "defines": "PQC_TAKES_TURNS"}
    manifest = {
        "family": "Turns",
        "kind": "function",
        "source": {"folder": "../toy"},
        "inner": {"file": "turns.c", "operations": "side"},
        "implementations": {"ref": code},
        "sets": {"Turns": {}},
    }
    project.write("functions/turns.yaml", manifest)
    project.write("config/config.yaml", {"compilers": ["host"], "layouts": 1})
    process = project.start("bench", "Turns", "--variant", "ref", "--budget", "0.1s", "--json")
    printed, errors = process.communicate(timeout=300)
    assert process.returncode == 0, errors
    rows = json.loads(printed)["tables"]["summary"]
    assert rows and all(14_000 < row["median_ns"] < 500_000 for row in rows), rows
