"""Finds a function's loops in the jumps that it really took."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from pqcycles.features.instructions.measure.trace import Site

_Edge = tuple[int, int]


@dataclass(frozen=True)
class Loop:
    own: frozenset[int]  # the offsets of its instructions, less those of loops inside it
    controls: list[int]  # the branches that close it or leave it, the most used first


def find_loops(sites: Mapping[int, Site]) -> list[Loop]:
    """`sites` are those of one function."""
    edges = [(at, to) for at, site in sites.items() for to in _successors(at, site) if to in sites]
    return list(_loops(_cycles(edges), edges, edges, sites))


def _successors(offset: int, site: Site) -> list[int]:
    falls_through = site.executed > sum(site.jumps.values())
    jumps = [target for target in site.jumps if target is not None]
    return [*jumps, offset + len(site.code)] if falls_through else jumps


def _cycles(edges: list[_Edge]) -> list[frozenset[int]]:
    if not edges:
        return []
    offsets, ends = np.unique(np.array(edges).ravel(), return_inverse=True)
    graph = coo_array((np.ones(len(edges)), (ends[::2], ends[1::2])), (len(offsets),) * 2)
    _, labels = connected_components(graph.tocsr(), connection="strong")
    cyclic = np.flatnonzero(np.bincount(labels) > 1)
    return [frozenset(offsets[labels == label].tolist()) for label in cyclic]


def _loops(
    bodies: list[frozenset[int]], edges: list[_Edge], every: list[_Edge], sites: Mapping[int, Site]
) -> Iterator[Loop]:
    """The cycles that are left once a loop's ways back to its head are cut are its inner loops."""
    for body in sorted(bodies, key=min):
        heads = {to for at, to in every if to in body and at not in body} or {min(body)}
        inside = [(at, to) for at, to in edges if at in body and to in body and to not in heads]
        inner = _cycles(inside)
        own = body.difference(*inner)
        controls = {at for at, to in every if at in own and (to not in body or to in heads)}
        branches = (at for at in controls if sites[at].jumps)
        yield Loop(own, sorted(branches, key=lambda at: (-sites[at].executed, -at)))
        yield from _loops(inner, inside, every, sites)
