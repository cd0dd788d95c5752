"""Model-written, model-labelled replies. Their tasks' facts are from the domains of docs/data-credits.md."""

import json
import lzma
from dataclasses import dataclass
from pathlib import Path

from toolproof_apis.tools.tool import Call
from toolproof_capabilities.task import AnswerColumn, Gold, Meta, Task, Turn
from toolproof_databases.describe.description import Column
from toolproof_evaluator.checks.answer import check_answer
from toolproof_evaluator.checks.answer.evidence import Names

FILES = sorted(Path(__file__).parent.glob("*.jsonl"))
"""Cases that the tests pin."""
WRITTEN = sorted(Path(__file__).parent.glob("written/*.jsonl.xz"))
"""The bulk of what the doubt's weights are fitted on: a task on each line, with its replies. Some labels are wrong."""
HELD = sorted(Path(__file__).parent.glob("held/*.jsonl.xz"))
"""Replies in the same form that are never fitted on."""


@dataclass
class CaseEvidence:
    """The look-ups that a database and the calls would answer, from a case's own fields."""

    case: dict
    columns: list

    def rivals(self, column):
        stored = [
            values for own, values in zip(self.columns, self.case.get("rivals", []), strict=False) if own is column
        ]
        gold = [row[n] for n, own in enumerate(self.columns) if own is column for row in self.case["gold"]]
        return Names(str(value) for values in [*stored, gold] for value in values if value is not None)

    def meanings(self, column):
        return column.meanings

    def beside(self, column, value):
        return self.case.get("beside", {}).get(str(value), [])

    def about(self, name):
        return self.beside(None, name)

    def entities(self, role="name"):
        if role == "category":
            return Names(self.case.get("categories") or (v for v in self.case.get("seen", []) if isinstance(v, str)))
        # As in a real domain, a rival is an entity too.
        rivals = [value for values in self.case.get("rivals", []) for value in values if isinstance(value, str)]
        return Names([*map(str, self.case.get("entities", [])), *rivals])

    def stored(self, column):
        return Column(name="case", type="text", role=self.case.get("role", "name"))

    def wordings(self):
        return self.case.get("wordings", [])

    def described(self):
        return self.case.get("described", "")

    def seen(self):
        values = [*self.case.get("seen", []), *(value for row in self.case["gold"] for value in row)]
        # What the question names is what the calls were given.
        named = [value for value in values if isinstance(value, str) and value in self.case["question"]]
        yield self.case["steps"] if "sql" in self.case else named
        yield values


def load(path):
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8", newline="\n") as lines:
        records = [json.loads(line) for line in lines]
    return [record | reply for record in records for reply in record.get("replies", [{}])]


def check(case, strict=False):
    columns = [AnswerColumn(**column) for column in case.get("columns", [])]
    columns += [AnswerColumn() for _ in range(len(case["gold"][0]) - len(columns) if case["gold"] else 0)]
    earlier = case.get("dialogue", "").removesuffix(case["question"]).strip()
    turns = [Turn(turn_id=n, query=query) for n, query in enumerate(filter(None, [earlier, case["question"]]))]
    task = Task(uuid="case", domain="cases", split="dev", capability=2, turns=turns)
    meta = Meta(kind=case["kind"], sql=case.get("sql", ""), columns=columns)
    calls = [Call(name="route", arguments={"steps": case.get("steps", [])})]
    gold = Gold(uuid="case", answer=case["gold"], calls=calls, responses=[], meta=meta)
    return check_answer(task, gold, case["reply"], CaseEvidence(case, meta.columns), strict=strict)


def misjudged(cases):
    """The cases whose verdict differs from their label, each with its finding."""
    findings = [(case, check(case)) for case in cases]
    return [(case, finding) for case, finding in findings if (finding.outcome == "pass") != case["right"]]
