"""The typefaces of Google Fonts, with their styles, scripts and variable axes."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import pairs, pick, read_json, records


def read(package: Path) -> dict[str, pd.DataFrame]:
    rows = records(read_json(package / "data/api-response.json")).assign(
        slug=lambda rows: rows.family.str.lower().str.replace(" ", "-")
    )
    licences = {slug: each["license"]["type"] for slug, each in read_json(package / "data/licenses.json").items()}
    variable = {slug: list(each["axes"]) for slug, each in read_json(package / "data/variable.json").items()}
    rows = rows.assign(family_id=rows.family, genre_id=rows.category, tags=rows.slug.map(variable))
    styles = pairs(rows, "family_id", variant="variants")
    styles = styles.assign(
        weight=styles.variant.str.extract(r"(\d+)")[0].fillna("400").astype(int),
        italic=styles.variant.str.contains("italic"),
    )
    families = rows.assign(
        licence=rows.slug.map(licences).str.replace(r",.*", "", regex=True),
        updated=rows.lastModified,
        version=rows.version.str[1:],
        weights=rows.family.map(styles.groupby("family_id").weight.nunique()),
        variable=rows.tags.notna(),
    )
    axes = pick(records(read_json(package / "data/axis-registry.json")), "tag", axis_id="name")
    return {
        "families": families,
        "styles": styles,
        "family_scripts": pairs(rows, "family_id", script_id="subsets"),
        "axes": axes,
        "family_axes": pairs(rows, "family_id", tag="tags").merge(axes),
    }
