"""The countries that both Gapminder and ISO 3166 list, with their subdivisions and their demography."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import read_csv, read_json
from toolproof_databases.recipes.frames import distinct, look_up, numbered

# Each count of the UN's five-year age groups, by the ages at which its first and last group start.
_AGES = {"under_5": (0, 0), "aged_5_to_14": (5, 10), "aged_15_to_24": (15, 20), "aged_25_to_44": (25, 40)}
_AGES |= {"aged_45_to_64": (45, 60), "aged_65_to_79": (65, 75), "aged_80_or_over": (80, 100)}


def read(bokeh: Path, pycountry: Path) -> dict[str, pd.DataFrame]:
    """Yearly records run from 1964 to 2013, and the UN's estimates every five years from 1955 to 2020."""
    countries = (
        _sample(bokeh, "gapminder_regions.csv")
        .drop_duplicates("ID")
        .merge(_iso(pycountry, "3166-1"), left_on="ID", right_on="alpha_2")
    )
    countries = numbered(countries.assign(name=countries.common_name.fillna(countries.name)), "country_id", "name")
    group = countries.Group.replace({"America": "Americas"}).str.replace("&", "and")
    regions = distinct(group, "region_id")
    people = _sample(bokeh, "population.csv.gz")
    people["country_id"] = people.LocID.map(countries.set_index(countries.numeric.astype(int)).country_id)
    totals = people.groupby(["Year", "country_id"]).Value.sum()
    countries = countries.assign(
        region_id=look_up(group, regions, "name", "region_id"),
        **{f"population_{year}": countries.country_id.map(totals[year]) for year in (1950, 2050, 2075, 2100)},
    )
    subdivisions = numbered(_iso(pycountry, "3166-2"), "subdivision_id", "name", "code")
    subdivisions = subdivisions.assign(
        name=subdivisions.name.str.replace(r" \[.*", "", regex=True),
        type=subdivisions.type.str.lower(),
        top_level=subdivisions.parent.isna(),
        country_id=look_up(subdivisions.code.str[:2], countries, "alpha_2", "country_id"),
    )
    years = _sample(bokeh, "gapminder.csv.gz").merge(
        countries[["Country", "country_id"]], left_on="country", right_on="Country"
    )
    years = years.dropna(subset=["fertility", "life_expectancy", "population"], how="all")
    return {
        "regions": regions,
        "countries": countries,
        "subdivisions": subdivisions.dropna(subset="country_id"),
        "yearly_records": _dated(years, countries, "record_id"),
        "population_estimates": _dated(_estimates(people), countries, "estimate_id"),
    }


def _sample(bokeh: Path, name: str) -> pd.DataFrame:
    return read_csv(bokeh / f"bokeh_sampledata/_data/{name}")


def _iso(pycountry: Path, part: str) -> pd.DataFrame:
    return pd.DataFrame(read_json(pycountry / f"pycountry/databases/iso{part}.json")[part])


def _dated(frame: pd.DataFrame, countries: pd.DataFrame, key: str) -> pd.DataFrame:
    name = look_up(frame.country_id, countries, "country_id", "name") + " in " + frame.year.astype(str)
    return numbered(frame.assign(name=name), key, "country_id", "year")


def _estimates(people: pd.DataFrame) -> pd.DataFrame:
    people = people[people.Year.between(1955, 2020)].rename(columns={"Year": "year"})
    counts = {name: people.Value.where(people.AgeGrpStart.between(*ages)) for name, ages in _AGES.items()}
    counts |= {"males": people.Value.where(people.Sex == "Male"), "females": people.Value.where(people.Sex == "Female")}
    return people.assign(**counts).groupby(["country_id", "year"], as_index=False)[list(counts)].sum()
