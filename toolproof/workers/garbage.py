"""How often our processes, and a caller's during a run, look for reference cycles."""

import gc


def collect_less_often() -> None:
    """At Python's default of every 700 new objects, walking the tasks and indexes in memory takes half of a `score`."""
    gc.set_threshold(50_000, 4, 4)
