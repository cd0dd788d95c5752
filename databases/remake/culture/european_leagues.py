"""Matches in five European football leagues, 2013 to 2017."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import pick, read_json, records


def read(package: Path) -> dict[str, pd.DataFrame]:
    rows = records(read_json(package / "data/football.json")).dropna()
    matches = pick(
        rows,
        "date",
        league_id="division",
        home_id="home_team",
        away_id="away_team",
        home_goals="home_score",
        away_goals="away_score",
    )
    matches["result"] = (rows.home_score - rows.away_score).clip(-1, 1).map({1: "home win", 0: "draw", -1: "away win"})
    sides = pd.concat(
        pick(
            matches,
            "date",
            "league_id",
            club_id=f"{own}_id",
            goals_scored=f"{own}_goals",
            goals_conceded=f"{other}_goals",
        )
        for own, other in (("home", "away"), ("away", "home"))
    ).reset_index(drop=True)
    lead = sides.goals_scored - sides.goals_conceded
    # A season starts in July.
    sides = sides.assign(
        year=(pd.to_datetime(sides.date) - pd.DateOffset(months=6)).dt.year,
        wins=lead > 0,
        draws=lead == 0,
        defeats=lead < 0,
        clean=sides.goals_conceded == 0,
    )
    seasons = sides.groupby(["club_id", "year"], as_index=False).sum(numeric_only=True)
    seasons = seasons.assign(
        points=3 * seasons.wins + seasons.draws,
        campaign_id=seasons.club_id + " " + seasons.year.map(lambda year: f"{year}/{year - 1999}"),
    )
    clubs = sides.groupby(["club_id", "league_id"], as_index=False).agg(clean_sheets=("clean", "sum"))
    return {
        "clubs": clubs,
        "campaigns": seasons,
        "matches": matches.assign(
            goals=rows.home_score + rows.away_score, margin=(rows.home_score - rows.away_score).abs()
        ),
    }
