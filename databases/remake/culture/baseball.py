"""Major League Baseball from 2005 to 2016, the last season whose salaries the Baseball Databank has."""

from __future__ import annotations

from pathlib import Path
from zipfile import ZipFile

import pandas as pd

from remake.reading import read_csv, read_ourairports
from toolproof_databases.recipes.frames import look_up, numbered

FIRST, LAST = 2005, 2016
_HANDS = {"L": "left", "R": "right"}
_SIDES = {"L": "left-handed", "R": "right-handed", "B": "from both sides"}
_COUNTRIES = {"USA": "United States", "CAN": "Canada", "D.R.": "Dominican Republic", "P.R.": "Puerto Rico"}
_COUNTRIES |= {"V.I.": "US Virgin Islands"}
_BATTING = {"G": "games", "AB": "at_bats", "R": "runs", "H": "hits", "2B": "doubles", "HR": "home_runs"}
_BATTING |= {"RBI": "runs_batted_in", "SB": "stolen_bases", "BB": "walks"}
_PITCHING = {"W": "wins", "L": "losses", "GS": "starts", "SV": "saves", "SO": "strikeouts", "ER": "earned_runs"}


def read(lahman: Path, ourairports: Path) -> dict[str, pd.DataFrame]:
    """The teams of those seasons, and everyone who played for or managed one."""
    states = _states(ourairports)
    teams = numbered(_seasons(lahman, "Teams"), "team_id", "yearID", "name")
    franchises = databank(lahman, "TeamsFranchises").rename(columns={"franchName": "name"})
    franchises = numbered(franchises[franchises.franchID.isin(teams.franchID)], "franchise_id", "name")
    franchises["first_season"] = franchises.franchID.map(databank(lahman, "Teams").groupby("franchID").yearID.min())
    ballparks, teams = _ballparks(lahman, teams, states)
    people, batting = read_people(lahman), databank(lahman, "Batting")
    players = _players(people, batting, states)
    colleges, players = _colleges(lahman, players, states)
    stints = _seasons(lahman, "Managers").merge(teams[["yearID", "teamID", "team_id"]])
    stints = stints.groupby(["playerID", "team_id"], as_index=False)[["W", "L"]].sum()
    managers = numbered(people[people.playerID.isin(stints.playerID)], "manager_id", "name", "playerID")
    stints = stints.merge(managers[["playerID", "manager_id"]]).rename(columns={"W": "wins", "L": "losses"})

    def per_team(frame: pd.DataFrame, key: str, columns: dict[str, str]) -> pd.DataFrame:
        # Someone who left a team and came back within a season has two rows with it.
        frame = frame.merge(teams[["yearID", "teamID", "team_id"]]).merge(players[["playerID", "player_id"]])
        frame = frame.groupby(["player_id", "team_id"], as_index=False)[list(columns)].sum()
        return numbered(frame.rename(columns=columns), key, "player_id", "team_id")

    return {
        "states": states,
        "franchises": franchises,
        "ballparks": ballparks,
        "teams": _teams(teams, franchises),
        "colleges": colleges,
        "players": players,
        "managers": managers,
        "managing_stints": numbered(stints, "stint_id", "manager_id", "team_id"),
        "batting_seasons": per_team(batting[batting.AB > 0], "batting_id", _BATTING),
        "pitching_seasons": per_team(_seasons(lahman, "Pitching"), "pitching_id", _PITCHING),
        "salaries": per_team(_seasons(lahman, "Salaries"), "salary_id", {"salary": "amount"}),
    }


def databank(lahman: Path, name: str) -> pd.DataFrame:
    """One of the Baseball Databank's core files."""
    with ZipFile(lahman / "lahman/data/_source.zip") as archive:
        return read_csv(archive.open(f"baseballdatabank-2021.2/core/{name}.csv"))


def _seasons(lahman: Path, name: str) -> pd.DataFrame:
    frame = databank(lahman, name)
    return frame[frame.yearID.between(FIRST, LAST)]


def _states(ourairports: Path) -> pd.DataFrame:
    regions = read_ourairports(ourairports, "regions")
    return numbered(regions[(regions.iso_country == "US") & (regions.local_code != "U-A")], "state_id", "name")


def _ballparks(lahman: Path, teams: pd.DataFrame, states: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A team's ballpark is the one where it played most of its home games."""
    games = databank(lahman, "HomeGames").rename(columns={"year.key": "yearID", "team.key": "teamID"})
    games = games.sort_values(["games", "park.key"]).drop_duplicates(["yearID", "teamID"], keep="last")
    teams = teams.merge(games[["yearID", "teamID", "park.key"]], how="left")
    parks = databank(lahman, "Parks").rename(columns={"park.name": "name"})
    parks = numbered(parks[parks["park.key"].isin(teams["park.key"])], "ballpark_id", "name")
    parks["state_id"] = look_up(parks.state, states, "local_code", "state_id")
    return parks, teams.assign(ballpark_id=look_up(teams["park.key"], parks, "park.key", "ballpark_id"))


def _teams(teams: pd.DataFrame, franchises: pd.DataFrame) -> pd.DataFrame:
    names = {"yearID": "season", "W": "wins", "L": "losses", "R": "runs_scored", "RA": "runs_allowed", "E": "errors"}
    return teams.assign(
        name=teams.yearID.astype(str) + " " + teams.name,
        franchise_id=look_up(teams.franchID, franchises, "franchID", "franchise_id"),
        league=teams.lgID.map({"AL": "American League", "NL": "National League"}),
        division=teams.lgID + " " + teams.divID.map({"E": "East", "C": "Central", "W": "West"}),
        won_division=teams.DivWin == "Y",
        won_pennant=teams.LgWin == "Y",
    ).rename(columns=names | {"ERA": "earned_run_average", "DP": "double_plays"})


def read_people(lahman: Path) -> pd.DataFrame:
    """Everyone in the Databank, with names, dates and codes made readable."""
    people = databank(lahman, "People")
    born = people[["birthYear", "birthMonth", "birthDay"]].set_axis(["year", "month", "day"], axis=1)
    return people.assign(
        name=people.nameFirst + " " + people.nameLast,
        birth_date=pd.to_datetime(born, errors="coerce"),
        birth_country=people.birthCountry.replace(_COUNTRIES),
        bats=people.bats.map(_SIDES),
        throws=people.throws.map(_HANDS),
    ).rename(
        columns={
            "birthCity": "birth_city",
            "birthYear": "birth_year",
            "debut": "debut_date",
            "nameGiven": "given_names",
        }
    )


def _players(people: pd.DataFrame, batting: pd.DataFrame, states: pd.DataFrame) -> pd.DataFrame:
    active = batting.playerID[batting.yearID.between(FIRST, LAST)]
    players = numbered(people[people.playerID.isin(active)], "player_id", "name", "playerID")
    state = players.birthState.where(players.birthCountry == "USA")
    return players.assign(birth_state_id=look_up(state, states, "local_code", "state_id"))


def _colleges(lahman: Path, players: pd.DataFrame, states: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A player's college is the last one that he played for."""
    last = (
        databank(lahman, "CollegePlaying").sort_values(["yearID", "schoolID"]).drop_duplicates("playerID", keep="last")
    )
    school = look_up(players.playerID, last, "playerID", "schoolID")
    colleges = databank(lahman, "Schools").rename(columns={"name_full": "name"})
    colleges = numbered(colleges[colleges.schoolID.isin(school)], "college_id", "name", "schoolID")
    colleges["state_id"] = look_up(colleges.state, states, "local_code", "state_id")
    return colleges, players.assign(college_id=look_up(school, colleges, "schoolID", "college_id"))
