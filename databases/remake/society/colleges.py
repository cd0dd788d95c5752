"""US colleges and the earnings and debt of their bachelor's graduates, by field."""

from __future__ import annotations

from pathlib import Path

import duckdb
import pandas as pd

from remake.reading import pick, us_states

_OWNERSHIP = {"Public": "public", "Private, nonprofit": "private nonprofit", "Private, for-profit": "for-profit"}


def read(package: Path, geonames: Path) -> dict[str, pd.DataFrame]:
    rows = duckdb.read_parquet(str(next(package.rglob("value_check.parquet")))).df()
    rows = rows[(rows.credential_desc == "Bachelor's Degree") & (rows.earnings_horizon == "4yr_after_completion")]
    states = us_states(geonames)
    rows = rows[rows.state.isin(states)].sort_values(["unitid", "cip_code"])
    rows = rows.assign(
        state_id=rows.state.map(states),
        college_id=rows.inst_name + rows.unitid.astype(str),
        control=rows.control.map(_OWNERSHIP),
        field_id=rows.cip_desc.str.rstrip("."),
        beats_benchmark=~rows.fails_ep_state.astype("boolean"),
    )
    return {
        "states": pick(rows, "state_id", threshold="earnings_threshold_state", code="state").dropna(),
        "colleges": pick(rows, "college_id", "state_id", "control", name="inst_name", unit_number="unitid"),
        "programmes": rows.assign(graduates=rows.completers_count, debt=rows.debt_median),
    }
