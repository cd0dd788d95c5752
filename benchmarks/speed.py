"""What the harness costs, with each figure beside its baseline from the same run, as a Markdown table.

    uv run --group benchmarks python benchmarks/speed.py [--suite DIR] [--large-suite DIR] [--only ROW]...

Figures are CPU time unless they say otherwise. Exits 1 if a target is missed. Linux only, since it reads /proc.
"""

import argparse
import platform
import sys
import tempfile
from pathlib import Path

import duckdb
from measures import catalog, chains, episodes, growth, load, requests, runner, scoring, shortlist, training, uploads
from measures.figures import HEADING, Setting

import toolproof
from toolproof.workers.pool import usable_cores

MEASURES = {
    "episodes": episodes.measure,
    "jobs": episodes.measure_jobs,
    "requests": requests.measure,
    "catalog": catalog.measure_place,
    "start": catalog.measure_start,
    "discovery": catalog.measure_search,
    "score": scoring.measure,
    "chain": chains.measure,
    "growth": growth.measure,
    "build": growth.measure_build,
    "runner": runner.measure,
    "load": load.measure,
    "uploads": uploads.measure,
    "shortlist": shortlist.measure,
    "training": training.measure,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--suite", metavar="DIR", help="default: core")
    parser.add_argument("--large-suite", type=Path, metavar="DIR", help="default: 100 copies of one of its domains")
    parser.add_argument("--only", action="append", choices=MEASURES, help="measure only these rows")
    parser.add_argument("--limit", type=int, metavar="N", help="only N tasks, or N calls under load")
    parser.add_argument("--top-k-tools", type=int, metavar="N", default=toolproof.LoopLimits.top_k_tools)
    arguments = parser.parse_args()
    try:
        suite = toolproof.open_suite(arguments.suite)
        if arguments.large_suite:
            toolproof.open_suite(arguments.large_suite)
    except toolproof.ToolproofError as error:
        parser.error(str(error))
    print(
        f"Suite `{suite.manifest.name}`; {usable_cores()} cores, {platform.machine()}; "
        f"Python {platform.python_version()}, DuckDB {duckdb.__version__}.\n\n{HEADING}",
        flush=True,
    )
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        setting = Setting(suite, arguments.large_suite, arguments.limit, arguments.top_k_tools, Path(scratch))
        for name in dict.fromkeys(arguments.only or MEASURES):
            for figure in MEASURES[name](setting):
                print(figure.row(), flush=True)
                missed |= figure.missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
