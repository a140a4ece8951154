"""Jinja finds a mistake only when its line is rendered, so every template is checked here."""

import ast
import re
from importlib import import_module

import pytest
from jinja2 import meta, nodes

from pqcycles.report.prose import SAY
from pqcycles.util.places import PACKAGE
from pqcycles.wording.labels import Label, labelled
from pqcycles.wording.notices import Notice
from pqcycles.wording.templates import Templates, environment

FILES = sorted(PACKAGE.rglob("*.j2"))


def templates_of(file):
    name = ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts)
    module = import_module(name.removesuffix(".__init__"))
    return next(v for v in vars(module).values() if isinstance(v, Templates) and v.file == file)


def macros(tree):
    return {macro.name for macro in tree.find_all(nodes.Macro)}


@pytest.mark.parametrize("file", FILES, ids=lambda file: str(file.relative_to(PACKAGE)))
def test_a_template_uses_only_what_exists_and_each_macro_is_used(file):
    tree, jinja = environment().parse(source := file.read_text()), environment()
    assigned = {own.target.name for own in tree.body if isinstance(own, nodes.Assign)}
    known = {*templates_of(file).helpers, *macros(tree), *assigned, *jinja.globals}
    within = {name.name for name in tree.find_all(nodes.Name) if name.ctx == "store"}
    assert meta.find_undeclared_variables(tree) - known - within == set()
    assert {own.name for own in tree.find_all(nodes.Filter)} <= set(jinja.filters)
    assert set(re.findall(r"\bsay\.(\w+)", source)) <= macros(jinja.parse(SAY.file.read_text()))
    scope = PACKAGE if file == SAY.file else file.parent
    users = " ".join(path.read_text() for path in scope.rglob("*.[pj][y2]"))
    assert [name for name in macros(tree) if len(re.findall(rf"\b{name}\b", users)) < 2] == []


def is_truth_value(node):
    called = getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""
    name = called or getattr(node, "id", "") or getattr(node, "attr", "")
    is_test = isinstance(node, ast.Compare | ast.BoolOp) or isinstance(
        getattr(node, "op", 0), ast.Not
    )
    return is_test or name in ("bool", "any", "all") or name.startswith(("is_", "has_", "any_"))


def test_no_text_or_list_is_multiplied_by_a_truth_value():
    found = [
        f"{file.relative_to(PACKAGE)}:{node.lineno}"
        for file in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
        if isinstance(node.left, ast.JoinedStr | ast.List | ast.Constant)
        and not isinstance(getattr(node.left, "value", ""), int | float)
        and is_truth_value(node.right)
    ]
    assert found == []


def test_a_notice_is_labelled_where_it_is_shown_and_its_facts_stay_text(tmp_path):
    (tmp_path / "own.j2").write_text(
        """{% macro slow(variant, why) %}
          A new, small build of
          {{ variant|name }} is slow.
          {{ FACTS }} {{ why }}
          {{ AGAIN }} Run {{ "small"|name }} again.
        {% endmacro %}"""
    )
    macro = Templates(str(tmp_path / "own.py")).slow
    notice = Notice("note", "speed", macro, variant="new", why="{{ 1 + 1 }}.")
    assert (
        notice.worded().text() == "A new, small build of new is slow. {{ 1 + 1 }}. Run small again."
    )
    assert notice.worded().headline == "A new, small build of new is slow."
    with labelled({"new": Label("This work", "this work"), "small": Label("Size", "size")}):
        text = notice.worded().text(stored=False)
        assert notice.worded().again == "Run size again."
    assert text == "A new, small build of this work is slow. {{ 1 + 1 }}."
