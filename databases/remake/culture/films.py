"""Films of 1940 to 2014 for which Wikidata has one director and a box-office gross."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import frequent, pairs
from toolproof_databases.recipes.frames import distinct, look_up
from toolproof_databases.recipes.packages import read_sqlite

MIN_FILMS = 5
"""An actor or a studio in fewer of these films is left out."""

# A gross of under 1,000 dollars is one that was entered in millions.
_FILMS = """
SELECT ID AS film_id, replace(Title, ';', ',') AS title, imdbID AS imdb_id, Year AS year, Runtime AS runtime,
       omdb.Rating AS age_rating, Metacritic AS metascore, Meter AS tomatometer, tomatoes.Rating AS critic_rating,
       Reviews AS reviews, round(BoxOffice) AS box_office, Oscars AS oscars,
       Director, Genre, "Cast", Language, Country, Production
FROM omdb JOIN tomatoes USING (ID) WHERE BoxOffice >= 1000 AND Director != '' AND Director NOT LIKE '%,%'
"""
# The lists are joined by commas, which also come before the suffix of a name.
_SEPARATOR = r", (?!(?:Jr|Sr|Inc|Ltd|LLC|II|III)\b)"


def read(bokeh: Path) -> dict[str, pd.DataFrame]:
    """The films, with their directors, genres, and frequent actors and studios."""
    films = read_sqlite(bokeh / "bokeh_sampledata/_data/movies.db", _FILMS)
    directors = distinct(films.Director, "director_id")
    films = films.assign(
        director_id=look_up(films.Director, directors, "name", "director_id"),
        only_language=films.Language.where(~films.Language.str.contains(",")),
        only_country=films.Country.where(~films.Country.str.contains(",")),
    )
    tables = {"directors": directors, "films": films}
    for noun, column in {"actor": "Cast", "genre": "Genre", "studio": "Production"}.items():
        listed = pairs(films.assign(names=films[column].str.split(_SEPARATOR, regex=True)), "film_id", name="names")
        listed = listed[listed.name != ""].drop_duplicates()
        tables[f"{noun}s"] = distinct(frequent(listed.name, MIN_FILMS), f"{noun}_id")
        tables[f"film_{noun}s"] = listed.merge(tables[f"{noun}s"])
    return tables
