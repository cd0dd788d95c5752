"""Every World Series from 1903 to 2020, with what each player did in it."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.culture.baseball import databank, read_people
from toolproof_databases.recipes.frames import look_up, numbered

_BATTING = {"G": "games", "AB": "at_bats", "R": "runs", "H": "hits", "2B": "doubles", "3B": "triples", "BB": "walks"}
_BATTING |= {"HR": "home_runs", "RBI": "runs_batted_in", "SB": "stolen_bases", "SO": "strikeouts"}
_PITCHING = {"W": "wins", "L": "losses", "GS": "starts", "CG": "complete_games", "SV": "saves", "IPouts": "outs"}
_PITCHING |= {"H": "hits_allowed", "ER": "earned_runs", "HR": "home_runs_allowed", "BB": "walks", "SO": "strikeouts"}
_FIELDING = {"PO": "putouts", "A": "assists", "E": "errors", "DP": "double_plays"}
_POSITIONS = {"P": "pitcher", "C": "catcher", "1B": "first base", "2B": "second base", "3B": "third base"}
_POSITIONS |= {"SS": "shortstop", "LF": "left field", "CF": "center field", "RF": "right field"}


def read(lahman: Path) -> dict[str, pd.DataFrame]:
    """A franchise goes by the Databank's one name for it, whatever it was called at the time."""
    teams = databank(lahman, "Teams")
    series = _finals(lahman, "SeriesPost")
    for side in ("winner", "loser"):
        found = series.merge(teams, left_on=["yearID", f"teamID{side}"], right_on=["yearID", "teamID"], how="left")
        series[side] = found.franchID.to_numpy()
    franchises = databank(lahman, "TeamsFranchises").rename(columns={"franchName": "name"})
    franchises = franchises[franchises.franchID.isin(pd.concat([series.winner, series.loser]))]
    franchises = numbered(franchises, "franchise_id", "name")
    series = numbered(series, "series_id", "yearID")
    series = series.assign(
        name=series.yearID.astype(str) + " World Series",
        year=series.yearID,
        winner_id=look_up(series.winner, franchises, "franchID", "franchise_id"),
        loser_id=look_up(series.loser, franchises, "franchID", "franchise_id"),
        winning_league=series.lgIDwinner.map({"AL": "American League", "NL": "National League"}),
        games=series.wins + series.losses + series.ties,
    )
    batting = _finals(lahman, "BattingPost")
    pitching = _finals(lahman, "PitchingPost")
    fielding = _finals(lahman, "FieldingPost")
    players = _players(lahman, pd.concat([batting.playerID, pitching.playerID]))
    teams = teams[["yearID", "teamID", "franchID"]].merge(franchises[["franchID", "franchise_id"]])

    def lines(frame: pd.DataFrame, key: str, columns: dict[str, str]) -> pd.DataFrame:
        frame = frame.merge(series[["yearID", "series_id"]]).merge(players[["playerID", "player_id"]]).merge(teams)
        return numbered(frame.rename(columns=columns), key, "series_id", "player_id")

    fielding = fielding.assign(position=fielding.POS.map(_POSITIONS)).dropna(subset="position")
    return {
        "franchises": franchises,
        "series": series,
        "players": players,
        "batting_lines": lines(batting[batting.AB > 0], "batting_id", _BATTING),
        "pitching_lines": lines(pitching, "pitching_id", _PITCHING),
        "fielding_lines": lines(fielding, "fielding_id", _FIELDING),
    }


def _finals(lahman: Path, name: str) -> pd.DataFrame:
    """The series of the 1880s, also coded WS, were exhibitions."""
    frame = databank(lahman, name)
    return frame[(frame["round"] == "WS") & (frame.yearID >= 1903)].reset_index(drop=True)


def _players(lahman: Path, ids: pd.Series[str]) -> pd.DataFrame:
    players = read_people(lahman)
    players = numbered(players[players.playerID.isin(ids)], "player_id", "name", "playerID")
    inducted = databank(lahman, "HallOfFame").query("inducted == 'Y' and category == 'Player'").playerID
    career = databank(lahman, "Batting").groupby("playerID")[["G", "HR"]].sum()
    return players.assign(
        in_hall_of_fame=players.playerID.isin(inducted),
        career_games=players.playerID.map(career.G),
        career_home_runs=players.playerID.map(career.HR),
    )
