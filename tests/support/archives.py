"""Reads an archive as someone would who searches it."""

import io
import tarfile
import zlib
from contextlib import suppress
from functools import cache

import pyarrow.parquet as pq
import pypdf


@cache
def members(archive):
    with tarfile.open(archive) as tar:
        return {m.name.partition("/")[2]: tar.extractfile(m).read() for m in tar}


def readings(name, content):
    """Its bytes, and all that they hide by compression or a font's encoding."""
    yield name.encode() + content
    if name.endswith(".parquet"):
        table = pq.read_table(io.BytesIO(content))
        yield repr((table.schema.metadata, table.to_pydict())).encode()
        yield repr([getattr(c, "dictionary", "") for col in table for c in col.chunks]).encode()
    if name.endswith(".pdf"):
        reader = pypdf.PdfReader(io.BytesIO(content))
        yield repr((reader.metadata, reader.outline)).encode()
        yield from ("".join(page.extract_text().split()).encode() for page in reader.pages)
        for part in content.split(b"stream")[1:]:
            with suppress(zlib.error):
                yield zlib.decompressobj().decompress(part.lstrip(b"\r\n"))


def holding(files, *words):
    """The names of the files that hold any of the words."""
    sought = [form.encode() for word in map(str, words) for form in (word, "".join(word.split()))]
    return {
        name
        for name, content in files.items()
        if any(word in text for text in readings(name, content) for word in sought)
    }
