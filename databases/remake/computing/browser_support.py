"""Web platform features and the browser releases that first supported them."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import pairs, pick, read_json, records

_LEVELS = {"y": "full", "a": "partial", "n": "no", "p": "no"}


def read(package: Path) -> dict[str, pd.DataFrame]:
    data = read_json(package / "fulldata-json/data-2.0.json")
    agents = data["agents"]
    browsers = pick(records(agents.values()), "prefix", browser_id="browser", platform="type")
    releases = pd.DataFrame(
        {"browser_id": agent["browser"], "agent": key, **release}
        for key, agent in agents.items()
        for release in agent["version_list"]
        if release["release_date"]
    )
    releases = releases.assign(
        release_id=releases.browser_id + " " + releases.version,
        released=pd.to_datetime(releases.release_date, unit="s"),
        usage=releases.global_usage.round(3),
    )
    dates = {key: dict(zip(own.version, own.released, strict=True)) for key, own in releases.groupby("agent")}
    features = pd.DataFrame(data["data"].values()).assign(slug=list(data["data"]))
    features = features.assign(
        feature_id=features.title,
        standing=features.status.map(data["statuses"]),
        full_support=features.usage_perc_y,
        partial_support=features.usage_perc_a,
    )
    support = []
    for feature in features.itertuples():
        for key, dated in dates.items():
            marks = {version: feature.stats[key][version][0] for version in dated}
            years = [dated[version].year for version, mark in marks.items() if mark == "y"]
            support.append(
                (
                    feature.feature_id,
                    agents[key]["browser"],
                    _LEVELS.get([*marks.values()][-1]),
                    min(years, default=None),
                    len(years),
                )
            )
    return {
        "browsers": browsers,
        "releases": releases,
        "features": features,
        "feature_topics": pairs(features, "feature_id", topic_id="categories"),
        "support": pd.DataFrame(support, columns=["feature_id", "browser_id", "level", "since", "supporting_releases"]),
    }
