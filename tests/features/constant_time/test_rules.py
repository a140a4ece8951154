"""How traces are compared, where public bytes are found, and what a declaration covers."""

import hashlib
import random

import pytest

from pqcycles.features.constant_time.measure.confirm import difference
from pqcycles.features.constant_time.measure.declared import Declared
from pqcycles.features.constant_time.measure.driver import Output
from pqcycles.features.constant_time.measure.inputs import find_public_bytes
from pqcycles.features.constant_time.measure.symbols import Frame
from pqcycles.model.public import Public


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ((1, 2), (1, 2, 3), "same"),  # a declared loop ran once more
        ((1, 2, 3), (1, 2, 4), "differs"),
        ((1, 2), (5, 2, 3), "differs"),
        ((0, 1, 0, 1, 2), (0, 1, 2, 3), "shifted"),  # a public counter, in loops that end early
    ],
)
def test_only_like_is_compared_with_like(one, other, expected):
    assert difference(one, other) == difference(other, one) == expected


def test_only_the_copies_of_public_values_in_a_secret_key_are_public():
    draw, keys = random.Random(1), []
    for _ in range(3):
        public = draw.randbytes(100)
        secret = (
            draw.randbytes(10)
            + public[-32:]
            + draw.randbytes(5)
            + hashlib.sha3_256(public).digest()
        )
        keys.append(Output(0, 0, 0, public, secret + draw.randbytes(32), b"", b"", b""))
    assert [(part.start, part.end) for part in find_public_bytes(keys)] == [(10, 42), (47, 79)]


def test_a_declaration_covers_one_line_of_one_function_in_one_operation(tmp_path):
    (tmp_path / "a.c").write_text("  if (P_f( x )) { // why\nif (y)\n")
    public = Public(
        function="g", called_from="h", operations=["sign"], lines=["if (f(x))"], reason="r"
    )
    declared = Declared([public], tmp_path, "P_")
    line, other, caller = Frame("g", "src/a.c", 1), Frame("g", "src/a.c", 2), Frame("h", "", None)
    assert declared.excuses("sign", "branch", [line, caller], 0)
    assert not declared.excuses("keygen", "branch", [line, caller], 0)
    assert not declared.excuses("sign", "branch", [other, caller], 0)
    assert not declared.excuses("sign", "branch", [line], 0)
    assert not declared.excuses("sign", "branch", [Frame("f", "src/a.c", 1), line, caller], 0)
    assert declared.excuses("sign", "division", [line, caller], 0)
    narrow = Declared([public.model_copy(update={"kinds": ["branch"]})], tmp_path, "P_")
    assert narrow.excuses("sign", "branch", [line, caller], 0)
    assert not narrow.excuses("sign", "division", [line, caller], 0)


@pytest.mark.parametrize(
    ("public", "message"),
    [
        ({"function": "f", "operations": "keygen"}, "reason"),
        ({"function": "f", "reason": "r"}, "give the `operations`"),
        ({"function": "f", "operations": "sign", "reason": "r"}, "operation"),
        ({"secret_key_bytes": [32, 0], "reason": "r"}, "a higher end"),
    ],
)
def test_a_wrong_declaration_is_refused(project, public, message):
    project.add_toy("Toy", public=[public])
    project.study(constant_time=True)
    printed = project.run(status=2)
    assert "toy.yaml" in printed and message in printed
