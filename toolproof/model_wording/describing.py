"""`--describe-with`: a model words the description that was inferred for a source."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from toolproof_agents.agent import Message
from toolproof_agents.models import open_model
from toolproof_agents.models.errors import ModelError
from toolproof_agents.models.protocol import Model, ModelOptions, Reply
from toolproof_databases.describe.description import Description
from toolproof_databases.describe.drafting import INSTRUCTIONS, table_prompt, with_reply
from toolproof_databases.describe.editable_file import Edited, editable_text
from toolproof_databases.describe.validation import check_flags, check_names
from toolproof_databases.domain import Domain
from toolproof_databases.errors import DescriptionError, EmptySourceError, ToolproofError
from toolproof_databases.progress import Progress
from toolproof_databases.sources.load import load_domain
from toolproof_databases.sources.resolving import Source

_ASKS = 3


@contextmanager
def errors_of(flag: str, name: str) -> Iterator[None]:
    """Report a failure under the flag that named the model. `build` takes its address from the environment."""
    try:
        yield
    except (ModelError, ToolproofError) as error:
        variable = f"{name.partition('/')[0].upper()}_BASE_URL"
        raise ToolproofError(f"{flag} {name}: {str(error).replace('--base-url', variable)}") from None


def described_by(name: str, source: Source, rows: int, progress: Progress) -> Source:
    """The source with a model's description, unless it has one already. A request shows `rows` rows of its table."""
    if source.builtin or source.edited:
        return source
    with errors_of("--describe-with", name):
        model = open_model(name, ModelOptions(), None)
        with tempfile.TemporaryDirectory() as scratch, closing(Domain(Path(scratch, source.name))) as domain:
            try:
                load_domain(replace(source, options=replace(source.options, keep_in_tables=False)), domain.folder)
            except EmptySourceError:
                return source
            description = _draft(model, domain, rows, partial(progress, f"Describing {source.name}"))
    description.wording_by = "model-drafted"
    return replace(source, edited=Edited(Path(name), editable_text(description, None), description))


def _draft(model: Model, domain: Domain, rows: int, progress: Callable[[int, int], None]) -> Description:
    description = domain.description
    stored = [
        table.model_copy(update={"columns": [c for c in table.columns if not c.parts]}) for table in description.tables
    ]
    tables = [table for table in description.tables if table.rows and not table.link]
    for done, table in enumerate(tables):
        progress(done, len(tables))
        history: list[Message | Reply] = [
            {"role": "system", "content": INSTRUCTIONS},
            {"role": "user", "content": table_prompt(domain, table, rows)},
        ]
        for left in reversed(range(_ASKS)):
            reply = model.complete(history)
            try:
                drafted = with_reply(description, table, reply.text)
                check_names(drafted, stored, table.name)
                check_flags(drafted.table(table.name), domain)
            except DescriptionError as error:
                if not left:
                    raise ToolproofError(
                        f"none of {_ASKS} replies for {table.name} was valid. {error} Try a stronger model."
                    ) from None
                history += [
                    replace(reply, text=reply.text or "(nothing)", calls=()),
                    {"role": "user", "content": str(error)},
                ]
            else:
                description = drafted
                break
    progress(len(tables), len(tables))
    return description
