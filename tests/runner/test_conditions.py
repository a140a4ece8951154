"""The gate's record of builds that ignore the seed or start threads."""

import pytest

from support.project import ONLY_TABLES

SYSTEM_RANDOM = """
#include <sys/random.h>
int from_system(unsigned char *out, size_t bytes) { return getrandom(out, bytes, 0) < 0; }
"""
IN_A_THREAD = """
#include <pthread.h>
int randombytes(unsigned char *, size_t);
static void *idle(void *nothing) { return nothing; }
int with_thread(unsigned char *out, size_t bytes)
{
    pthread_t id;
    return pthread_create(&id, NULL, idle, NULL) || pthread_join(id, NULL) || randombytes(out, bytes);
}
"""


@pytest.mark.slow
def test_a_run_names_the_builds_that_ignore_the_seed_or_start_threads(project):
    toy = (project.path / "toy" / "toy.c").read_text()
    for name, code in {"from_system": SYSTEM_RANDOM, "with_thread": IN_A_THREAD}.items():
        project.write(f"toy/{name}.c", code + toy.replace("randombytes", name))
        project.add_toy(name, files=f"{name}.c", libraries="pthread")
    schemes = ["Toy", "from_system", "with_thread"]
    project.study(schemes=schemes, variants="ref", operations="keygen", layouts=1, budget="0.1s")
    project.run(*ONLY_TABLES)
    notices = {row["topic"]: row["text"] for row in project.table("notices")}
    assert "the outputs of from_system ref, so" in notices["unseeded"]
    assert "confined to one CPU: with_thread ref." in notices["threaded"]
