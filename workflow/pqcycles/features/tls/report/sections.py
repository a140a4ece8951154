"""The paper's sections on real handshakes. Each answers one question."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.analysis.quality import estimated
from pqcycles.features.tls.cases import CASES, CLASSICAL, FULL, GROUPS, MODES, SIDES
from pqcycles.features.tls.report import tables
from pqcycles.features.tls.report.setting import (
    WINDOW_BYTES,
    WINDOW_SEGMENTS,
    Setting,
    settings,
)
from pqcycles.report.document import Block, Bullets, Figures, Section
from pqcycles.report.frames import by, first, where
from pqcycles.report.prose import prose_of
from pqcycles.report.table_builder import if_short
from pqcycles.report.view import View

_GROUPS = sorted(GROUPS, key=lambda name: name == CLASSICAL.group)
_WORDS = prose_of(
    __file__,
    signed=tables.signed,
    signed_whole=tables.signed_whole,
    CLASSICAL=CLASSICAL,
    FULL=FULL,
    SIDES=SIDES,
    WINDOW_BYTES=WINDOW_BYTES,
    WINDOW_SEGMENTS=WINDOW_SEGMENTS,
)


def tls_sections(view: View) -> Iterator[Section]:
    every = settings(view)
    for setting in every:
        place = f" on {view.where(setting.rows)}" if len(every) > 1 else ""
        for heading, blocks, answer in _parts(setting, is_first=setting is every[0]):
            answers = [answer] if answer and setting is every[0] else []
            yield Section(heading + place, blocks, "tls", answers)


def _parts(setting: Setting, *, is_first: bool) -> Iterator[tuple[str, list[Block], str]]:
    rows, extras, flights = setting.rows, setting.extras, setting.flights
    opening: list[Block] = [_WORDS.what_is_timed(rows)] if is_first else []
    opening += [_WORDS.classical(setting, _of(rows, CLASSICAL.label)), _WORDS.gaps(_gaps(setting))]
    yield "What each side pays", [*opening, Figures(f"tls{setting.suffix}")], ""
    if not (known := estimated(extras)).empty:
        divided = _leading(known).dropna(subset="signature_cost")
        findings = [_WORDS.extra(name, own) for name, own in by(known, "handshake")]
        blocks: list[Block] = [_WORDS.extras(extras), Bullets(findings), _WORDS.causes(divided)]
        answer = _WORDS.extra_answer([own for _, own in by(_leading(known), "handshake")][:3])
        yield (
            "Key exchange and signatures",
            [*blocks, if_short(tables.extra_table(setting))],
            answer,
        )
    if len(setting.libraries) > 1:
        findings = [_WORDS.ranking(setting, side) for side in SIDES]
        yield (
            "The cheapest library",
            [*findings, tables.library_table(setting)],
            _WORDS.cheapest(setting),
        )
    if not flights.empty:
        fits = flights["first_flight_bytes"] <= WINDOW_BYTES
        blocks = [_WORDS.window(flights[fits], flights[~fits]), tables.flight_table(setting)]
        yield "The server's first flight", blocks, _WORDS.window_answer(flights[~fits])
    sums = where(setting.sums, certificate=CLASSICAL.certificate, mode=FULL)
    if not sums.empty:
        yield "The sum of parts", [_WORDS.sums(sums), tables.sum_table(setting, sums)], ""
    if not (balance := setting.balance(rows)).empty:
        parts = estimated(setting.balance(sums, "sum_of_parts"))
        finding = _WORDS.who_pays(_leading(estimated(balance)), parts)
        yield "Who pays", [finding, tables.balance_table(setting, balance)], ""


def _of(rows: pd.DataFrame, handshake: str) -> pd.DataFrame:
    return estimated(where(rows, handshake=handshake))


def _leading(rows: pd.DataFrame) -> pd.DataFrame:
    """The handshakes of one group and mode: a post-quantum group and full ones, if the run has them."""
    for column, order in (("mode", MODES), ("group", _GROUPS)):
        best = next((name for name in order if name in set(rows[column])), None)
        rows = rows[rows[column] == best]
    return rows


def _gaps(setting: Setting) -> pd.DataFrame:
    """The handshakes that a library lacks."""
    same = {key: first(setting.rows, key) for key in ("machine", "compiler")}
    builds = where(setting.view.tables["builds"], status="unsupported", **same)
    return builds[builds["scheme"].isin(CASES) & builds["variant"].isin(setting.libraries)]
