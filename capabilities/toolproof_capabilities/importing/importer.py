"""Importing one domain's questions, around the generation of its other tools and tasks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

import orjson

from toolproof_apis.query.schema import in_tables
from toolproof_apis.tools.catalog import DomainTools
from toolproof_apis.tools.endpoint import Endpoint
from toolproof_apis.tools.retriever import PASSAGES_FILE, Passage, retriever_name
from toolproof_apis.tools.tool import Limits
from toolproof_capabilities.families.questions.draft import Draft
from toolproof_capabilities.families.questions.drawing import Drawing
from toolproof_capabilities.families.questions.offer import task_toolbox
from toolproof_capabilities.importing.conversion import Conversion
from toolproof_capabilities.importing.drafts import chain_draft, document_draft, endpoint_draft, refusal_draft
from toolproof_capabilities.importing.engines.query_runner import QueryRunner
from toolproof_capabilities.importing.policies import governed
from toolproof_capabilities.importing.questions import Question
from toolproof_capabilities.importing.report import DropReasons, report
from toolproof_capabilities.importing.spoilt_tasks import PublicAnswers, skips_hop
from toolproof_capabilities.importing.sql.tree import Stored
from toolproof_capabilities.suite.manifest import Imported
from toolproof_capabilities.whole_files import replace_file
from toolproof_databases.domain import DESCRIPTION_FILE, Domain
from toolproof_databases.sources.resolving import Source


class Importer:
    """A domain's converted questions. Conversion changes the description, so it must come before generation."""

    def __init__(self, tools: DomainTools, source: Source, questions: Sequence[Question], limits: Limits) -> None:
        self._tools, self._source = tools, source
        self._refused = [question for question in questions if question.refuse]
        self._documented = [question for question in questions if question.document]
        with ExitStack() as opened:
            data = QueryRunner(tools.domain, source, opened)
            questions = [data.dated(question) for question in questions if question.sql]
            self._conversion, self._columns = Conversion(tools, data, limits), data.columns
            _show_in_tables(tools.domain, self._conversion.columns_used(questions))
            self.converted = self._conversion.convert(questions)
        self._shapes = list(dict.fromkeys(use.shape for result in self.converted for use in result.route))

    @property
    def aliases(self) -> list[tuple[str, str]]:
        """Each other name that a chain's join gives a table."""
        joins = (result.solved.join for result in self.converted if result.solved and result.solved.join)
        return sorted({(alias, table) for join in joins for alias, table in join.aliases.items() if alias != table})

    @property
    def descriptions(self) -> set[str]:
        """The descriptions of the imported endpoints."""
        return {shape.endpoint.description for shape in self._shapes}

    def endpoints(self, taken: Collection[str]) -> list[Endpoint]:
        """The endpoints of every converted question, under names that are not taken."""
        named: dict[str, object] = dict.fromkeys([*taken, retriever_name(self._source.name)])
        for result in self.converted:
            name = result.question.name
            if name and result.route and named.setdefault(name, result.route[0].shape) is not result.route[0].shape:
                raise result.question.error(f"another tool, with another query, is called {name}. Change `name`.")
        return self._conversion.shapes.name(self._shapes, taken)

    def draw(self, drawing: Drawing) -> Imported:
        """Add the tasks, once the endpoints are stored."""
        before = len(drawing.tasks)
        outcomes = []
        for result in self.converted:
            drafts = (partial(make, result, self._columns) for make in (endpoint_draft, chain_draft))
            endpoint, chain = (self._attempt(drawing, result.question, make) for make in drafts)
            outcomes.append(DropReasons(result.question, endpoint, chain, result.error))
        stored = orjson.loads((self._tools.domain.folder / PASSAGES_FILE).read_bytes()) if self._documented else []
        passages = [Passage(*row) for row in stored]
        without_sql = [(each, partial(document_draft, each, self._source, passages)) for each in self._documented]
        without_sql += [(each, partial(refusal_draft, each, self._source.name)) for each in self._refused]
        for question, make in without_sql:
            reason = self._attempt(drawing, question, make)
            outcomes.append(DropReasons(question, reason, reason))
        for each in outcomes:
            if each.question.must_pass and each.endpoint and each.chain:
                cause = f"{each.endpoint}. {each.error}".strip()
                raise each.question.error(f"it has `must_pass`, and gives no task: {cause} Mend it, or remove that.")
        return report(outcomes, self._tools.domain.folder) + Imported(
            rest_converted=sum(bool(result.route) for result in self.converted),
            chain_converted=sum(bool(result.solved and result.solved.chains) for result in self.converted),
            tasks=Counter(str(task.capability) for task, _ in drawing.tasks[before:]),
            endpoints=len(self._shapes),
        )

    def drop_spoilt(self, drawing: Drawing) -> None:
        """Remove the generated tasks that imported gold answers, with their twins, or an imported endpoint shortens."""
        shown = (result for result in self.converted if result.question.split == "dev")
        public = PublicAnswers(dict.fromkeys(result.solved for result in shown if result.solved))
        drawn = [(task, gold) for task, gold in drawing.tasks if gold.meta.origin == "generated"]
        told = {task.question for task, gold in drawn if task.split == "test" and public.answer(gold)}
        kept = []
        for task, gold in drawing.tasks:
            is_generated_multi_hop = task.capability == 3 and gold.meta.origin == "generated"
            if task.split == "test" and task.question in told:
                drawing.dropped["answered in public"] += 1
            elif is_generated_multi_hop and skips_hop(gold, self._shapes, task_toolbox(drawing.catalog, task)):
                drawing.dropped["an imported endpoint skips a hop"] += 1
            else:
                kept.append((task, gold))
        drawing.tasks = kept

    def _attempt(self, drawing: Drawing, question: Question, make: Callable[[], Draft]) -> str:
        """Why the task was dropped, if it was. That is counted apart from the drops of generated candidates."""
        apart = replace(drawing, dropped=Counter(), rejected=[])
        apart.attempt(lambda: [governed(make(), question, self._tools, self._shapes)], question.split)
        return next(iter(apart.dropped), "")


def _show_in_tables(domain: Domain, used: Collection[Stored]) -> None:
    """A fact that imported SQL reads cannot be withheld. It stays in the documents too."""
    columns = [domain.description.table(table).column(column) for table, column in used]
    if hidden := [column for column in columns if not in_tables(column)]:
        for column in hidden:
            column.kept_in = "both"
        # Other domains' workers read this file meanwhile.
        replace_file(domain.folder / DESCRIPTION_FILE, domain.description.model_dump_json(indent=1).encode())
