"""Users' programs: started without a shell, held to limits of time and output, and ended with their children."""

from __future__ import annotations

import hashlib
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

from toolproof_agents.agent import TimeLimit
from toolproof_apis.tools.tool import Json
from toolproof_capabilities.task import Allowance
from toolproof_databases.errors import ToolproofError

EXIT_PROVIDER_ERROR = 75
"""EX_TEMPFAIL: the command's model could not be reached, so a resumed run tries the trial again."""
NOT_STARTED = (126, 127)
"""How `env`, shells and Docker exit when the program that they were to start is missing or not executable."""

MAX_OUTPUT_BYTES = 16 * 1024 * 1024
_TAIL_BYTES = 4000
_SCRIPTS = (".py", ".js", ".mjs", ".ts", ".sh", ".rb")

Overrun = Literal["timeout", "output_limit"]


@dataclass(frozen=True)
class Command:
    """A program that exists, and its arguments."""

    words: tuple[str, ...]

    @classmethod
    def parse(cls, command: str | Sequence[str], flag: str = "--agent-command") -> Command:
        """Split text as a shell would, though none starts: nothing is expanded. Errors name the option `flag`."""
        try:
            words = _split(command) if isinstance(command, str) else [os.fspath(word) for word in command]
        except ValueError as error:
            raise ToolproofError(f"{flag} cannot be split into words: {error}. Check its quotes.") from None
        if not words:
            raise ToolproofError(f"{flag} is empty. Give a program, such as 'python agent.py'.")
        if not shutil.which(words[0]):
            # The word may be a variable's assignment, whose value must not be shown.
            raise ToolproofError(
                f"{flag}: {words[0].partition('=')[0]!r} is no executable file, here or on PATH. "
                "No shell is started, so set variables beforehand, and name the interpreter: 'python agent.py'."
            )
        if words[1:] and words[1].endswith(_SCRIPTS) and not words[1].startswith("-") and not Path(words[1]).exists():
            raise ToolproofError(f"{flag}: there is no file {words[1]!r}. Check its path from this folder.")
        return cls(tuple(words))

    @property
    def name(self) -> str:
        """The program and its scripts. Runs get published, so no folder is named, and no argument: it may be a key."""
        scripts = [word for word in self.words[1:] if word.endswith(_SCRIPTS)]
        return " ".join(Path(word).name for word in (self.words[0], *scripts))

    @property
    def digest(self) -> str:
        """What tells this command from another when a run is resumed."""
        return hashlib.sha256(json.dumps(self.words).encode()).hexdigest()


@dataclass(frozen=True)
class Ended:
    """What one start of a program left behind."""

    status: int
    overrun: Overrun | None
    """The limit that it passed, if any."""
    error: str
    """What went wrong, in words. Empty after a clean exit."""
    stdout: bytes
    stderr_tail: str


class Programs:
    """The processes of one command. It is safe to share between threads. Close it when the run ends."""

    def __init__(self, command: Command, flag: str, max_seconds: float) -> None:
        self.closed = False
        self._command = command
        self._flag = flag
        self._max_seconds = max_seconds
        self._running: set[subprocess.Popen[bytes]] = set()
        self._lock = threading.Lock()

    def run(self, request: Json, environment: Mapping[str, str], budget: Allowance | None = None) -> Ended:
        """Start the program with a line of JSON on its standard input, and wait until it ends or passes a limit."""
        # Files, where a pipe would block on a program that never reads, or stay open in a child that outlives it.
        with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
            stdin.write(json.dumps(request).encode() + b"\n")
            stdin.seek(0)
            limit, process = TimeLimit.of(self._max_seconds, budget), self._start(environment, stdin, stdout, stderr)
            try:
                overrun = self._wait(process, limit.seconds, stdout, stderr)
            finally:
                self._end(process)
            stdout.seek(0)
            stderr.seek(max(0, _size(stderr) - _TAIL_BYTES))
            tail = stderr.read(_TAIL_BYTES).decode(errors="replace").strip()
            excess = {"timeout": limit.overrun, "output_limit": f"The command printed over {MAX_OUTPUT_BYTES:,} bytes."}
            error = excess[overrun] if overrun else _exit_error(process.returncode, tail)
            return Ended(process.returncode, overrun, error, stdout.read(min(_size(stdout), MAX_OUTPUT_BYTES)), tail)

    def close(self) -> None:
        """End the programs under way. Each has its own process group, which Ctrl-C does not reach."""
        with self._lock:
            self.closed = True
            running = list(self._running)
        for process in running:
            self._end(process)

    def _start(
        self, environment: Mapping[str, str], stdin: IO[bytes], stdout: IO[bytes], stderr: IO[bytes]
    ) -> subprocess.Popen[bytes]:
        words = self._command.words
        with self._lock:
            if self.closed:
                raise ToolproofError("The run has ended.")
            try:
                process = subprocess.Popen(
                    words, stdin=stdin, stdout=stdout, stderr=stderr, env=environment, start_new_session=True
                )
            except OSError as error:
                raise ToolproofError(
                    f"{self._flag}: cannot start {words[0]!r} ({error.strerror}). "
                    "A script needs a first line such as #!/bin/sh, or its interpreter before it."
                ) from None
            self._running.add(process)
        return process

    def _wait(self, process: subprocess.Popen[bytes], seconds: float, *outputs: IO[bytes]) -> Overrun | None:
        deadline = time.monotonic() + seconds
        while True:
            with suppress(subprocess.TimeoutExpired):
                process.wait(min(0.05, max(0.0, deadline - time.monotonic())))
            if any(_size(output) > MAX_OUTPUT_BYTES for output in outputs):
                return "output_limit"
            if process.returncode is not None:
                return None
            if time.monotonic() >= deadline:
                return "timeout"

    def _end(self, process: subprocess.Popen[bytes]) -> None:
        with self._lock:
            if process in self._running:
                self._running.remove(process)
                if sys.platform == "win32":
                    process.kill()
                else:
                    # macOS refuses to signal a group that holds only ended processes.
                    with suppress(ProcessLookupError, PermissionError):
                        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _exit_error(status: int, tail: str) -> str:
    how = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
    return f"The command {how}" + (f": {tail.splitlines()[-1].strip()[:500]}" if tail else ".") if status else ""


def _split(command: str) -> list[str]:
    # A backslash separates folders on Windows.
    return shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size
