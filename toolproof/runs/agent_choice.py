"""Who acts in a run: a baseline, a callable, a program or a model."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from typing import TypeGuard

from toolproof_agents.adapters.command_agent import CommandAgent
from toolproof_agents.adapters.own_agent import AgentFunction, OwnAgent, load_callable
from toolproof_agents.adapters.programs import Command
from toolproof_agents.agent import Agent
from toolproof_agents.baselines import BASELINES
from toolproof_agents.loop import LoopLimits, ModelAgent
from toolproof_agents.models import open_model
from toolproof_agents.models.protocol import ModelOptions
from toolproof_agents.models.providers import find_target
from toolproof_agents.runs.cost import Price, PricedModel
from toolproof_apis.tools.tool import Json
from toolproof_databases.errors import ToolproofError

_SECRET_FIELD = re.compile(r"(^|[_-])(api[_-]?key|token|secret|password|authorization)$", re.I)


Notify = Callable[[str], None] | None
Described = tuple[Agent, dict[str, Json]]
"""An agent, and the fields of `RunInfo` that describe it."""


def is_baseline(agent: object) -> TypeGuard[str]:
    """Whether `--agent` names a built-in one."""
    return isinstance(agent, str) and agent in BASELINES


def check_choice(agent: object, command: object, model: object, price: Price | None, max_cost: float | None) -> None:
    """Refuse all but exactly one of `agent`, `command` and `model`, and a cap on the cost that could not hold."""
    baselines = ", ".join(BASELINES)
    if sum(choice is not None for choice in (agent, command, model)) != 1:
        raise ToolproofError(
            f"Give either --agent ({baselines} or module:callable), --agent-command CMD or --model PROVIDER/NAME."
        )
    if isinstance(agent, str) and agent not in BASELINES and ":" not in agent:
        raise ToolproofError(f"--agent {agent!r} is neither a baseline ({baselines}) nor module:callable.")
    if (price or max_cost is not None) and is_baseline(agent):
        raise ToolproofError("--price and --max-cost do not go with a baseline, which calls no model.")
    if max_cost is not None and price is None:
        raise ToolproofError("--max-cost needs the model's prices per million tokens. Add --price IN,OUT.")
    if max_cost is not None and not 0 <= max_cost < math.inf:
        raise ToolproofError(f"--max-cost is {max_cost:g}, and must be an amount such as 5.")


def open_callable(agent: str | AgentFunction, limits: LoopLimits, stack: ExitStack) -> Described:
    """A user's function, or the one that `module:callable` names. `stack` closes it."""
    own = OwnAgent(load_callable(agent) if isinstance(agent, str) else agent, limits.max_seconds)
    stack.callback(own.close)
    return own, {"agent": _name_of(agent), "settings": {"max_seconds": limits.max_seconds}}


def open_command(words: str | Sequence[str], limits: LoopLimits, notify: Notify, stack: ExitStack) -> Described:
    """A user's program, with the server through which it reaches its episodes. `stack` closes both."""
    from toolproof.server.private_server import private_server

    command = Command.parse(words)
    agent = CommandAgent(command, stack.enter_context(private_server()), limits.max_seconds, notify, limits.top_k_tools)
    stack.callback(agent.close)
    settings = {"command_sha256": command.digest, "top_k_tools": limits.top_k_tools, "max_seconds": limits.max_seconds}
    return agent, {"agent": command.name, "settings": settings}


def open_loop(
    model: str, options: ModelOptions, prompt: str, limits: LoopLimits, price: Price | None, notify: Notify
) -> Described:
    """The built-in loop around the model `PROVIDER/NAME`, which is told `prompt` before each task's own."""
    client, target = open_model(model, options, notify), find_target(model, options)
    settings = {"base_url": target.address, "request": _without_secrets(target.request), **asdict(limits)}
    # Recorded only where they are used, so that stored runs without them resume.
    settings |= {"protocol": target.protocol} if target.protocol == "responses" else {}
    settings |= {"system_prompt": prompt} if prompt else {}
    settings["price"] = asdict(price) if price else None
    agent = ModelAgent(PricedModel(client, price, notify) if price else client, limits, prompt)
    return agent, {"agent": "loop", "model": model, "settings": settings}


def _without_secrets(value: Json) -> Json:
    """Some gateways take a key among a request's fields."""
    if isinstance(value, list):
        return [_without_secrets(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {name: "[hidden]" if _SECRET_FIELD.search(name) else _without_secrets(item) for name, item in value.items()}


def _name_of(agent: str | AgentFunction) -> str:
    if isinstance(agent, str):
        return agent
    return f"{getattr(agent, '__module__', '')}:{getattr(agent, '__qualname__', type(agent).__qualname__)}"
