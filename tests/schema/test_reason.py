import ast
import copy
import json
import pickle
import re
from pathlib import Path
from string import Formatter

import pytest

import foldwise
from foldwise.graph import graph
from foldwise.prompts.wording import CAUSES
from foldwise.report import explain
from foldwise.report.words import _catalogue, chinese
from foldwise.schema.candidate import Finding
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason, code_of, english, together

PACKAGE = Path(foldwise.__file__).parent
NESTED = Reason("line_differs", view=Reason("view_top"), fault=Reason("missing_line", place="upper_left"))


def slots(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def test_a_reason_is_its_english_and_keeps_its_facts():
    reason = Reason("wrong_order", {"faces": [1, 2, 5]})
    assert reason == "Faces 1, 2 and 5 go round their shared corner in the wrong order."
    assert chinese(reason) == "用时针法看，面 1、2、5 绕公共点的顺序反了。"
    assert chinese(NESTED) == "与俯视图相比，它在左上方少了一条线。"
    for again in (pickle.loads(pickle.dumps(NESTED)), copy.deepcopy(NESTED)):
        assert (again, again.code, again.params["fault"].code) == (NESTED, "line_differs", "missing_line")


def test_json_holds_text_in_the_field_and_data_beside_it():
    stored = json.loads(Case(cause=NESTED, notes=["Mine.", Reason("calls_skipped")]).model_dump_json())
    assert stored["cause"] == NESTED and stored["reasons"]["cause"]["params"]["view"]["code"] == "view_top"
    case = Case.model_validate(stored)
    assert [code_of(text) for text in (case.cause, *case.notes)] == ["line_differs", None, "calls_skipped"]


@pytest.mark.parametrize(
    "change", [{"evidence": "Edited."}, {"reasons": {"evidence": {"code": "of_another_release", "params": {}}}}]
)
def test_text_stands_when_its_data_no_longer_belongs_to_it(change):
    stored = Finding(option="A", status="refuted", evidence=NESTED).model_dump(mode="json") | change
    evidence = Finding.model_validate(stored).evidence
    assert evidence == stored["evidence"] and code_of(evidence) is None


def test_reasons_and_sentences_join_each_once():
    joined = together(together(Reason("stray_mark"), "a plug-in's doubt"), None, Reason("stray_mark"))
    assert joined == "Its drawing is crossed by a stray mark. A plug-in's doubt." and together(None, "") is None


def test_every_code_has_its_chinese_with_no_unknown_slot():
    own, translated = english().templates, _catalogue()[0].templates
    assert own.keys() == translated.keys() >= {f"asks_{cause}" for cause in CAUSES}
    assert [code for code in own if not slots(translated[code]) <= slots(own[code])] == []


def test_every_reason_in_the_source_is_known_and_given_its_facts():
    calls = [
        node
        for file in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Reason"
        if len(node.args) == 1 and isinstance(node.args[0], ast.Constant)
    ]
    assert len(calls) > 50
    for call in calls:
        assert slots(english().templates[call.args[0].value]) <= {keyword.arg for keyword in call.keywords}


def test_a_result_saved_as_json_is_still_explained_in_chinese():
    result = json.loads(json.dumps(graph.invoke({"image": PACKAGE.parent / "examples" / "demo.png"})))
    assert result["verdicts"]["C"]["reasons"]["evidence"]["code"] == "faces_agree"
    assert re.search("面 .*的位置与图一致", explain(result, language="zh").html)
