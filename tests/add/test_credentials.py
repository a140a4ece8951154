"""A private source is fetched, and its credential is neither written nor printed."""

import os
import shutil
import subprocess

import pytest
import yaml

from pqcycles.build.sources.downloads import download
from pqcycles.build.sources.fetch import fetch_source
from pqcycles.build.sources.identify import SourceIdentifier
from pqcycles.model.credentials import VARIABLE, public_url, withhold
from pqcycles.model.source import Source
from pqcycles.planning.input_files import storable
from pqcycles.util.errors import Failure
from pqcycles.util.files import sha256_file
from support.private_server import LOGIN, TOKEN, private_server
from support.trees import commit_all, kem, lay_out, manifest, zipped


@pytest.fixture
def server(project, monkeypatch):
    project.write("served/v1/mine.zip", zipped(kem()))
    commit_all(repository := lay_out(project, "repository", kem()))
    shutil.copytree(repository / ".git", bare := project.path / "served/mine.git")
    subprocess.run(["git", "--git-dir", bare, "update-server-info"], check=True)
    own = {"PQCYCLES_CACHE": project.path / "cache", "HOME": project.path, VARIABLE: ""}
    for name, value in (own | {"no_proxy": "127.0.0.1"}).items():
        monkeypatch.setenv(name, str(value))
    with private_server(project.path / "served") as running:
        yield running


@pytest.mark.parametrize(
    ("typed", "public"),
    [
        ("https://me:pw@h.org:8443/a.zip", "https://h.org:8443/a.zip"),
        ("https://token@h.org/a@1.git", "https://h.org/a@1.git"),
        ("https://me@x.org:p@ss@h.org/a", "https://h.org/a"),
        ("https://me:p/w#?@h.org/a", "https://h.org/a"),
        ("https://h.org/a.zip?ref=v1&private_token=x", "https://h.org/a.zip?ref=v1"),
        ("https://h.org/a.zip?X-Amz-Signature=x&sig=y;code=z", "https://h.org/a.zip"),
        ("https://h.org/a.zip?bare", "https://h.org/a.zip"),
        ("ssh://git:pw@h.org/a", "ssh://git@h.org/a"),
        ("ssh://git@h.org:22/a", None),
        ("git@h.org:a/b.git", None),
        ("https://h.org:8443/@scope/a.tgz?ref=v1&path=a%2Fb", None),
        ("https://h.org/?p=a.git;a=snapshot;h=v1;sf=tgz", None),
    ],
)
def test_only_what_names_the_file_is_public(typed, public):
    assert public_url(typed) == (public or typed)


def test_a_stored_manifest_loses_credentials_however_they_are_written():
    typed = (
        "# was https://old:pw@h.org/a.\n"
        "a: {archive: 'https://h.org/a?token=pw&ref=1', git: https://pw@h.org/b}\n"
        'b: "https://h.org/a\\\n  ?token=pw"\n'
    )
    stored = storable("kems/a.yaml", typed)
    assert "pw" not in stored
    assert yaml.safe_load(stored) == {
        "a": {"archive": "https://h.org/a?ref=1", "git": "https://h.org/b"},
        "b": "https://h.org/a",
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "kind", "public"),
    [
        ("http://{login}@{host}/v1/mine.zip", "archive", "/v1/mine.zip"),
        ("http://{host}/mine.zip?ref=v1&private_token={token}", "archive", "/mine.zip?ref=v1"),
        ("http://{login}@{host}/mine.git", "git", "/mine.git"),
    ],
)
def test_an_added_source_is_fetched_again_with_the_users_credential(
    project, add, server, typed, kind, public
):
    typed = typed.format(login=LOGIN, host=server.host, token=TOKEN)
    printed = add(typed, None)
    assert VARIABLE in printed
    assert TOKEN not in printed + (project.path / "kems/mine.yaml").read_text()
    source = manifest(project, "mine")["source"]
    assert source[kind] == f"http://{server.host}{public}"

    def fetched(variable=""):
        shutil.rmtree(project.path / "cache")
        os.environ[VARIABLE] = variable
        identifier = SourceIdentifier()
        key = identifier.identify(Source.parse(source, "mine"), project.path)
        return (fetch_source(identifier.found[key]) / "kem.c").is_file()

    with pytest.raises(Failure, match=VARIABLE):
        fetched()
    assert fetched(typed)
    project.write(".netrc", "machine 127.0.0.1 login {} password {}\n".format(*LOGIN.split(":")))
    assert fetched()


@pytest.mark.slow
@pytest.mark.parametrize(
    "typed",
    [
        "http://me:{wrong}@{host}/v1/mine.zip",
        "http://me:{wrong}/x@{host}/v1/mine.zip",
        "http://{host}/v1/mine.zip?private_token={wrong}",
        "http://{wrong}@{host}/mine.git",
        "http://{host}/mine.git?private_token={wrong}",
        "http://{host}/mine/-/tree/main/src?private_token={wrong}",
        "http://{login}@{host}/mine.git@no-such-tag",
        "http://{login}@{host}/empty.zip",
        "me:{wrong}@{host}/mine.git",
        "saved.zip?private_token={wrong}",
    ],
)
def test_no_error_shows_a_credential(project, add, server, typed):
    project.write("served/empty.zip", zipped({"README": ""}))
    project.write(f"saved.zip?private_token={TOKEN}2", zipped(kem()))
    with pytest.raises(Failure) as failure:
        add(typed.format(login=LOGIN, host=server.host, wrong=f"{TOKEN}2"))
    assert TOKEN not in str(failure.value)


def test_a_login_follows_a_redirect_only_to_its_own_server(project, server):
    assert download(withhold(f"http://{LOGIN}@{server.host}/moved?path=/v1/mine.zip")).is_file()
    with private_server(project.path / "served") as other, pytest.raises(Failure):
        download(withhold(f"http://{LOGIN}@{server.host}/moved?path=http://{other.host}/a.zip"))
    assert other.logins == [None]


def test_files_that_differ_only_by_a_withheld_key_are_told_apart(project, server):
    files = [project.write(f"served/{size}/a.zip", size) for size in ("small", "large")]
    (url,) = {withhold(f"http://{LOGIN}@{server.host}/a.zip?size={f.parent.name}") for f in files}
    assert [download(url, sha256_file(file)).read_text() for file in files] == ["small", "large"]
