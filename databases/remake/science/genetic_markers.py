"""Microhaplotype markers of the human genome and their diversity in four world regions."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import pick


def read(package: Path) -> dict[str, pd.DataFrame]:
    markers, populations, diversity = (
        pd.read_csv(package / f"microhapdb-0.12/microhapdb/data/{name}.csv")
        for name in ("marker", "population", "marker-aes")
    )
    study = markers.Source.str.split(";").str[0].str.replace(r"(\d{4})", r" \1", regex=True)
    markers = pick(markers, marker_id="Name", variants="NumVars", length="Extent", start="Start").assign(
        chromosome_id=markers.Chrom.str.removeprefix("chr"),
        study_id=study,
        year=study.str.extract(r"(\d{4})")[0],
        first_variant=markers.RSIDs.str.split(";").str[0],
    )
    populations = pick(populations[populations.ID.isin(["AFR", "EAS", "EUR", "SAS"])], code="ID", population_id="Name")
    estimates = pick(diversity, marker_id="Marker", code="Population", alleles="Ae").merge(populations)
    return {"markers": markers, "estimates": estimates}
