"""PCI chips, their vendors and the boards built on them."""

from __future__ import annotations

import re
from pathlib import Path

import pandas as pd

from toolproof_databases.recipes.frames import look_up


def read(package: Path) -> dict[str, pd.DataFrame]:
    vendors, chips, boards = [], [], []
    for line in (package / "usr/share/misc/pci.ids").read_text(encoding="utf-8").split("\nC 00")[0].splitlines():
        if found := re.fullmatch(r"(\t*)([0-9a-f]{4})(?: (\w{4}))?  (.+)", line.replace(";", ",")):
            indent, code, subsystem, name = found.groups()
            if not indent:
                vendors.append({"vendor_id": name, "code": f"0x{code}"})
            elif not subsystem:
                chips.append({"chip_id": name, "vendor_id": vendors[-1]["vendor_id"], "code": f"0x{code}"})
            else:
                boards.append(
                    {"chip_id": chips[-1]["chip_id"], "seller": f"0x{code}", "code": f"0x{subsystem}", "product": name}
                )
    firms = pd.DataFrame(vendors).drop_duplicates("vendor_id", keep=False)
    parts = pd.DataFrame(chips)
    cards = pd.DataFrame(boards)
    firms["registered"] = firms.vendor_id.map(parts.vendor_id.value_counts()).fillna(0)
    parts = parts.drop_duplicates("chip_id", keep=False).loc[lambda rows: rows.vendor_id.isin(firms.vendor_id)]
    cards = (
        cards[cards.chip_id.isin(parts.chip_id)]
        .assign(vendor_id=look_up(cards.seller, firms, "code", "vendor_id"))
        .dropna()
    )
    parts = parts.merge(
        cards.groupby("chip_id", as_index=False).agg(board_count=("code", "size"), builders=("vendor_id", "nunique"))
    )
    return {
        "vendors": firms[firms.vendor_id.isin([*parts.vendor_id, *cards.vendor_id])],
        "chips": parts,
        "boards": cards,
    }
