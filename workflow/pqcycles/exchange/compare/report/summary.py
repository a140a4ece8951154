"""A comparison in a few sentences, and as Markdown short enough for a pull request."""

from pqcycles.analysis.rows import each_row
from pqcycles.exchange.compare.regression import REGRESSED, UNCLEAR, WITHIN
from pqcycles.exchange.compare.report.tables import across_table, change_table
from pqcycles.exchange.compare.result import Compared
from pqcycles.report.document import Table
from pqcycles.report.frames import where
from pqcycles.report.markup import markdown, markdown_text
from pqcycles.report.prose import prose_of
from pqcycles.util.numbers import listed

_MOST_ROWS = 40  # of a table; GitHub takes 65,536 characters in a comment
_MOST_NOTICES = 12
_WORDS = prose_of(
    __file__, REGRESSED=REGRESSED, UNCLEAR=UNCLEAR, WITHIN=WITHIN, MOST_ROWS=_MOST_ROWS
)


def tally(result: Compared) -> str:
    """Such as `3 costs, 1 rose by more and 2 stayed within it`."""
    return _WORDS.costs(result.tables["ratios"], result.check)


def headline(result: Compared) -> str:
    return result.summary or _WORDS.headline(result, result.tables["ratios"])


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
    return [
        change_table(_WORDS.excerpt(caption, rows), rows.head(_MOST_ROWS), ratios)
        for caption, rows in groups.items()
        if not rows.empty
    ]


def pull_request(result: Compared) -> str:
    sides = [listed(result.tables["ratios"][key]) for key in ("other", "baseline")]
    notices = each_row(result.tables["notices"].head(_MOST_NOTICES))
    title = f"### {markdown_text(' against '.join(sides))}\n" if all(sides) else ""
    first = [title, f"**{markdown_text(headline(result))}**\n"]
    parts = [
        *(first[::-1] if result.summary else first),  # scripts read a diff's first word
        "".join(f"- {n['level'].capitalize()}: {markdown_text(n['text'])}\n" for n in notices),
        *map(markdown, [*change_tables(result), *result.details]),
    ]
    if not (across := result.tables["comparison"]).empty:
        opening = f"<details><summary>{_WORDS.excerpt('Over all schemes.', across)}</summary>\n"
        parts += [opening, markdown(across_table(across.head(_MOST_ROWS))), "</details>\n"]
    # A name such as @someone would notify that GitHub user.
    return "\n".join(filter(None, parts)).replace("@", "@&#8203;")
