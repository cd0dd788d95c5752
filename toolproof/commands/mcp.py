"""`toolproof mcp`."""

from contextlib import suppress
from typing import Annotated, Literal

import typer

import toolproof
from toolproof.commands import options
from toolproof_databases.errors import ToolproofError


def mcp(
    capability: Annotated[int, typer.Option(metavar="N", min=1, max=4, help="The capability whose tools to serve.")],
    domain: Annotated[
        str | None, typer.Option(metavar="NAME", envvar="MCP_DOMAIN", help="The domain, if the suite has several.")
    ] = None,
    collection: Annotated[
        Literal["slot", "sel"] | None, typer.Option(help="List only this collection of capability 1. Default: both.")
    ] = None,
    suite: options.Suite = None,
) -> None:
    """Serve a domain's tools over MCP on standard input and output."""
    from toolproof_capabilities.episodes.domain_offer import DomainOffer, SoleSession

    if collection and capability != 1:
        raise ToolproofError("--collection goes with --capability 1 only.")
    opened = toolproof.open_suite(suite)
    chosen = _choose_domain(domain, opened.manifest.domains)
    session = SoleSession(DomainOffer(opened, capability, chosen, collection))

    from toolproof_capabilities.episodes.mcp_server import serve_stdio

    with suppress(KeyboardInterrupt):
        serve_stdio(session.tools, session.call)


def _choose_domain(name: str | None, domains: list[str]) -> str:
    if name in domains:
        return name
    if not name and len(domains) == 1:
        return domains[0]
    problem = f"The suite has no domain {name!r}." if name else "The suite has several domains."
    raise ToolproofError(f"{problem} Set --domain or MCP_DOMAIN to one of: {', '.join(domains)}.")
