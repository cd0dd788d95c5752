"""A planning job's key, the reference that solves it from the tools' rows, and the form of its answer."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from toolproof_capabilities.families.jobs.planning.problem import Candidates, Choice, Problem, first_fitting
from toolproof_capabilities.families.jobs.planning.solver import best_choice
from toolproof_capabilities.families.jobs.scenario import Caller, Key, pages_of


class PlanningKey(Key):
    """The problem, and what is proved about it."""

    list_tool: str
    problem: Problem
    optimum: int | None
    """None where the proof takes seconds, and is left until the job is first scored."""
    shortcuts: list[Choice]
    """For each limit, a choice that beats the optimum and breaks that limit alone: the proof that it binds."""

    def lapses(self) -> list[str]:
        limits = range(1, len(self.problem.limits) + 1)
        return [*(f"skips a limit: {number}" for number in limits), "takes the best rows greedily"]

    def solve(self, call: Caller, lapse: str | None = None) -> str:
        rows = [row for page in pages_of(call, self.list_tool) for row in page]
        table = Candidates({name: [row[name] for row in rows] for name in rows[0]})
        sort, _, which = (lapse or "").partition(": ")
        if sort == "takes the best rows greedily":
            choice = greedy_choice(self.problem, table)
        else:
            choice = self.shortcuts[int(which) - 1] if which else best_choice(self.problem, table)
        return f"Answer: {choice_text(self.problem.recipients, choice)}"


def choice_text(recipients: Sequence[str], choice: Choice) -> str:
    """A choice as an answer gives it."""
    lists = (", ".join(map(str, ids)) for ids in choice)
    return "; ".join(f"{name}: {ids}" if name else ids for name, ids in zip(recipients, lists, strict=True))


def greedy_choice(problem: Problem, table: Candidates) -> Choice:
    """Each time, the best row that breaks no cap so far. It may come up short, or miss a floor."""
    order, choice = np.argsort(-table.units(problem.objective), kind="stable"), Choice()
    for recipient in range(len(problem.recipients)):
        caps = [limit for limit in problem.alone(recipient).limits if limit.sort != "floor"]
        choice.append([table.ids[at] for at in first_fitting(caps, table, order, problem.each)])
    return choice
