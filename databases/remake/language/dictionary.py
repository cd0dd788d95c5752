"""Common English words and their senses in WordNet."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import read_fields

_NOUN_FIELDS = """
general_concepts acts animals artifacts attributes body_parts cognition communication events feelings food groups
locations motives natural_objects people phenomena plants possessions processes quantities relations shapes states
substances time
"""
_VERB_FIELDS = """
bodily_care changing thinking telling competing consuming touching creating feeling_emotion moving perceiving owning
social_life being weather
"""
_FIELDS = {number: name.replace("_", " ") for number, name in enumerate((_NOUN_FIELDS + _VERB_FIELDS).split(), 3)}


def read(package: Path) -> dict[str, pd.DataFrame]:
    folder = package / "usr/share/wordnet"
    counts = {
        (key.split("%")[0], key.split("%")[1][0], int(number)): int(count)
        for key, number, count in read_fields(folder / "cntlist.rev")
    }
    rows = []
    for code, part in (("1", "noun"), ("2", "verb")):
        synsets = {fields[0]: fields for fields in read_fields(folder / f"data.{part}", comment="|")}
        for word, _, size, *rest in read_fields(folder / f"index.{part}", comment="|"):
            for number, offset in enumerate(rest[-int(size) :] if word.isalpha() and len(word) > 2 else (), 1):
                fields = synsets[offset]
                members = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
                # A proper name has a capital, and the pointer ";u" marks slang and slurs.
                if word not in members or ";u" in fields:
                    continue
                others = [each for each in members if each != word]
                rows.append(
                    {
                        "word_id": word,
                        "part_of_speech": part,
                        "field_id": _FIELDS[int(fields[1])],
                        "uses": counts.get((word, code, number), 0),
                        "synonyms": len(others),
                        "narrower": fields.count("~"),
                        "synonym": others[0] if others else None,
                        "broader": synsets[fields[fields.index("@") + 1]][4] if "@" in fields else None,
                    }
                )
    senses = pd.DataFrame(rows)
    senses = senses.assign(occurrences=senses.groupby("word_id").uses.transform("sum")).query("occurrences >= 5")
    words = senses.sort_values("uses", ascending=False, kind="stable").drop_duplicates("word_id")
    words = words.assign(
        letters=words.word_id.str.len(),
        main_use=words.part_of_speech,
        broader=words.broader.str.replace("_", " "),
        synonym=words.synonym.str.replace("_", " "),
    )
    return {"words": words, "senses": senses}
