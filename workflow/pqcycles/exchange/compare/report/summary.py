"""A comparison in a few sentences, and as Markdown short enough for a pull request."""

from collections import Counter

import pandas as pd

from pqcycles.analysis.rows import each_row
from pqcycles.exchange.compare.regression import REGRESSED, UNCLEAR, WITHIN
from pqcycles.exchange.compare.report.tables import across_table, change_table
from pqcycles.exchange.compare.result import Compared
from pqcycles.report.document import Table
from pqcycles.report.frames import where
from pqcycles.report.markup import markdown, markdown_text
from pqcycles.util.numbers import listed, plural

_MOST_ROWS = 40  # of a table; GitHub takes 65,536 characters in a comment
_MOST_NOTICES = 12


def headline(result: Compared) -> str:
    ratios = result.tables["ratios"]
    if not result.check:
        return f"{plural(len(ratios), 'cost')} compared."
    counts = Counter(ratios["check"])
    parts = [
        f"{counts[outcome]:,} {words}"
        for outcome, words in (
            (REGRESSED, "rose by more"),
            (UNCLEAR, "could not be told from it"),
            (WITHIN, "stayed within it"),
        )
        if counts[outcome]
    ]
    text = (
        f"{'Failed' if result.failed else 'Passed'}, with a limit of {result.check.limit * 100:g}%: "
        f"of {plural(len(ratios), 'cost')}, {listed(parts)}."
    )
    text += f" {plural(len(result.broken), 'build')} broke." * bool(result.broken)
    if bare := int((~(ratios["ci_low"] > 0) & (ratios["check"] != UNCLEAR)).sum()):
        text += f" With no interval, {bare:,} had to be judged by the ratio alone."
    return text


def _first_rows(rows: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    more = f" These are the first {_MOST_ROWS} of {len(rows):,}." * (len(rows) > _MOST_ROWS)
    return rows.head(_MOST_ROWS), more


def change_tables(result: Compared) -> list[Table]:
    """The costs that did not pass the check, or that clearly changed, largest change first."""
    ratios = result.tables["ratios"].sort_values("ratio", kind="stable")
    if result.check:
        unclear = "Unclear, because the interval contains the limit or noise left no interval."
        groups = {"Over the limit.": where(ratios, check=REGRESSED)}
        groups[unclear] = where(ratios, check=UNCLEAR)
    else:
        groups = {"Clearly slower.": where(ratios, verdict="slower")}
    groups["Clearly faster."] = where(ratios[::-1], verdict="faster")
    shown = {caption: _first_rows(rows) for caption, rows in groups.items() if not rows.empty}
    return [change_table(caption + more, rows, ratios) for caption, (rows, more) in shown.items()]


def pull_request(result: Compared) -> str:
    sides = [listed(result.tables["ratios"][key]) for key in ("other", "baseline")]
    notices = each_row(result.tables["notices"].head(_MOST_NOTICES))
    across, more = _first_rows(result.tables["comparison"])
    parts = [
        f"### {markdown_text(' against '.join(sides))}\n",
        f"**{markdown_text(headline(result))}**\n",
        "".join(f"- {n['level'].capitalize()}: {markdown_text(n['text'])}\n" for n in notices),
        *map(markdown, change_tables(result)),
        f"<details><summary>Over all schemes.{more}</summary>\n",
        markdown(across_table(across)),
        "</details>\n",
    ]
    # A name such as @someone would notify that GitHub user.
    return "\n".join(filter(None, parts)).replace("@", "@&#8203;")
