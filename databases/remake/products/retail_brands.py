"""Chains of shops, restaurants, banks and hotels, and the countries where they trade."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import cldr_names, frequent, pairs, read_json

_SECTORS = {
    "shop": "shops",
    "amenity": "amenities",
    "tourism": "tourism",
    "leisure": "leisure",
    "office": "offices",
    "healthcare": "healthcare",
}


def read(package: Path, cldr: Path) -> dict[str, pd.DataFrame]:
    countries = {code.lower(): name for code, name in cldr_names(cldr, "territories").items() if code.isalpha()}
    rows = pd.DataFrame(
        {
            "brand_id": item["displayName"],
            "index_id": item["id"],
            "sector": _SECTORS.get(path.split("/")[1]),
            "trade_id": path.split("/")[2].replace("_", " "),
            "wikidata": item["tags"].get("brand:wikidata"),
            "cuisine": item["tags"].get("cuisine"),
            "places": [countries.get(str(place)) for place in item["locationSet"]["include"]],
        }
        for path, listed in read_json(package / "dist/json/nsi.json")["nsi"].items()
        if path.startswith("brands/")
        for item in listed["items"]
    )
    rows = (
        rows[rows.places.map(all) & rows.brand_id.str.fullmatch(r"[ -:A-ž]+")]
        .dropna(subset=["wikidata", "sector"])
        .drop_duplicates("brand_id")
    )
    brands = rows.assign(
        trade_id=frequent(rows.trade_id, 20),
        cuisine=frequent(rows.cuisine.mask(rows.cuisine.str.contains(";")).str.replace("_", " "), 5),
        markets=rows.places.str.len(),
    ).dropna(subset="trade_id")
    return {
        "trades": brands.drop_duplicates("trade_id"),
        "brands": brands,
        "brand_countries": pairs(brands, "brand_id", country_id="places"),
    }
