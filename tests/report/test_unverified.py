"""The mark for builds that were held to no outside answer."""

from pqcycles.report.document import Column, Table
from pqcycles.report.unverified import Unverified
from pqcycles.wording.labels import Name, label

SPACE = "\N{NO-BREAK SPACE}"
BUILDS = [
    {"scheme": scheme, "variant": variant, "outside_answer": held}
    for scheme, variant, held in [
        ("A", "ref", "false"),
        ("A-1", "ref", "true"),
        ("B", "ref", "true"),
        ("B", "avx2", "false"),
        ("Imported", "ref", ""),
    ]
]


def test_a_table_marks_schemes_down_or_across_and_names_the_variants():
    names = [
        Name("Ours *", "A"),
        label("A-1"),
        label("B").followed_by(" (broken)"),
        label("Imported"),
    ]
    down = Unverified(BUILDS).table(Table("t", "Costs.", [Column("scheme")], [[n] for n in names]))
    assert [row[0].endswith("§") for row in down.rows] == [True, False, True, False]
    assert down.caption.endswith("held to no known answer or checksum (B: only avx2).")
    across = Unverified(BUILDS).table(Table("t", "", [Column("cost", group=label("A"))], [["1"]]))
    assert across.columns[0].group == f"A{SPACE}§"


def test_there_is_no_note_without_a_mark():
    table = Table("t", "Costs.", [Column("scheme")], [[label("A-1")], [label("Imported")]])
    assert Unverified(BUILDS).table(table) == table
