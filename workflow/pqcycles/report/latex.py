"""Tables and figures as LaTeX floats, for a paper of any class. Users' text is escaped."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from pqcycles.report.document import Bold, Column, Table, column_groups, filled_in, one_line
from pqcycles.wording.labels import Name

Citations = Mapping[str, str]  # the BibTeX keys to cite after a name

_MOST_LINES = 42  # of a float
_MOST_WAITING_FLOATS = 8  # LaTeX can hold only so many
_MOST_CHARACTERS = {"column": 55, "page": 95}
_LONGEST_LINE_OF_A_CELL = 36
_CHARACTERS_IN_A_WRAPPED_LINE = 26
_LONGEST_WORD = 24
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
_MATH = {
    "\N{MULTIPLICATION SIGN}": r"\times",
    "\N{PLUS-MINUS SIGN}": r"\pm",
    "\N{MINUS SIGN}": "-",
    "\N{ALMOST EQUAL TO}": r"\approx",
    "\N{LESS-THAN OR EQUAL TO}": r"\leq",
    "\N{GREATER-THAN OR EQUAL TO}": r"\geq",
    "\N{NOT EQUAL TO}": r"\neq",
    "\N{INFINITY}": r"\infty",
    "\N{RIGHTWARDS ARROW}": r"\rightarrow",
    "\N{LEFTWARDS ARROW}": r"\leftarrow",
    "\N{MICRO SIGN}": r"\mu",
} | {
    unicodedata.lookup(
        f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name.replace('mbda', 'mda')}"
    ): f"\\{name}"
    for name in _GREEK.split()
}
_ESCAPED = (
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: rf"\ensuremath{{{command}}}" for character, command in _MATH.items()}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "\N{EN DASH}": "--",
        "\N{LEFT SINGLE QUOTATION MARK}": "`",
        "\N{RIGHT SINGLE QUOTATION MARK}": "'",
        "\N{SECTION SIGN}": r"\S{}",
        "\N{DAGGER}": r"\dag{}",
        "\N{DOUBLE DAGGER}": r"\ddag{}",
        "\N{NO-BREAK SPACE}": "~",
    }
)
# What pdfLaTeX can set without a package, besides a letter with one of these accents.
_PLAIN = (
    "\xdf\xe6\xc6\xf8\xd8\u0153\u0152\u0142\u0141\u0131"
    "\xa7\xa9\xae\xb0\xb2\xb3\xb7\xb9\u2014\u201c\u201d\u2026\u2122"
)
_ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327"


def _character(found: re.Match[str]) -> str:
    if (character := found[0]) in _ESCAPED:
        return _ESCAPED[character]
    parts = unicodedata.normalize("NFD", character)
    accented = character < "\u0180" and parts[0].isascii() and parts[1:] in _ACCENTS
    return character if accented or character in _PLAIN else f"(U+{ord(character):04X})"


@lru_cache(maxsize=4096)
def latex_text(text: str) -> str:
    plain = unicodedata.normalize("NFC", one_line(text))
    escaped = re.sub(r"[^A-Za-z0-9 .,]", _character, plain.replace("--", "-\0-"))
    return escaped.replace("\0", "{}")  # two hyphens of a flag are not a dash


@lru_cache(maxsize=4096)
def latex_number(text: str) -> str:
    """Valid both in text and in a formula."""
    if text.endswith("inf"):
        return rf"\ensuremath{{{text.removesuffix('inf')}\infty}}"
    digits, _, power = text.replace(",", "{,}").partition("e")
    if power:
        return rf"\ensuremath{{{digits}\times10^{{{power}}}}}"
    return digits.replace("-", r"\ensuremath{-}")


@lru_cache(maxsize=4096)
def _cell(text: str) -> str:
    if re.fullmatch(r"-?\d[\d.]*(e-\d+)?", text):
        return latex_number(text)
    if len(text) <= _LONGEST_LINE_OF_A_CELL:
        return latex_text(text)
    # A hash or a path may break anywhere.
    pieces = re.sub(
        rf"(\S{{{_LONGEST_WORD // 2}}})(?=\S{{{_LONGEST_WORD // 2}}})", "\\1\u200b", text
    )
    return latex_text(pieces).replace("(U+200B)", r"\allowbreak{}")


def _cited(text: str, citations: Citations) -> str:
    keys = citations.get(text.original) if isinstance(text, Name) else None
    return rf"~\cite{{{keys}}}" if keys else ""


def _row(cells: Iterable[str], citations: Citations) -> str:
    row = " & ".join(
        rf"\textbf{{{_cell(c)}}}" if isinstance(c, Bold) else _cell(c) + _cited(c, citations)
        for c in cells
    )
    # The end of the row above would take a bracket or a star for its argument.
    return rf"{{}}{row} \\" if row.startswith(("[", "*")) else rf"{row} \\"


def _head(columns: Sequence[Column], citations: Citations) -> list[str]:
    cells, rules, first = [], [], 1
    for group, span in column_groups(columns):
        cells.append(
            rf"\multicolumn{{{span}}}{{c}}{{{latex_text(group)}{_cited(group, citations)}}}"
        )
        if group:
            rules.append(rf"\cmidrule(lr){{{first}-{first + span - 1}}}")
        first += span
    upper = [" & ".join(cells) + r" \\", " ".join(rules)] if cells else []
    return [
        r"\toprule",
        *upper,
        _row((column.heading for column in columns), citations),
        r"\midrule",
    ]


def _characters(longest: int) -> int:
    return 2 + (_CHARACTERS_IN_A_WRAPPED_LINE if longest > _LONGEST_LINE_OF_A_CELL else longest)


def _across(table: Table, longest: Sequence[int]) -> list[list[int]]:
    """Sets of columns that fit a page. Each starts with the columns that name a row, if any."""
    names = [at for at, column in enumerate(table.columns) if column.names_row]
    if not names:
        return [list(range(len(table.columns)))]
    parts = [names.copy()]
    for at in range(len(table.columns)):
        if at not in names:
            wide = sum(_characters(longest[n]) for n in (*parts[-1], at)) > _MOST_CHARACTERS["page"]
            if wide and len(parts[-1]) > len(names) + 1:
                parts.append(names.copy())
            parts[-1].append(at)
    return parts


def _down(table: Table, wanted: Sequence[int], wraps: Sequence[bool]) -> Iterator[list[list[str]]]:
    """Sets of rows that fit a page. The first row of each repeats the names left out."""
    page: list[list[str]] = []
    used = 0
    for row, whole in zip(table.rows, filled_in(table), strict=True):
        wrapping = (len(row[at]) for at in wanted if wraps[at])
        lines = 1 + max(wrapping, default=0) // (_CHARACTERS_IN_A_WRAPPED_LINE - 4)
        if page and used + lines > _MOST_LINES:
            yield page
            page, used = [], 0
        page.append([(row if page else whole)[at] for at in wanted])
        used += lines
    yield page


def _label(kind: str, name: str) -> str:
    return rf"\label{{{kind}:{re.sub(r'[^A-Za-z0-9.-]', '-', name)}}}"


def _shrunk(content: Iterable[str]) -> list[str]:
    """Scales `content` down to the line's width, if it is wider and graphicx is loaded."""
    lines = list(content)
    return [
        r"\sbox0{" + "\n".join(lines) + "}%",
        r"\ifdim\wd0>\linewidth\ifdefined\resizebox"
        r"\sbox2{\usebox0}\sbox0{\resizebox{\linewidth}{!}{\usebox2}}\fi\fi\usebox0",
    ]


def latex(table: Table, citations: Citations | None = None) -> str:
    """As many floats as it takes, under one number. A longtable would fail in two columns."""
    citations = citations or {}
    headings = [column.heading for column in table.columns]
    longest = [max(map(len, cells)) for cells in zip(headings, *table.rows, strict=True)]
    wraps = [
        not column.numeric and length > _LONGEST_LINE_OF_A_CELL
        for column, length in zip(table.columns, longest, strict=True)
    ]
    floats = [(own, rows) for own in _across(table, longest) for rows in _down(table, own, wraps)]
    lines = [r"% Needs \usepackage{booktabs,graphicx}"]
    for number, (own, rows) in enumerate(floats):
        wide = sum(_characters(longest[at]) for at in own) > _MOST_CHARACTERS["column"]
        environment = "table*" if wide else "table"
        shape = "".join(
            "p{14em}" if wraps[at] else "r" if table.columns[at].numeric else "l" for at in own
        )
        head = _head([table.columns[at] for at in own], citations)
        if number % _MOST_WAITING_FLOATS == _MOST_WAITING_FLOATS - 1:
            lines.append(r"\clearpage")
        lines += [
            rf"\begin{{{environment}}}",
            r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
            r"\addtocounter{table}{-1}\caption[]{Continued.}"
            if number
            else rf"\caption{{{latex_text(table.caption)}}}{_label('tab', table.name)}",
            *_shrunk(
                [
                    rf"\begin{{tabular}}{{{shape}}}",
                    *(*head, *(_row(row, citations) for row in rows), r"\bottomrule"),
                    r"\end{tabular}",
                ]
            ),
            rf"\end{{{environment}}}",
        ]
    return "\n".join(lines) + "\n"


def latex_figure(name: str, caption: str, suffix: str, *, wide: bool) -> str:
    environment = "figure*" if wide else "figure"
    lines = [
        r"% Needs \usepackage{graphicx} and \graphicspath{{THE RUN/figures/}}",
        rf"\begin{{{environment}}}",
        r"\centering",
        *_shrunk([rf"\includegraphics{{{name}.{suffix}}}"]),
        rf"\caption{{{latex_text(caption)}}}{_label('fig', name)}",
        rf"\end{{{environment}}}",
    ]
    return "\n".join(lines) + "\n"
