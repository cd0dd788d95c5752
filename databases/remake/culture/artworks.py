"""Works made since 1990 in the Tate collection, with their artists and materials."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import commonest, frequent, pairs, read_r


def read(package: Path) -> dict[str, pd.DataFrame]:
    rows = read_r(package / "usr/lib/R/site-library/modeldata", "tate_text")
    rows = rows[
        ~rows.title.str.contains(r"(?i)untitled|no title|title not known|[;\[]") & (rows.title.str.len() <= 60)
    ].drop_duplicates(["artist", "title"])
    rows = rows[~rows.artist.str.contains(";")]
    medium = rows.medium.str.lower()
    works = rows.assign(
        artwork_id=rows.id,
        number=rows.id,
        name=rows.title,
        artist_id=rows.artist.str.replace(r"^([^,]+), ([^,]+).*", r"\2 \1", regex=True),
        medium=medium,
        support=frequent(medium.str.extract(r" on (\w+)$")[0], 5),
        parts=medium.str.split(r", | and | on ", regex=True),
    )
    used = pairs(works, "artwork_id", material_id="parts")
    used["material_id"] = frequent(used.material_id.str.replace(r"^\d+ ", "", regex=True).str.strip(), 5)
    usual = works.dropna(subset="medium").groupby("artist_id").medium.agg(commonest)
    artists = works.groupby("artist_id").agg(first_year=("year", "min"))
    artists = artists.assign(usual_medium=usual[usual.str.len() <= 40]).reset_index()
    return {"artists": artists, "artworks": works, "artwork_materials": used}
