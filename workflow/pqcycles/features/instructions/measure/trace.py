"""What the plugin saw of one operation, over all its inputs. plugin.c describes the file."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Site(NamedTuple):
    executed: int
    code: bytes
    jumps: dict[int | None, int]  # how often to each offset; None is a return


class Node(NamedTuple):
    parent: int
    offset: int
    calls: int
    instructions: int  # without those of the functions that it calls


@dataclass
class Trace:
    inputs: list[int] = field(default_factory=list)  # the instructions of each
    sites: dict[int, Site] = field(default_factory=dict)  # by offset
    nodes: list[Node] = field(default_factory=list)
    effort: int = 0  # instructions that its process had executed by then, counted or not


def parse_traces(text: str) -> list[Trace]:
    traces = [Trace()]
    for kind, *words in map(str.split, text.splitlines()):
        trace = traces[-1]
        if kind == "input":
            trace.inputs.append(int(words[0]))
        elif kind == "site":
            pairs = (word.split(":") for word in words[3:])
            jumps = {None if target == "r" else int(target): int(n) for target, n in pairs}
            trace.sites[int(words[0])] = Site(int(words[1]), bytes.fromhex(words[2]), jumps)
        elif kind == "node":
            trace.nodes.append(Node(*map(int, words)))
        else:
            trace.effort = int(words[0])
            traces.append(Trace())
    return traces[:-1]
