"""The films in competition at the Cannes Film Festival since 1946."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import cldr_names, pairs, read_csv


def read(package: Path, cldr: Path) -> dict[str, pd.DataFrame]:
    rows = read_csv(package / "great_tables/data/09-films.csv").replace("NA", None)
    hours, minutes = (rows.run_time.str.extract(rf"(\d+){unit}")[0].astype(float).fillna(0) for unit in "hm")
    films = rows.assign(
        film_id=rows.index,
        name=rows.title,
        festival_id=rows.year.astype(str),
        director_id=rows.director.mask(rows.director.str.contains(",")),
        runtime=(60 * hours + minutes).replace(0, None),
        imdb_id=rows.imdb_url.str.extract(r"(tt\d+)")[0],
        territories=rows.countries_of_origin.str.split(","),
        languages=rows.languages.str.split(","),
        coproduction=rows.countries_of_origin.str.contains(","),
    )

    def named(kind: str, key: str) -> pd.DataFrame:
        links = pairs(films, "film_id", **{key: kind})
        return links.assign(**{key: links[key].map(cldr_names(cldr, kind))})

    return {
        "directors": films.groupby("director_id", as_index=False).agg(debut=("year", "min")),
        "films": films,
        "film_countries": named("territories", "country_id"),
        "film_languages": named("languages", "language_id"),
    }
