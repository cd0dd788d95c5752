"""Every generated task of the shop, checked against the source file and the rules for a fair task."""

import re
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from toolproof_apis.query.outputs import leaves
from toolproof_capabilities.families.questions.verify import mentions, same_rows
from toolproof_capabilities.task import SPLITS, Selection
from toolproof_capabilities.wording import english


@pytest.fixture(scope="module")
def pairs(suite):
    return [(task, suite.gold(task)) for split in SPLITS for task in suite.select(Selection(split=split))]


def of(pairs, capability, split=None):
    return [(t, g) for t, g in pairs if t.capability == capability and split in (None, t.split)]


def test_gold_is_what_its_sql_gives_on_the_source_file(pairs, shop_sqlite):
    checked = 0
    with closing(sqlite3.connect(shop_sqlite)) as source:
        for task, gold in pairs:
            if gold.meta.kind != "refusal" and "stddev_pop" not in gold.meta.sql:
                rows = [list(row) for row in source.execute(gold.meta.sql)]
                assert same_rows(rows, gold.answer, ordered=gold.meta.kind == "ranked"), task.question
                checked += 1
    assert checked > 200


def test_each_argument_has_a_source(pairs):
    for task, gold in (pair for capability in (2, 3) for pair in of(pairs, capability)):
        known = []
        for call, response in zip(gold.calls, gold.responses, strict=True):
            for value in call.arguments.values():
                spellings = [value, english.small(value) if isinstance(value, int) and value >= 0 else value]
                if re.fullmatch(r"\d{4}-\d\d-\d\d", str(value)):
                    spellings.append(english.day(value))
                assert value in known or any(mentions(task.question, text) for text in spellings), (
                    task.question,
                    value,
                )
            known += leaves(response)


def test_an_earlier_answer_is_exactly_the_value_that_a_call_takes_from_it(pairs):
    taken = [
        (value, [turn.answer for turn in task.turns])
        for task, gold in of(pairs, 4)
        for value in gold.calls[0].arguments.values()
        if len(task.turns) > 1 and isinstance(value, str) and mentions(task.turns[0].answer, value)
    ]
    assert len(taken) > 5
    assert [value for value, answers in taken if value not in answers] == []


def test_each_hop_needs_the_one_before(pairs):
    for task, gold in of(pairs, 3):
        assert gold.meta.hops == len(gold.calls) > 1
        for response, call in zip(gold.responses, gold.calls[1:], strict=False):
            (value,) = response["rows"][0].values()
            assert value in call.arguments.values()
            assert not mentions(task.question, value)
    assert sum(gold.meta.hops >= 3 for _, gold in of(pairs, 3)) >= len(of(pairs, 3)) / 3


def test_no_question_narrates_its_route(pairs):
    steps = re.compile(r"(?:^|[.?] )(?:Find|Take|Look up|Identify|Then|Now) |just found")
    assert [task.question for task, _ in pairs if steps.search(task.dialogue)] == []


def test_chains_are_short_and_come_in_both_collections(pairs):
    assert max(len(gold.calls) for _, gold in of(pairs, 1)) <= 12
    collections = Counter(task.setup.collection for task, _ in of(pairs, 1))
    assert abs(collections["slot"] - collections["sel"]) <= 2


@pytest.mark.parametrize("split", SPLITS)
def test_capability_4_keeps_its_shares(pairs, split):
    tasks = of(pairs, 4, split)
    assert sum(len(task.turns) > 1 for task, _ in tasks) >= len(tasks) / 2
    assert sum(bool(task.instructions) for task, _ in tasks) >= len(tasks) / 2
    assert {gold.meta.source for _, gold in tasks} == {"api", "rag", "multi"}
    refusals = [task for task, gold in tasks if gold.meta.kind == "refusal"]
    assert 0 < len(refusals) <= sum(gold.weight for _, gold in tasks) / 10
    answerable = [task for task, gold in tasks if gold.meta.kind != "refusal"]
    for refusal in refusals:
        assert any(task.instructions == refusal.instructions for task in answerable)
        assert any(task.turns == refusal.turns for task in answerable)


def test_a_withheld_fact_is_in_no_tool(suite):
    tools = suite.catalog["shop"]
    withheld = [
        (t.name, c.name) for t in tools.domain.description.tables for c in t.columns if c.kept_in == "documents"
    ]
    assert withheld
    queries = [endpoint.plan.sql(tools.domain.description) for endpoint in tools.endpoints.values()]
    getters = {tool.name for tool in tools.collection_tools("sel")}
    for table, column in withheld:
        assert not any(f'"{table}"."{column}"' in sql for sql in queries)
        assert f"get_{table}_{column}" not in getters


def test_dev_answers_no_test_task(pairs):
    def key(call):
        return call.name, repr(call.arguments)

    public = {key(call) for t, gold in pairs if t.split == "dev" and t.capability > 1 for call in gold.calls}
    public_sql = {gold.meta.sql for task, gold in pairs if task.split == "dev"}
    for task, gold in pairs:
        if task.split == "test" and gold.meta.kind != "refusal":
            assert gold.meta.sql not in public_sql
            assert task.capability not in (2, 3) or key(gold.calls[-1]) not in public


def test_no_two_endpoints_are_alike_and_no_question_repeats_one(suite, pairs):
    endpoints = suite.catalog["shop"].endpoints
    assert len({endpoint.description for endpoint in endpoints.values()}) == len(endpoints)
    assert len({endpoint.plan for endpoint in endpoints.values()}) == len(endpoints)
    for task, gold in of(pairs, 2):
        assert endpoints[gold.calls[0].name].description.rstrip(".").lower() not in task.question.lower()


def test_the_order_is_stratified(suite):
    assert sorted(task.capability for task in suite.select(Selection(limit=4))) == [1, 2, 3, 4]
    assert suite.select(Selection(limit=9))[:5] == suite.select(Selection(limit=5))
