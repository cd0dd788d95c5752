"""Emoji, their groups and the keywords that find them."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import frequent, pairs, pick, read_json


def read(package: Path, _unicode_notice: Path) -> dict[str, pd.DataFrame]:
    rows = pd.DataFrame(read_json(package / "en/data.json")).dropna(subset="group")
    names = read_json(package / "en/messages.json")
    emoji = pick(rows, emoji_id="label", hex_code="hexcode", position="order").assign(
        group_id=rows.group.map({each["order"]: each["message"] for each in names["groups"]}),
        subgroup_id=rows.subgroup.map({each["order"]: each["key"].replace("-", " ") for each in names["subgroups"]}),
        release=rows.version.map("Emoji {:.1f}".format),
        skin_variants=rows.skins.str.len().fillna(0),
        code_points=rows.hexcode.str.count("-") + 1,
        pictorial=rows.type == 1,
        tags=rows.tags,
    )
    tagged = pairs(emoji, "emoji_id", keyword_id="tags")
    tagged["keyword_id"] = frequent(tagged.keyword_id.where(tagged.keyword_id.str.fullmatch("[a-z]{2,}")), 3)
    return {"emoji": emoji, "emoji_keywords": tagged}
