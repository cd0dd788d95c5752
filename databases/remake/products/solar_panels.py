"""Solar panels and inverters listed by the California Energy Commission in 2019."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import frequent, one_spelling, pick

_SUFFIX = r"(?i),? (?:co|inc|ltd|llc|corp|gmbh|powertec)\b(?!.*\)).*"
_CELLS = {
    "Mono-c-Si": "monocrystalline",
    "Multi-c-Si": "polycrystalline",
    "Thin Film": "thin-film",
    "CdTe": "cadmium telluride",
    "CIGS": "CIGS",
}


def read(package: Path) -> dict[str, pd.DataFrame]:
    modules, rows = (
        pd.read_csv(package / f"pvlib/data/sam-library-cec-{name}-2019-03-05.csv", skiprows=[1, 2])
        for name in ("modules", "inverters")
    )
    modules, rows = (each.assign(Name=each.Name.str.replace("_", ",")) for each in (modules, rows))
    # A panel's name is its maker's, then a model number, which is the first word with a digit.
    maker = frequent(
        modules.Name.str.extract(r"^(\D+) \S*\d")[0].str.replace(
            r"( (?!CELLS|Q\b(?!\.))[A-Z][A-Z.-]*)+$", "", regex=True
        ),
        20,
    )
    # A product line may follow the maker's name, so a name that extends another is that other.
    known = sorted(maker.dropna().unique(), key=len)
    maker = maker.map({name: next(short for short in known if f"{name} ".startswith(f"{short} ")) for name in known})
    panels = pick(
        modules, panel_id="Name", area="A_c", cells="N_s", voltage="V_oc_ref", current="I_sc_ref", bifacial="Bifacial"
    ).assign(
        maker_id=maker,
        technology=modules.Technology.map(_CELLS),
        power=modules.STC.round(1),
        efficiency=(modules.STC / modules.A_c / 10).round(1),
    )
    inverters = pick(rows, power="Paco", max_voltage="Vdcmax", night_draw="Pnt").assign(
        inverter_id=rows.Name.str.replace(":", ""),
        maker_id=rows.Name.str.extract("^([^:]+):")[0].str.strip(),
        grid_role=rows.CEC_Type.str.lower(),
    )
    named = pd.concat([panels.maker_id, inverters.maker_id], ignore_index=True).dropna()
    plain = dict(zip(named, one_spelling(named.str.replace(_SUFFIX, "", regex=True)), strict=True))
    panels, inverters = (
        each.assign(maker_id=each.maker_id.map(plain)).dropna(subset="maker_id") for each in (panels, inverters)
    )
    makers = pd.concat([panels, inverters])[["maker_id"]]
    return {
        "makers": makers.assign(
            cell_temperature=makers.maker_id.map(modules.T_NOCT.groupby(panels.maker_id).median().round(1))
        ),
        "panels": panels,
        "inverters": inverters,
    }
