"""A row of the table, and how subject and baseline take turns."""

import statistics
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from toolproof import Suite


class Setting(NamedTuple):
    suite: Suite
    large_suite: Path | None
    limit: int | None
    top_k_tools: int
    scratch: Path


class Figure(NamedTuple):
    """Seconds, or with `unit`, an amount. `target` is the most, or the least, for the ratio or else the cost."""

    work: str
    cost: float
    baseline: str = ""
    base: float | None = None
    target: float | None = None
    unit: str = ""
    at_least: bool = False

    @property
    def missed(self) -> bool:
        reached = self.cost / self.base if self.base else self.cost
        return self.target is not None and (reached < self.target if self.at_least else reached > self.target)

    def row(self) -> str:
        base, ratio, target = "", "", ""
        if self.base:
            base, ratio = f"{self.baseline}: {self._amount(self.base)}", f"{self.cost / self.base:.2f}x"
        if self.target is not None:
            bound = f"{self.target:g}x" if self.base else self._amount(self.target)
            target = f"at {'least' if self.at_least else 'most'} {bound}, {'**missed**' if self.missed else 'met'}"
        return f"| {self.work} | {self._amount(self.cost)} | {base} | {ratio} | {target} |"

    def _amount(self, value: float) -> str:
        return f"{round(value, 1):,g} {self.unit}" if self.unit else duration(value)


HEADING = "| Work | Toolproof | Baseline | Ratio | Target |\n|---|--:|---|--:|---|"


def duration(seconds: float) -> str:
    if seconds < 0.001:
        return f"{seconds * 1e6:.0f} µs"
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def cpu_of(work: Callable[[], object]) -> float:
    before = time.process_time()
    work()
    return time.process_time() - before


def in_turns(
    rounds: int, *measures: Callable[[], float], middle: Callable[[Iterable[float]], float] = statistics.median
) -> list[float]:
    """The middle figure of each. They take turns, so that a change in the machine's speed falls on all alike."""
    return [
        middle(column) for column in zip(*([measure() for measure in measures] for _ in range(rounds)), strict=True)
    ]
