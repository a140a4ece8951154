"""Finds the names of users and hosts, addresses and paths in text, and removes them."""

import getpass
import json
import os
import pwd
import re
import socket
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from pqcycles.exchange.artifact.addresses import ADDRESS, is_reserved
from pqcycles.exchange.artifact.stored_inputs import StoredInputs
from pqcycles.model.runfolder.records import BuildRecord, JobRecord
from pqcycles.util.places import ROOT, cache_folder

HIDDEN = "hidden"
_GENERIC_NAMES = ("root", "localhost")  # "root" is also common in lattice code
_SHORTEST_INSIDE_A_WORD = 6
_SYSTEM = "usr|bin|lib|lib64|etc|dev|proc|sys|opt/tc"  # the last is the compiler in an image
_BEFORE = ("file://", "-[ILB]", "-isystem", "-iquote", "-idirafter", "-include", "-imacros")
_START = r"""(?:^|(?<=[\s"'`=(\[,:;@\u2018\u201c])""" + "".join(f"|(?<={b})" for b in _BEFORE) + ")"
_REST = r"""[^\s"'`,:;()\[\]\u2019\u201d]*"""
_ANY_PATH = re.compile(
    rf"{_START}(?:~[\w.-]*/|[A-Z]:\\|/(?!(?:{_SYSTEM})/)[\w.][\w.+@-]*/){_REST}", re.MULTILINE
)
_HOME = re.compile(r"[/\\](?:home|users)\w*[/\\]+([\w.-]+)", re.IGNORECASE)


def own_names() -> list[str]:
    """Returns the names of this user and this host."""
    host = socket.gethostname()
    names = [host, host.partition(".")[0], Path.home().name]
    with suppress(KeyError, OSError):  # a user whom a container does not know
        names.append(getpass.getuser())
        account = pwd.getpwuid(os.getuid())
        names += [account.pw_name, account.pw_gecos.partition(",")[0]]
    return [name for name in names if name not in _GENERIC_NAMES]


def own_paths() -> list[Path]:
    return [Path.home(), Path.cwd(), cache_folder(), ROOT]


def users_in(text: str) -> list[str]:
    """Finds user names in home paths, since someone else may have made the measurement."""
    return _HOME.findall(text)


def _word(name: str) -> str:
    whole = rf"(?<![^\W_]){re.escape(name)}(?![^\W_])"
    return re.escape(name) if len(name) >= _SHORTEST_INSIDE_A_WORD else whole


class PathRedactor:
    """Removes `paths`, and every other absolute path outside the system's folders.

    Another path stays if `code` has it, where it may be something else, such as a division.
    """

    def __init__(self, paths: Iterable[Path], code: str = "", *, keeps_opt: bool = False) -> None:
        # These may hold spaces and quotes, at which any other path is taken to end.
        known = {str(path) for path in paths if path.is_absolute() and path.name}
        known |= {str(up) for path in known for up in Path(path).parents if _ends_early(up.name)}
        known -= {"/tmp", "/var/tmp"}  # one may work there, but they are nobody's
        whole = (
            (_START if path.count("/") < 2 else "") + rf"{re.escape(path)}(?![\w-]){_REST}"
            for path in sorted(known, key=len, reverse=True)
            if not re.match(rf"/({_SYSTEM})(/|$)", path)
        )
        self._known_paths = re.compile("|".join(whole) or "(?!)", re.MULTILINE)
        self._code, self._keeps_opt = code, keeps_opt

    def redact(self, text: str) -> str:
        if "/" not in text and "\\" not in text:
            return text
        return _ANY_PATH.sub(self._without_path, self._known_paths.sub(f"/{HIDDEN}", text))

    def _without_path(self, found: re.Match[str]) -> str:
        path = found[0]
        stays = (self._keeps_opt and path.startswith("/opt/")) or path in self._code
        return path if stays and not _HOME.search(path) else f"/{HIDDEN}"

    def found_in(self, content: bytes) -> str | None:
        """Searches content that cannot be rewritten. Unknown paths may be examples, and pass."""
        found = self._known_paths.search(content.decode(errors="replace"))
        return found[0] if found else None


def _ends_early(name: str) -> bool:
    return not re.fullmatch(_REST, name)


class Redactor(PathRedactor):
    """`names` maps each name to its replacement.

    A name that `vocabulary` or a record's format uses is left alone, since a host may well be
    called falcon, or cycles.
    """

    def __init__(self, names: Mapping[str, str], paths: Iterable[Path], vocabulary: str) -> None:
        super().__init__(paths)
        formats = (
            json.dumps(own.model_json_schema()) for own in (StoredInputs, BuildRecord, JobRecord)
        )
        public = "\n".join([vocabulary, *formats, HIDDEN, *names.values()])
        self._public_addresses = {found[0] for found in ADDRESS.finditer(vocabulary)}
        given = {name.strip(): alias for name, alias in names.items() if name.strip()}
        self.left = [name for name in given if re.search(_word(name), public, re.IGNORECASE)]
        self._aliases = {n.lower(): alias for n, alias in given.items() if n not in self.left}
        words = "|".join(map(_word, sorted(self._aliases, key=len, reverse=True)))
        self._names = re.compile(words or "(?!)", re.IGNORECASE)

    def redact(self, text: str) -> str:
        text = ADDRESS.sub(self._without_address, super().redact(text))
        return self._names.sub(lambda found: self._aliases.get(found[0].lower(), HIDDEN), text)

    def _without_address(self, found: re.Match[str]) -> str:
        """One of the run's machines keeps its alias, and loses its domain."""
        if found[0] in self._public_addresses or is_reserved(found[0]):
            return found[0]
        domain = (found["domain"] or "").lower()
        return self._aliases.get(domain) or self._aliases.get(domain.partition(".")[0], HIDDEN)

    def found_in(self, content: bytes) -> str | None:
        name = self._names.search(content.decode(errors="replace"))
        return super().found_in(content) or (name[0] if name else None)
