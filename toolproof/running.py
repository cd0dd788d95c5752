"""`run` and `estimate`, the public functions behind `toolproof run`."""

from __future__ import annotations

import gc
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict
from itertools import zip_longest
from pathlib import Path

from toolproof.arguments import Location, selection_of
from toolproof.home import suite_of_run
from toolproof.runs.agent_choice import check_choice, is_baseline, open_callable, open_command, open_loop
from toolproof.runs.baselines import describe_baseline
from toolproof.runs.results import RunResult, result_of, verdict_source
from toolproof.version import version
from toolproof.workers.garbage import collect_less_often
from toolproof_agents.adapters.metered import MeteredAgent
from toolproof_agents.adapters.own_agent import AgentFunction
from toolproof_agents.adapters.portable import portable_text
from toolproof_agents.baselines import make_baseline
from toolproof_agents.loop import LoopLimits
from toolproof_agents.models.protocol import ModelOptions
from toolproof_agents.runs.agent_run import run_agent, select_tasks
from toolproof_agents.runs.cost import Price
from toolproof_agents.runs.estimate import Estimate, estimate_run
from toolproof_agents.runs.run_folder import read_info
from toolproof_agents.runs.runner import Tally
from toolproof_agents.runs.task_source import LocalTasks, TaskSource, prompt_digest
from toolproof_capabilities.families.jobs.climb import climb_paths
from toolproof_capabilities.predictions.prediction import RunInfo
from toolproof_capabilities.suite.suite import Suite
from toolproof_capabilities.task import Offer, Split, Track
from toolproof_databases.errors import ToolproofError


def run(
    agent: str | AgentFunction | None = None,
    *,
    out: Location,
    agent_command: str | Sequence[str] | None = None,
    model: str | None = None,
    model_options: ModelOptions | None = None,
    model_revision: str | None = None,
    system_prompt: str = "",
    suite: Location | Suite | None = None,
    server: str | None = None,
    split: Split = "dev",
    capabilities: Sequence[int] = (),
    domains: Sequence[str] = (),
    limit: int | None = None,
    trials: int = 1,
    concurrency: int = 4,
    limits: LoopLimits | None = None,
    price: Price | None = None,
    max_cost: float | None = None,
    progress: Callable[[Tally], None] | None = None,
    notify: Callable[[str], None] | None = None,
    track: Track = "questions",
    kinds: Sequence[str] = (),
    levels: Sequence[int] = (),
    climb: bool = False,
    tools: Offer = "standard",
    tags: Sequence[str] = (),
) -> RunResult:
    """Run an agent or a model, and write its predictions to the folder `out`. The same call again resumes.

    `agent` is a baseline's name, `module:callable`, or a callable, sync or async, that takes an `Episode` and returns
    the answer. `model` is `PROVIDER/NAME`. The tasks come from the `server` at a URL, or from `suite`: by default the
    one that the run in `out` began on, or else `core`.
    `system_prompt` goes before each task's own, for a model. With a `price`, a model's replies and the usage that an
    agent reports get a cost, and no trial starts once the folder's total reaches `max_cost`.
    `notify` is told of each wait for a provider. When a provider or the cap leaves the run incomplete,
    `summary.complete` is false and there is no report.

    `agent_command` is a program, as text or as a list of words, that is started for each trial: see docs/your-agent.md.
    `tags` keeps only the imported questions that have one of them.
    The split `train` needs a `limit`, and is drawn from the seeds below it.
    With `track="jobs"`, `kinds` and `levels` filter the jobs, and `climb` chooses each from the verdicts so far.
    `tools="sql"` offers one tool that runs SQL, and `tools="own"` none, for an agent that brings its own.
    """
    if system_prompt and model is None:
        raise ToolproofError("--system-prompt goes with --model only: an agent of your own writes its own prompts.")
    check_choice(agent, agent_command, model, price, max_cost)
    _check_counts(trials=trials, concurrency=concurrency, limit=limit)
    selection = selection_of(split, capabilities, domains, limit, track, kinds, levels, tags, climb=climb, tools=tools)
    folder, limits = Path(out).expanduser(), limits or LoopLimits()
    if tools == "own" and model:
        raise ToolproofError("--tools own offers a model nothing to call. Give an --agent that has tools of its own.")
    if climb and trials > 1:
        raise ToolproofError("A climb tries each job once. Drop --trials, and raise --limit for a closer figure.")
    with ExitStack() as stack:
        stack.callback(gc.set_threshold, *gc.get_threshold())
        collect_less_often()
        # The agent comes first where it can, so that a mistyped name is not reported only after `core` is built.
        if model is not None:
            options = model_options or ModelOptions()
            actor, described = open_loop(model, options, portable_text(system_prompt), limits, price, notify)
            described["lane"] = "pinned-model" if model_revision else "configured-model"
        elif is_baseline(agent):
            actor, described = None, describe_baseline(agent)
        else:
            own, described = (
                open_command(agent_command or "", limits, notify, stack)
                if agent is None
                else open_callable(agent, limits, stack)
            )
            described["settings"] |= {"price": asdict(price)} if price else {}
            actor = MeteredAgent(own, price, max_cost is not None, notify)
        tasks = open_tasks(suite, server, stack, read_info(folder), tools)
        info = RunInfo(
            toolproof_version=version(),
            suite_digest=tasks.manifest.digest,
            jobs_digest=tasks.manifest.jobs_digest if track == "jobs" else None,
            selection=selection,
            trials=trials,
            model_revision=model_revision,
            prompt_digest=prompt_digest(tasks, track) if actor else None,
            **described,
        )
        actor = actor or make_baseline(info.agent, tasks, split, track)
        passes = verdict_source(tasks, split) if climb else None
        summary = run_agent(tasks, actor, folder, info, concurrency, max_cost, progress, passes)
    return result_of(tasks, summary)


def estimate(
    *,
    price: Price | None = None,
    suite: Location | Suite | None = None,
    server: str | None = None,
    split: Split = "dev",
    capabilities: Sequence[int] = (),
    domains: Sequence[str] = (),
    limit: int | None = None,
    trials: int = 1,
    limits: LoopLimits | None = None,
    track: Track = "questions",
    kinds: Sequence[str] = (),
    levels: Sequence[int] = (),
    climb: bool = False,
    tags: Sequence[str] = (),
    system_prompt: str = "",
    tools: Offer = "standard",
) -> Estimate:
    """The requests, tokens and cost that `run` would take with a model. It calls none, and needs no key."""
    _check_counts(trials=trials, limit=limit)
    selection = selection_of(split, capabilities, domains, limit, track, kinds, levels, tags, climb=climb, tools=tools)
    with ExitStack() as stack:
        tasks = open_tasks(suite, server, stack, tools=tools)
        selected = select_tasks(tasks, selection)
        if climb:
            # The dearest climb, which is that of an agent that passes everything.
            paths = climb_paths(selected, {task.uuid: True for task in selected}, limit)
            selected = [task for step in zip_longest(*paths) for task in step if task]
        return estimate_run(tasks, selected, split, trials, limits or LoopLimits(), price, system_prompt)


def open_tasks(
    suite: Location | Suite | None,
    server: str | None,
    stack: ExitStack,
    stored: RunInfo | None = None,
    tools: Offer = "standard",
) -> TaskSource:
    """The tasks of a server, which `stack` closes, or of a suite: by default the one that the `stored` run names."""
    if server is None:
        return LocalTasks(suite_of_run(suite, stored).offering(tools))
    if tools != "standard":
        raise ToolproofError(f"--tools {tools} needs the suite on this machine. Use --suite in place of --server.")
    if suite is not None:
        raise ToolproofError("Give either --suite or --server: a server has its own suite.")
    from toolproof_agents.runs.remote import RemoteTasks

    return stack.enter_context(closing(RemoteTasks(server)))


def _check_counts(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and count < 1:
            raise ToolproofError(f"--{name} is {count}, and must be at least 1.")
