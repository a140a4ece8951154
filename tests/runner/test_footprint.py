"""Stack, heap and code size of toys that use known amounts, through the real harness."""

import pytest

from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.report.cells import csv_bytes
from pqcycles.results.analyse import analyse
from support.project import ONLY_MEASURE, Project

pytestmark = pytest.mark.slow

ROOMY = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define crypto_kem_keypair toy_keypair
#define crypto_kem_enc toy_enc
#include "toy.c"
#undef crypto_kem_keypair
#undef crypto_kem_enc

#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

static const uint8_t constants[50000] = {1};
static uint8_t workspace[70000];

/* Zeros, as a wiped buffer leaves them. */
#define USE_STACK(bytes) do { uint8_t frame[bytes]; memset(frame, 0, bytes); KEEP(frame); } while (0)

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk)
{
    static void *set_up_once;
    if (!set_up_once)
        set_up_once = malloc(999999);
    KEEP(set_up_once);
    KEEP(constants);
    KEEP(workspace);
    USE_STACK(3000000);
    return toy_keypair(pk, sk);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk)
{
#ifdef SHY
    char task[2][16] = {""};
    FILE *request = fopen("request", "r");
    if (fscanf(request, "%15s %15s", task[0], task[1]) == 2 && strcmp(task[1], "footprint") == 0)
        abort();
    fclose(request);
#endif
    USE_STACK(20000);
    void *a = malloc(1000), *b = calloc(10, 300), *c = aligned_alloc(64, 640), *d;
    KEEP(a); KEEP(b); KEEP(c);
    free(b);
    a = realloc(a, 5000);
    if (posix_memalign(&d, 32, 100))
        return 1;
    KEEP(a); KEEP(d);
    free(a); free(c); free(d);
    return toy_enc(ct, ss, pk);
}
"""
PEAK_HEAP = 5000 + 640 + 100


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("footprint"))
    project.write("toy/roomy.c", ROOMY)
    project.add_toy("Roomy", files="roomy.c")
    project.add_toy("Shy", "SHY", files="roomy.c")
    project.add_toy("Linked", libraries="dl")
    project.study(schemes=["Toy", "Roomy", "Shy", "Linked"], variants=["ref"], budget="0.2s")
    project.run(*ONLY_MEASURE)
    for name, table in analyse(RunFolder(project.out)).tables.items():
        project.write(f"out/tables/{name}.csv", csv_bytes(table))
    return project


def by_scheme(project, table):
    return {row["scheme"]: row for row in project.table(table)}


def test_each_operation_has_its_own_peaks(measured):
    rows = {row["operation"]: row for row in measured.table("memory") if row["scheme"] == "Roomy"}
    for operation, stack, heap in (
        ("keygen", 3_000_000, 0),
        ("encaps", 20_000, PEAK_HEAP),
        ("decaps", 0, 0),
    ):
        assert stack < int(rows[operation]["stack_bytes"]) < stack + 1000
        assert int(rows[operation]["heap_bytes"]) == heap


def test_sizes(measured):
    toy, roomy = (by_scheme(measured, "sizes")[name] for name in ("Toy", "Roomy"))
    assert (toy["public_key_bytes"], toy["ciphertext_bytes"], toy["signature_bytes"]) == (
        "32",
        "32",
        "",
    )
    assert 3_000_000 < int(roomy["stack_bytes"]) < 3_001_000
    assert int(roomy["heap_bytes"]) == PEAK_HEAP
    assert 50_000 < int(roomy["code_bytes"]) - int(toy["code_bytes"]) < 51_000
    assert 70_000 <= int(roomy["static_bytes"]) < 70_200


def test_a_build_that_calls_a_library_has_no_size_of_code(measured):
    linked = by_scheme(measured, "sizes")["Linked"]
    assert (linked["code_bytes"], linked["libraries"], linked["heap_bytes"]) == ("", "dl", "0")


def test_a_failure_leaves_cells_empty_and_costs_no_samples(measured):
    shy = by_scheme(measured, "sizes")["Shy"]
    assert (shy["stack_bytes"], shy["heap_bytes"]) == ("", "")
    assert "SIGABRT" in shy["problem"]
    assert int(shy["code_bytes"]) > 50_000
    assert by_scheme(measured, "builds")["Shy"]["status"] == "ok"
    assert int(by_scheme(measured, "summary")["Shy"]["samples"]) > 0
