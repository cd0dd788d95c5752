"""Counts, shares and long texts, as messages and reports word them."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    """For example, "1 task" or "1,200 tasks"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def first_few(items: Sequence[object], most: int) -> str:
    """For example, "4, 8, 15 and 3 more"."""
    return ", ".join(map(str, items[:most])) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def percent(share: float) -> str:
    """A share to one decimal place, which never rounds to 0% or 100% unless it is."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def shortened(text: str, most: int = 200) -> str:
    """The text on one line of at most this many characters."""
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"
