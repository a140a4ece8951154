"""The base class of every record that is stored as JSON."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from pqcycles.util.errors import BadInput
from pqcycles.util.files import write_if_changed


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    def save(self, path: Path) -> None:
        write_if_changed(path, (self.model_dump_json(indent=1) + "\n").encode())

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError as error:
            first = error.errors()[0]
            where = "".join(f"{part}: " for part in first["loc"])
            raise BadInput(
                f"{path}: this record is damaged ({where}{first['msg']}). "
                "Restore it from a copy of the run."
            ) from None
