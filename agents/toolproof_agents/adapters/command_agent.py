"""A user's program as an agent. It is started for each trial, and whatever it does fails only that trial."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from toolproof_agents.adapters.programs import EXIT_PROVIDER_ERROR, NOT_STARTED, Command, Programs
from toolproof_agents.agent import Episode, Outcome
from toolproof_agents.shortlist.choosing import Shortlist
from toolproof_agents.usage import UsageReport
from toolproof_capabilities.predictions.prediction import Ending
from toolproof_databases.errors import ToolproofError
from toolproof_databases.progress import once

if TYPE_CHECKING:
    from toolproof_capabilities.episodes.lent import LentEpisodes

PROTOCOL_VERSION = 1
_OUR_SECRETS = ("TOOLPROOF_TOKEN", "TOOLPROOF_DATABASE_URL", "TOOLPROOF_TEST_SEED")


class CommandAgent:
    """A program as an agent, to be closed with its run. `notify` gets the first failure's standard error."""

    def __init__(
        self,
        command: Command,
        server: LentEpisodes,
        max_seconds: float,
        notify: Callable[[str], None] | None = None,
        top_k_tools: int = 128,
    ) -> None:
        self._programs = Programs(command, "--agent-command", max_seconds)
        self._server = server
        self._notify = once(notify)
        self._top_k_tools = top_k_tools
        self._has_started = False

    def __call__(self, episode: Episode) -> Outcome:
        # FastAPI is slow to load, and other agents need none of it.
        from toolproof_capabilities.episodes.lent import Loan

        # Calls go through the episode, which keeps any fault of ours for the runner, however the command takes it.
        loan = Loan(
            episode.uuid,
            list(episode.messages),
            episode.tools,
            lambda *call: dict(episode.call(*call)),
            lambda report: episode._reports.append(UsageReport.model_validate(report)),
        )
        shortlist = Shortlist(episode.tools, episode.messages, self._top_k_tools).offer()
        added: dict[str, object] = {
            "protocol_version": PROTOCOL_VERSION,
            "shortlist": [tool.name for tool in shortlist],
        }
        added |= {"budget": episode.budget.model_dump()} if episode.budget else {}
        with self._server.lend(loan) as record:
            ended = self._programs.run(added | record, _environment(), episode.budget)
        if ended.status not in NOT_STARTED:
            self._has_started = True
        if not ended.error:
            return _answer(ended.stdout)
        if not self._has_started:
            raise ToolproofError(f"--agent-command cannot start its program. Check that it is installed. {ended.error}")
        if ended.overrun:
            return Outcome(ending="time_limit" if ended.overrun == "timeout" else "agent_error", error=ended.error)
        if ended.stderr_tail:
            self._notify(f"The command failed. Its standard error ends with:\n{ended.stderr_tail}")
        ending: Ending = "provider_error" if ended.status == EXIT_PROVIDER_ERROR else "agent_error"
        return Outcome(ending=ending, error=ended.error)

    def close(self) -> None:
        """End the commands under way."""
        self._programs.close()


def _environment() -> dict[str, str]:
    """Ours, since the command needs its model's key, without Toolproof's own credentials."""
    variables = {name: value for name, value in os.environ.items() if name not in _OUR_SECRETS}
    if any(name.lower() in ("http_proxy", "all_proxy") for name in variables):
        # A proxy cannot reach this machine's loopback address.
        direct = variables.get("no_proxy") or variables.get("NO_PROXY")
        if direct != "*":
            variables["no_proxy"] = variables["NO_PROXY"] = f"{direct},127.0.0.1" if direct else "127.0.0.1"
    return variables


def _answer(stdout: bytes) -> Outcome:
    try:
        text = stdout.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        return Outcome(ending="agent_error", error="The command printed something that is not UTF-8 text.")
    return Outcome(text) if text else Outcome(ending="empty_reply", error="The command printed no answer.")
