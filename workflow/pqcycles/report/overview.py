"""What the terminal says of a run besides its tables. It can be read without analysing the run again."""

from pqcycles.util.record import Record
from pqcycles.wording.notices import Worded

OVERVIEW = "tables/overview.json"


class Overview(Record):
    answer: list[str] = []
    notices: list[Worded]
