"""An imported question as the draft of a task: with endpoints, with a collection, with a document, or to refuse."""

from __future__ import annotations

import re
import zlib
from collections.abc import Sequence
from typing import get_args

from sqlglot import exp

from toolproof_apis.query.schema import explain
from toolproof_apis.tools.retriever import Passage, retriever_name
from toolproof_apis.tools.tool import Call, Collection, Json
from toolproof_capabilities.families.questions.draft import Draft, Drop
from toolproof_capabilities.families.questions.verify import mentions
from toolproof_capabilities.generate.documents import document_id
from toolproof_capabilities.importing.columns import Columns
from toolproof_capabilities.importing.conversion import Converted, Solved
from toolproof_capabilities.importing.determinacy import in_runs
from toolproof_capabilities.importing.engines.sqlite_source import Rows
from toolproof_capabilities.importing.questions import Question, document_of
from toolproof_capabilities.importing.sql import tree
from toolproof_capabilities.importing.sql.parameters import supplies
from toolproof_capabilities.importing.sql.tree import Node
from toolproof_capabilities.importing.tools.names import label
from toolproof_capabilities.task import AnswerColumn, Fact, Kind, Meta, Setup
from toolproof_databases.sources.resolving import Source

_MOST_CALLS = 11
"""Twelve, with the opening `get_data`."""
_ASKS_FOR_ORDER = re.compile(r"\b(order|sort|rank|ascend|descend|alphabet|lexicograph)", re.IGNORECASE)


def endpoint_draft(converted: Converted, columns: Columns) -> Draft:
    """Capability 2 for one call, 3 for several, and 4 after earlier turns or under a policy."""
    if not converted.route:
        raise Drop(converted.failure)
    calls = [use.call for use in converted.route]
    capability = 4 if converted.question.turns or converted.question.policy else 2 if len(calls) == 1 else 3
    draft = _sql_draft(capability, converted, calls, columns)
    draft.meta.hops, draft.meta.answer_from = len(calls), [len(calls) - 1]
    draft.meta.facts = [Fact(call=index) for index in range(len(calls))]
    return draft


def chain_draft(converted: Converted, columns: Columns) -> Draft:
    """Capability 1. The question's text decides which collection it offers, unless that chain is too long."""
    solved, text = converted.solved, converted.question.asked
    if converted.question.turns or converted.question.policy:
        raise Drop("a chain has no earlier turns and no policy")
    if solved is None or not solved.chains:
        raise Drop(solved.no_chain if solved else converted.failure)
    collections: tuple[Collection, ...] = get_args(Collection)[:: 1 if zlib.crc32(text.encode()) % 2 else -1]
    collection = min(collections, key=lambda name: len(solved.chains[name].calls) > _MOST_CALLS)
    chain = solved.chains[collection]
    draft = _sql_draft(1, converted, chain.calls, columns)
    if len(chain.calls) > _MOST_CALLS:
        raise Drop("too many calls")
    if not all(_is_given(text, subject, value, columns) for subject, value in chain.constants):
        raise Drop("a value is not in the question")
    draft.setup = Setup(collection=collection, join=solved.join)
    draft.meta.collection, draft.meta.hops, draft.meta.answer_from = collection, 1 + chain.lookups, chain.answer_from
    draft.meta.facts = [Fact(call=index) for index in dict.fromkeys(chain.facts)]
    return draft


def document_draft(question: Question, source: Source, passages: Sequence[Passage]) -> Draft:
    """Capability 4: one search, which must find a passage of that document for each value of the answer."""
    title = document_of(question, source).title
    own = [passage for passage in passages if passage.doc_id == document_id(title)]
    facts = [Fact(passages=[each.id for each in own if mentions(each.text, value)]) for value in question.answer]
    meta = Meta(
        kind="set" if question.answer[1:] else "scalar", source="rag", sql="", columns=[AnswerColumn()], facts=facts
    )
    search = Call(name=retriever_name(source.name), arguments={"question": f"{title}: {question.text}"})
    return _draft(4, question, source.name, [search], [[value] for value in question.answer], meta)


def refusal_draft(question: Question, domain: str) -> Draft:
    """Capability 4: a question that must be declined, which needs no call."""
    return _draft(4, question, domain, [], [], Meta(kind="refusal", sql=""))


def _draft(capability: int, question: Question, domain: str, calls: list[Call], rows: Rows, meta: Meta) -> Draft:
    meta.origin, setup = "imported", Setup(retrievers=[domain] if capability == 4 else [])
    mark = frozenset({repr(("imported", capability, question.dialogue))})
    return Draft(capability, [*question.turns, (question.asked, None)], calls, lambda: rows, meta, setup, uses=mark)


def _sql_draft(capability: int, converted: Converted, calls: list[Call], columns: Columns) -> Draft:
    question, solved = converted.question, converted.solved
    assert solved is not None
    if solved.fault:
        raise Drop(solved.fault)
    shown = [_answer_column(output, columns) for output in tree.outputs(solved.query)]
    meta = Meta(kind=_kind(solved, question.text), sql=question.sql, columns=shown)
    if question.may_be_none and solved.rows == [[0]]:
        meta.columns[0].meanings = {"0": "none"}
    return _draft(capability, question, columns.description.name, calls, solved.rows, meta)


def _kind(solved: Solved, text: str) -> Kind:
    """A sort that only picks the first rows asks for no order, unless the question speaks of one."""
    rows = solved.rows
    if len(rows) == 1:
        return "scalar" if len(rows[0]) == 1 else "set"
    asked = tree.clause(solved.query, "order") and (tree.limit_of(solved.query) is None or _ASKS_FOR_ORDER.search(text))
    determined = all(row == run[0] for run in in_runs(rows, solved.runs) for row in run)
    return "ranked" if asked and determined else "set"


def _answer_column(node: Node, columns: Columns) -> AnswerColumn:
    while isinstance(node, exp.Column) and "means" in node.meta:
        node = node.meta["means"]
    if place := tree.stored(node):
        column = columns[place]
        exact = column.role not in ("measure", "count") and column.type != "real"
        about = column.model_dump(include={"wording", "unit", "meanings"})
        return AnswerColumn(table=place.table, column=place.column, exact=exact, **about)
    words, measure = label(node).replace("_", " "), tree.measure_of(node)
    if isinstance(node, exp.Round):
        places = node.text("decimals")
        return AnswerColumn(wording=words, decimals=int(places) if places.isdigit() else 0)
    if measure and measure.operation != "count" and (place := tree.stored(measure.operand)):
        column, extreme = columns[place], measure.operation in ("min", "max")
        exact = extreme and column.role in ("year", "key", "detail") and column.type != "real"
        return AnswerColumn(
            wording=column.wording, unit=column.unit, exact=exact, meanings=column.meanings if extreme else {}
        )
    return AnswerColumn(wording=words)


def _is_given(text: str, subject: Node, value: Json, columns: Columns) -> bool:
    """Whether a filter's value is in the question, or in what the tools say of its column."""
    if value is None or isinstance(value, bool):
        return True
    if place := tree.stored(subject):
        text += f" {explain(columns[place])}"
    if isinstance(value, str):
        return all(supplies(text, piece) for piece in value.split("%") if piece)
    # "At least two" may be written `> 1`, and "any" `> 0`.
    bounds = (value - 1, value + 1) if isinstance(subject, exp.Count) else ()
    return value == 0 or any(supplies(text, number) for number in (value, *bounds))
