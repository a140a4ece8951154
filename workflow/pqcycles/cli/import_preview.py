"""Shows what `pqcycles import` read."""

from pqcycles.cli.terminal import console, new_table, say
from pqcycles.importing.collect import Collected
from pqcycles.importing.entries import Entry
from pqcycles.util.grouping import grouped
from pqcycles.util.numbers import listed, plural

_MOST_ROWS = 20


def show_what_was_read(collected: Collected) -> None:
    table = new_table("What was read", "scheme", "variant", "statistic", "unit", "operations")
    builds = grouped(collected.entries, lambda e: (e.scheme, e.variant, _statistic(e), e.unit))
    for names, entries in list(builds.items())[:_MOST_ROWS]:
        table.add_row(*names, listed(map(_example, entries), 4))
    if len(builds) > _MOST_ROWS:
        table.caption = f"and {len(builds) - _MOST_ROWS:,} more"
    console().print(table)
    for name, rows in collected.files:
        counts = f"{plural(rows.used, 'line')} used, {len(rows.left_out):,} left out"
        say(f"{name}: {plural(len(rows.entries), 'result')} ({rows.tool}); {counts}")


def _statistic(entry: Entry) -> str:
    return next((name for name in ("median", "mean") if name in entry.values), entry.subject)


def _example(entry: Entry) -> str:
    """With its cost, by which a wrong unit or column is easiest to see."""
    cost = entry.values.get(_statistic(entry))
    return f"{entry.operation} {cost:,.0f}" if cost else entry.operation
