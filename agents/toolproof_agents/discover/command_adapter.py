"""A user's program as an adapter: started for each stage, without a shell and without our credentials."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence

from toolproof_agents.adapters.programs import EXIT_PROVIDER_ERROR, NOT_STARTED, Command, Programs
from toolproof_agents.discover.protocol import TrialFailure, json_object
from toolproof_agents.models.errors import AccessError, ProviderError
from toolproof_apis.tools.tool import Json
from toolproof_databases.progress import once

_OUR_PREFIXES = ("TOOLPROOF_", "QVERIS_")
"""Beside credentials, these say where the suite is, and with it the constraints."""
_FLAG = "--adapter-command"


class CommandAdapter:
    """A program as an adapter. The variable `token_env` is kept from it, and `notify` is told of its first failure."""

    def __init__(
        self,
        command: str | Sequence[str],
        max_seconds: float,
        token_env: str | None = None,
        notify: Callable[[str], None] | None = None,
    ) -> None:
        parsed = Command.parse(command, _FLAG)
        self.name = parsed.name
        self.revision = f"command/{parsed.digest[:12]}"
        self._programs = Programs(parsed, _FLAG, max_seconds)
        self._notify = once(notify)
        self._environment = {
            name: value
            for name, value in os.environ.items()
            if name != token_env and not name.upper().startswith(_OUR_PREFIXES)
        }

    def decide(self, request: dict[str, Json]) -> dict[str, Json]:
        ended = self._programs.run(request, self._environment)
        if not ended.overrun and ended.status in (EXIT_PROVIDER_ERROR, *NOT_STARTED):
            raise (AccessError if ended.status in NOT_STARTED else ProviderError)(ended.error)
        reason: str
        if ended.error:
            reason, error = ended.overrun or "process_failed", ended.error
        elif (reply := json_object(ended.stdout)) is not None:
            return reply
        else:
            text = ended.stdout.decode("utf-8-sig", "replace")
            reason, error = "invalid_output", f"The command printed no single JSON object: {text[:200]}"
        if not self._programs.closed:
            self._notify(f"The adapter failed, and such trials count as failures. {error}")
        raise TrialFailure("adapter", reason, error)

    def close(self) -> None:
        """End the programs under way."""
        self._programs.close()
