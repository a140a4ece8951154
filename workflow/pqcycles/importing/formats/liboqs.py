"""liboqs' speed_kem and speed_sig."""

import re
from dataclasses import replace

from pqcycles.importing.entries import Entry, Format, Found, Unreadable, numbered_lines
from pqcycles.importing.vocabulary import compiler_name

_SIZES = ("public key", "secret key", "ciphertext", "signature")
_CELLS = 7
_COUNT = re.compile(r"\d{1,20}")


def _counter(platform: str) -> str:
    """liboqs prints `CPU cycles` for x86's time-stamp counter too."""
    if re.match(r"(?i)x86|amd64|i\d86|windows", platform):
        return "ticks"
    return "cycles" if re.match(r"(?i)arm|aarch", platform) else ""


def _provider(of_sha3: str) -> str:
    """Unless it uses OpenSSL, liboqs names its own code by its instructions, such as C or AVX2."""
    return of_sha3 if of_sha3 == "OpenSSL" else f"liboqs' SHA-3 ({of_sha3})"


def _read(text: str, found: Found) -> None:
    build, platform = Entry("summary", "", {}), ""
    for place, line in numbered_lines(text):
        key, _, value = (part.strip() for part in line.partition(":"))
        cells = [cell.strip() for cell in line.split("|")]
        if key == "Target platform":
            platform = value
        elif key == "Compiler":
            build = replace(build, compiler=compiler_name(value))
        elif key == "SHA-3":
            build = replace(build, symmetric=_provider(value[:100]))
        elif key == "Compile options":
            build = replace(build, flags=value.strip("[]").replace(";", " "))
        elif key == "public key bytes":
            sizes = {
                f"{name.replace(' ', '_')}_bytes": float(size[1])
                for name in _SIZES
                if (size := re.search(rf"(?:^|, ){name} bytes: (\d{{1,12}})", line))
            }
            found.add(replace(build, subject="sizes", place=place, values=sizes))
        elif len(cells) == 1 or cells[0].startswith("-"):
            continue
        elif len(cells) != _CELLS:
            if cells[1] and not _COUNT.fullmatch(cells[1]):
                continue  # other text, such as a shell's pipe
            raise Unreadable("this row of liboqs' table is cut short. Remove it.", place)
        elif cells[0] == "Operation":
            build = replace(build, unit="ns" if "(ns)" in cells[5] else _counter(platform))
        elif not any(cells[1:]):
            build = replace(build, scheme=cells[0])
        elif _COUNT.fullmatch(cells[1]) and _COUNT.fullmatch(cells[5]):
            values = {"samples": float(cells[1]), "mean": float(cells[5])}
            found.add(replace(build, place=place, operation=cells[0], values=values))
        else:
            raise Unreadable("liboqs prints whole numbers here. Import its output unedited.", place)


LIBOQS = Format(
    "liboqs",
    "the mean of calls timed one by one, with the cost of reading the clock left in. On x86 its "
    "\u2018CPU cycles\u2019 are ticks of the time-stamp counter",
    r"Operation\s+\|\s+Iterations\s+\|",
    _read,
    unit="ticks",
)
