"""Passes progress from steps on any node to the terminal, through files under logs/."""

import json
import os
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

Kind = Literal["progress", "warning", "error", "spent"]


@dataclass(frozen=True)
class Event:
    time: float
    kind: Kind
    text: str
    number: float = 0  # an error's exit status, or the seconds spent


class Reporter:
    """Writes one process's events to its own file, because appends can interleave over NFS."""

    def __init__(self, folder: Path | None) -> None:
        name = f"{socket.gethostname()}-{os.getpid()}.jsonl"
        self._path = folder / name if folder else None

    def say(self, kind: Kind, text: str, number: float = 0) -> None:
        with suppress(OSError):  # a full disk must not hide the error that it caused
            if kind != "spent":
                print(text, file=sys.stderr, flush=True)
            if self._path:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                with self._path.open("a") as file:
                    file.write(json.dumps(asdict(Event(time.time(), kind, text, number))) + "\n")

    @contextmanager
    def spending(self, activity: str) -> Iterator[None]:
        started = time.monotonic()
        yield
        self.say("spent", activity, time.monotonic() - started)


class Listener:
    """Reads the events that have arrived since the last call."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._read: dict[Path, int] = {}

    def news(self) -> list[Event]:
        events = []
        for path in self._folder.glob("*.jsonl"):
            done = self._read.get(path, 0)
            if path.stat().st_size > done:
                fresh = path.read_bytes()[done:].rpartition(b"\n")
                self._read[path] = done + len(fresh[0]) + len(fresh[1])
                for line in fresh[0].splitlines():
                    with suppress(ValueError):
                        events.append(Event(**json.loads(line)))
        return sorted(events, key=lambda event: event.time)
