"""A comparison in a few sentences, and as Markdown short enough for a pull request."""

from collections import Counter
from collections.abc import Sequence

from pqcycles.analysis.comparison import Row
from pqcycles.exchange.compare.regression import REGRESSED, UNCLEAR, WITHIN
from pqcycles.exchange.compare.report.tables import across_table, change_table
from pqcycles.exchange.compare.result import Compared
from pqcycles.report.document import Table
from pqcycles.report.markup import markdown, markdown_text
from pqcycles.util.numbers import listed, plural

_MOST_ROWS = 40  # of a table; GitHub takes 65,536 characters in a comment
_MOST_NOTICES = 12


def headline(result: Compared) -> str:
    if not result.check:
        return f"{plural(len(result.ratios), 'cost')} compared."
    counts = Counter(row["check"] for row in result.ratios)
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
        f"of {plural(len(result.ratios), 'cost')}, {listed(parts)}."
    )
    text += f" {plural(len(result.broken), 'build')} broke." * bool(result.broken)
    if bare := sum(not row["ci_low"] > 0 and row["check"] != UNCLEAR for row in result.ratios):
        text += f" With no interval, {bare:,} had to be judged by the ratio alone."
    return text


def _first(rows: Sequence[Row]) -> tuple[Sequence[Row], str]:
    more = f" These are the first {_MOST_ROWS} of {len(rows):,}." * (len(rows) > _MOST_ROWS)
    return rows[:_MOST_ROWS], more


def change_tables(result: Compared) -> list[Table]:
    """Of the costs that the check did not clear, or that clearly changed, largest first."""
    worst_first = sorted(result.ratios, key=lambda row: row["ratio"])
    if result.check:
        groups = {
            "Over the limit.": [row for row in worst_first if row["check"] == REGRESSED],
            "Unclear, as the interval holds the limit or noise left none.": [
                row for row in worst_first if row["check"] == UNCLEAR
            ],
        }
    else:
        groups = {"Clearly slower.": [row for row in worst_first if row["verdict"] == "slower"]}
    groups["Clearly faster."] = [row for row in worst_first[::-1] if row["verdict"] == "faster"]
    firsts = {caption: _first(rows) for caption, rows in groups.items() if rows}
    return [
        change_table(caption + more, rows, result.ratios)
        for caption, (rows, more) in firsts.items()
    ]


def pull_request(result: Compared) -> str:
    sides = [listed(row[key] for row in result.ratios) for key in ("other", "baseline")]
    notices = result.tables["notices"].to_dict("records")[:_MOST_NOTICES]
    across, more = _first(result.across)
    parts = [
        f"### {markdown_text(' against '.join(sides))}\n",
        f"**{markdown_text(headline(result))}**\n",
        "".join(f"- {n['level'].capitalize()}: {markdown_text(n['text'])}\n" for n in notices),
        *map(markdown, change_tables(result)),
        f"<details><summary>Over all schemes.{more}</summary>\n",
        markdown(across_table(across)),
        "</details>\n",
    ]
    # A name such as @someone would call that person into the pull request.
    return "\n".join(filter(None, parts)).replace("@", "@&#8203;")
