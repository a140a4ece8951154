"""A comparison in a few sentences, and as Markdown short enough for a pull request."""

from collections import Counter

import pandas as pd

from pqcycles.analysis.rows import each_row
from pqcycles.exchange.compare.regression import REGRESSED, UNCLEAR, WITHIN, Check
from pqcycles.exchange.compare.report.tables import across_table, change_table
from pqcycles.exchange.compare.result import Compared
from pqcycles.report.document import Table
from pqcycles.report.frames import where
from pqcycles.report.markup import markdown, markdown_text
from pqcycles.util.numbers import listed, plural

_MOST_ROWS = 40  # of a table; GitHub takes 65,536 characters in a comment
_MOST_NOTICES = 12


def check_tally(result: Compared, check: Check) -> str:
    counts = Counter(result.tables["ratios"]["check"])
    parts = [
        f"{counts[outcome]:,} {words}"
        for outcome, words in (
            (REGRESSED, "rose by more"),
            (UNCLEAR, "could not be told from it"),
            (WITHIN, "stayed within it"),
        )
        if counts[outcome]
    ]
    costs = plural(counts.total(), "cost")
    return f"with a limit of {check.limit * 100:g}%: of {costs}, {listed(parts)}."


def headline(result: Compared) -> str:
    ratios = result.tables["ratios"]
    if result.summary or not result.check:
        return result.summary or f"{plural(len(ratios), 'cost')} compared."
    text = f"{'Failed' if result.failed else 'Passed'}, {check_tally(result, result.check)}"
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
    title = f"### {markdown_text(' against '.join(sides))}\n" * all(sides)
    first = [title, f"**{markdown_text(headline(result))}**\n"]
    parts = [
        *(first[::-1] if result.summary else first),  # scripts read a diff's first word
        "".join(f"- {n['level'].capitalize()}: {markdown_text(n['text'])}\n" for n in notices),
        *map(markdown, [*change_tables(result), *result.details]),
    ]
    if not across.empty:
        opening = f"<details><summary>Over all schemes.{more}</summary>\n"
        parts += [opening, markdown(across_table(across)), "</details>\n"]
    # A name such as @someone would notify that GitHub user.
    return "\n".join(filter(None, parts)).replace("@", "@&#8203;")
