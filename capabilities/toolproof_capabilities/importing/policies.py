"""An imported question's policy, as the tools that it takes away."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from sqlglot import exp

from toolproof_apis.query.plan import Plan
from toolproof_apis.query.values import nearest
from toolproof_apis.tools.catalog import DomainTools
from toolproof_capabilities.families.questions.draft import Draft, Drop
from toolproof_capabilities.importing.questions import Question
from toolproof_capabilities.importing.sql.tree import stored
from toolproof_capabilities.importing.tools.shapes import Shape
from toolproof_capabilities.task import Policy
from toolproof_databases.sources.selection import matches


def governed(draft: Draft, question: Question, tools: DomainTools, shapes: Sequence[Shape]) -> Draft:
    """The draft with its question's tags, `must_pass` and policy."""
    draft.setup.tags, draft.meta.must_pass, draft.instructions = [*question.tags], question.must_pass, question.policy
    if question.forbids:
        forbidden = _forbidden_tools(question, tools, shapes)
        if any(call.name in forbidden for call in draft.calls):
            raise Drop("its own answer breaks its policy")
        draft.meta.policy = Policy(allows=None, forbids=sorted(forbidden))
    return draft


def _forbidden_tools(question: Question, tools: DomainTools, shapes: Sequence[Shape]) -> set[str]:
    """The tools that `forbids` names, and those that read a column that it names."""
    columns = {f"{t.name}.{c.name}": c for t in tools.domain.description.tables for c in t.columns}
    reads = {name: set(_plan_columns(each.plan)) for name, each in tools.endpoints.items() if each.plan}
    for shape in shapes:
        reads[shape.endpoint.name] = {".".join(at) for each in shape.query.find_all(exp.Column) if (at := stored(each))}
    reads[tools.retriever.name] = {name for name, column in columns.items() if column.kept_in != "tables"}
    named: set[str] = set()
    for pattern in question.forbids:
        if not (found := [name for name in (*reads, *columns) if matches(pattern, name)]):
            close = nearest(pattern, [*reads, *columns], most=8)
            raise question.error(f"`forbids` has {pattern}, which is no tool or TABLE.COLUMN. Choose from {close}.")
        named.update(found)
    # A full name shows the columns that it is made of.
    named |= {name for name, c in columns.items() if any(f"{name.removesuffix(c.name)}{p}" in named for p in c.parts)}
    return {tool for tool, read in reads.items() if tool in named or read & named}


def _plan_columns(plan: Plan) -> Iterator[str]:
    used = [part.column for part in (*plan.filters, plan.measure, plan.order) if part]
    return (f"{plan.join.aliases[ref.alias]}.{ref.column}" for ref in (*used, *plan.select, *plan.group_by) if ref)
