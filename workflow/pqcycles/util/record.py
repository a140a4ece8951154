"""The base class of every record that is stored as JSON."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from pqcycles.util.errors import damaged
from pqcycles.util.files import write_if_changed
from pqcycles.util.text import printable


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False)

    def save(self, path: Path) -> None:
        write_if_changed(path, (self.model_dump_json(indent=1) + "\n").encode())

    @classmethod
    def read(cls, path: Path) -> Self:
        with records_of(path):
            return cls.model_validate_json(path.read_bytes())


@contextmanager
def records_of(path: Path) -> Iterator[None]:
    """Refuses `path` if a record that is read from it is invalid."""
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"{part}: " for part in first["loc"])
        raise damaged(path, printable(f"{where}{first['msg']}"[:300])) from None
