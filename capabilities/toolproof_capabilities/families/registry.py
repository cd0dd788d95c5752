"""Every family of task: its name, how it is drawn, what an agent is given, and how it is judged."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

from toolproof_capabilities.families.jobs import prompts
from toolproof_capabilities.families.jobs.casework import drawing as casework
from toolproof_capabilities.families.jobs.casework.key import CaseworkKey
from toolproof_capabilities.families.jobs.casework.ledger import CANCEL, CREATE, UPDATE, Office
from toolproof_capabilities.families.jobs.inquiry import drawing as inquiry
from toolproof_capabilities.families.jobs.inquiry.books import Books
from toolproof_capabilities.families.jobs.inquiry.key import InquiryKey
from toolproof_capabilities.families.jobs.planning import drawing as planning
from toolproof_capabilities.families.jobs.planning.key import PlanningKey
from toolproof_capabilities.families.jobs.planning.problem import Stock
from toolproof_capabilities.families.jobs.scenario import JobDraft, Key, Scenario
from toolproof_capabilities.families.jobs.sheets import Sheet
from toolproof_capabilities.families.questions.chain_questions import Chaining
from toolproof_capabilities.families.questions.dialogues import Dialogues
from toolproof_capabilities.families.questions.drawing import Generator
from toolproof_capabilities.families.questions.endpoint_questions import EndpointQuestions
from toolproof_capabilities.families.questions.offer import SYSTEM_PROMPT
from toolproof_capabilities.families.questions.routes import Router
from toolproof_capabilities.task import Task


@dataclass(frozen=True, kw_only=True)
class Family:
    """One sort of task."""

    name: str
    """It names the family's folder, in a suite and in a run."""
    title: str
    prompt: str
    checks: tuple[str, ...]
    """The evaluator's checks that a trial must pass, in order."""


@dataclass(frozen=True, kw_only=True)
class QuestionFamily(Family):
    """One of the four capabilities."""

    generator: Callable[[Router, Sequence[str], Random], Generator]
    """Made from a domain's routes, the suite's domains and a source of chance."""
    prompt: str = SYSTEM_PROMPT
    checks: tuple[str, ...] = ("sources", "evidence", "answer")


@dataclass(frozen=True, kw_only=True)
class JobFamily(Family):
    """One kind of job."""

    draw: Callable[[Sheet, int, int, Random], JobDraft]
    """Takes a sheet, the level, and the job's number among those of its level. It may raise `Drop`."""
    records: Sequence[int]
    """The rows that a sheet needs, level by level."""
    scenario: type[Scenario]
    key: type[Key]
    writes: tuple[str, ...] = ()
    """The names of its tools that change the world."""


CAPABILITIES = {
    1: QuestionFamily(
        name="capability_1_bi_apis", title="API chaining", generator=lambda router, _, rng: Chaining(router.data, rng)
    ),
    2: QuestionFamily(
        name="capability_2_dashboard_apis",
        title="Tool selection",
        generator=lambda router, _, rng: EndpointQuestions(2, router, rng),
    ),
    3: QuestionFamily(
        name="capability_3_multihop_reasoning",
        title="Multi-hop reasoning",
        generator=lambda router, _, rng: EndpointQuestions(3, router, rng),
    ),
    4: QuestionFamily(name="capability_4_multiturn", title="Sources, turns and policies", generator=Dialogues),
}
CAPABILITY_FOLDERS = {number: family.name for number, family in CAPABILITIES.items()}
CAPABILITY_NAMES = {number: family.title for number, family in CAPABILITIES.items()}
KINDS = {
    family.name: family
    for family in (
        JobFamily(
            name="casework",
            title="Casework",
            prompt=prompts.CASEWORK_PROMPT,
            checks=("forbidden_writes", "final_state"),
            draw=casework.draw_casework,
            records=casework.RECORDS,
            scenario=Office,
            key=CaseworkKey,
            writes=(CREATE, UPDATE, CANCEL),
        ),
        JobFamily(
            name="inquiry",
            title="Inquiry",
            prompt=prompts.INQUIRY_PROMPT,
            checks=("figure",),
            draw=inquiry.draw_inquiry,
            records=inquiry.RECORDS,
            scenario=Books,
            key=InquiryKey,
        ),
        JobFamily(
            name="planning",
            title="Planning",
            prompt=prompts.PLANNING_PROMPT,
            checks=("optimum",),
            draw=planning.draw_planning,
            records=planning.RECORDS,
            scenario=Stock,
            key=PlanningKey,
        ),
    )
}
FAMILIES: tuple[Family, ...] = (*CAPABILITIES.values(), *KINDS.values())
_CHECKS_WITH = {"sql": ("queried", "answer"), "own": ("answer_alone",)}
"""Which rows any query read cannot be told, and an agent's own calls are not seen."""


def family_of(task: Task) -> Family:
    """The family that a task belongs to."""
    if task.job:
        return KINDS[task.job.kind]
    family = CAPABILITIES[task.capability]
    return family if task.tools == "standard" else replace(family, checks=_CHECKS_WITH[task.tools])
