"""What an agent is given for a question: its instructions and its tools."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from toolproof_apis.tools.catalog import Catalog
from toolproof_apis.tools.run_sql import RUN_SQL, RunSql
from toolproof_apis.tools.toolbox import Toolbox
from toolproof_capabilities.task import Offer, Task
from toolproof_capabilities.wording.answer_text import REFUSAL

OTHER_RETRIEVERS = 4
SYSTEM_PROMPT = f"""\
Answer the user's last question from the tools' results. Look up every fact that the answer depends on, even one that \
you think you know, and state nothing that the results do not show. The data may cover only part of its subject: a \
count, a list or a ranking is of what the data holds.

End your reply with one line that starts with "Answer:" and gives only what was asked for. Separate several items with \
semicolons, in order if the question asks for an order. Write names as the tools do, and keep at least three \
significant digits of a number. If the tools that you may use seem not to hold the answer, still try at least one of \
them, and only then end with "Answer: {REFUSAL}"."""


def offered_retrievers(domain: str, domains: Sequence[str]) -> list[str]:
    """A domain and a few others. They are the same for all its tasks, since some clients list its tools only once."""
    others = sorted(set(domains) - {domain})
    return sorted([domain, *Random(domain).sample(others, min(OTHER_RETRIEVERS, len(others)))])


def task_toolbox(catalog: Catalog, task: Task) -> Toolbox:
    """The tools that a question offers."""
    home = catalog[task.domain]
    if task.tools != "standard":
        own = {RUN_SQL: RunSql(home.domain)} if task.tools == "sql" else {}
        return Toolbox(home, catalog.limits, uuid=task.uuid, own=lambda: own)
    return Toolbox(
        home,
        catalog.limits,
        uuid=task.uuid,
        join=task.setup.join,
        collection=task.setup.collection,
        endpoints=task.setup.join is None,
        retrievers=[catalog[name] for name in task.setup.retrievers],
    )


def suits(task: Task, tools: Offer) -> bool:
    """Whether a question can be put with these tools. SQL reads no documents, and a policy is about our own tools."""
    return {"standard": True, "sql": not task.setup.retrievers, "own": not task.instructions}[tools]
