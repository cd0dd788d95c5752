"""Programming, markup and data languages, with their file extensions and interpreters."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import frequent, pairs, pick, run_node

_DUMP = "import('./index.js').then(languages => console.log(JSON.stringify(Object.values(languages))))"


def read(package: Path) -> dict[str, pd.DataFrame]:
    rows = pd.DataFrame(run_node(package, _DUMP))
    rows["language_id"] = (
        rows.pop("name").str.replace("++", " plus plus").str.replace("#", " sharp").str.replace("*", " star")
    )
    languages = pick(rows, "language_id", kind="type", colour="color").assign(
        scope=rows.tmScope.replace("none", None),
        editor_mode=frequent(rows.aceMode, 3),
        aliases=rows.aliases.str.len().fillna(0),
        file_names=rows.filenames.str.len().fillna(0),
        main_extension=rows.extensions.str[0],
    )
    extensions = pairs(rows, "language_id", extension_id="extensions")
    return {
        "languages": languages,
        "language_extensions": extensions.assign(extension_id=extensions.extension_id.str.lower()),
        "language_interpreters": pairs(rows, "language_id", interpreter_id="interpreters"),
    }
