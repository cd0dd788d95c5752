"""The US government's receipts by account, 1962 to 2014."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import pick, read_json, records


def read(package: Path) -> dict[str, pd.DataFrame]:
    rows = records(read_json(package / "data/budget.json"))
    years = [str(year) for year in range(1962, 2015)]
    rows = pick(
        rows,
        *years,
        source_id="Source category name",
        source_code="Source Category Code",
        agency_id="Agency name",
        agency_code="Agency code",
    ).assign(
        number=rows["Account code"].astype(str).str.zfill(6),
        account_id=rows["Account name"].str.strip(),
        budget_status=rows["On- or off-budget"].str.lower(),
    )
    receipts = rows.melt("account_id", years, "year", "amount")
    receipts = receipts.assign(year=receipts.year.astype(int), amount=receipts.amount.str.replace(",", "").astype(int))
    receipts = receipts.groupby(["account_id", "year"], as_index=False).sum().query("amount != 0")
    accounts = rows.drop_duplicates("account_id").merge(
        receipts.groupby("account_id", as_index=False).agg(first_year=("year", "min"))
    )
    return {"accounts": accounts, "receipts": receipts}
