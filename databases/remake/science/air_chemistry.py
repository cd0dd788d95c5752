"""Organic compounds and how fast the atmosphere's oxidants break them down."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import pandas as pd

from remake.reading import pick

_OXIDANTS = {"OH": "hydroxyl radical", "O3": "ozone", "NO3": "nitrate radical", "Cl": "atomic chlorine"}


def read(package: Path) -> dict[str, pd.DataFrame]:
    rows = pd.read_csv(package / "great_tables/data/14-reactions.csv")
    formula = rows.cmpd_formula
    rows = rows.assign(
        compound_id=rows.cmpd_name.str.split(";").str[0],
        class_id=rows.cmpd_type,
        weight=rows.cmpd_mwt,
        formula=formula,
        inchi_key=rows.cmpd_inchikey,
        carbons=formula.str.extract(r"^C(?!l)(\d*)")[0].replace("", "1"),
        halogenated=formula.str.contains("F|Cl|Br|I"),
    ).drop_duplicates("compound_id")
    reactions = pd.concat(
        pick(rows, "compound_id", coldest=f"{key}_t_low", hottest=f"{key}_t_high").assign(
            oxidant_id=name, pk=-np.log10(rows[f"{key}_k298"]).round(2), uncertainty=100 * rows[f"{key}_uncert"]
        )
        for key, name in _OXIDANTS.items()
    ).dropna(subset="pk")
    return {"compounds": rows, "reactions": reactions}
