from pathlib import Path

import pytest

from pqcycles.exchange.artifact.addresses import sites_of
from pqcycles.exchange.artifact.redaction import Redactor, users_in
from pqcycles.exchange.artifact.yaml_redaction import redact_yaml

PRIVATE = Redactor(
    {"ada": "hidden", "lovelace": "hidden", "n17": "machine1", "falcon": "machine2", "cycles": "x"},
    [Path("/srv/my work/it's here"), Path("/attic"), Path("/usr/bin/cc"), Path("/")],
    "Falcon-512",
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ada's run on N17, n17-1.log", "hidden's run on machine1, machine1-1.log"),
        ("adapter, n170, AdaLovelace2", "adapter, n170, Adahidden2"),
        ("Falcon-512 in cycles", "Falcon-512 in cycles"),
        ("/srv/my work/it's here/src/a.c:3: error", "/hidden:3: error"),
        ("gcc -I/data/lab/include -DX='/data/y' @~/flags", "gcc -I/hidden -DX='/hidden' @/hidden"),
        (
            "in /attic, and ~bob/x and file:///data/repo",
            "in /hidden, and /hidden and file:///hidden",
        ),
        ("C:\\Work\\bench.exe, 3 ms", "/hidden, 3 ms"),
        ("prefix:/opt/lab/gcc", "prefix:/hidden"),
        ("on n17.cs.uni-example.edu.", "on machine1."),
        ("N17.Cluster: from login.hpc.ox.ac.uk (10.1.20.3)", "machine1: from hidden (hidden)"),
        ("by <b.c+pq@uni-bonn.de>, git@host.example.fr:b/kem.git", "by <hidden>, hidden"),
        ("git https://github.com/b/kem 1a2b", "git hidden 1a2b"),
    ],
)
def test_names_and_paths_are_removed(text, expected):
    assert PRIVATE.redact(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "/usr/include/stdio.h /opt/tc/bin/ld /usr/bin/cc",
        "src/{n}/clean/*.c a/**/b/c ../up/x src/attic/x.c",
        "gcc 13.3.0: libc.so.6, toy.so, a.tar.gz, run.sh, 1.250.700.000",
        "https://example.org/a/b /* a / b */ 1/2/3",
    ],
)
def test_text_that_identifies_nobody_stays(text):
    assert PRIVATE.redact(text) == text


def test_a_word_of_the_study_is_reported_as_left():
    assert PRIVATE.left == ["falcon", "cycles"]


def test_whoever_measured_is_found_by_their_home():
    assert users_in("/home/ada/x, /gpfs/users/b.c/y") == ["ada", "b.c"]


def test_a_site_is_found_by_the_domain_of_its_machines():
    text = "n17.cs.uni-example.edu, n17.hpc.oxford.ac.uk, www.nist.gov"
    assert list(sites_of({"n17"}, text)) == ["uni-example", "oxford"]


def test_places_are_removed_from_yaml_however_they_are_written():
    typed = (
        "Source: {Folder: '../a, b'}  # mine\n"
        "implementations:\n  ref:\n    source:\n      archive: >\n        ../c\n        d.zip\n"
        "  avx2: {source: {git: 'https://example.org/x'}, placeholders: {folder: kept}}\n"
        "nodes:\n  - n1\nslurm: {account: grant, exclusive: no}\n"
    )
    assert redact_yaml(typed) == (
        "Source: {Folder: hidden}  # mine\n"
        "implementations:\n  ref:\n    source:\n      archive: hidden\n"
        "  avx2: {source: {git: 'https://example.org/x'}, placeholders: {folder: kept}}\n"
        "nodes:\n  - hidden\nslurm: {account: hidden, exclusive: no}\n"
    )
