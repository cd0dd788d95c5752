"""Cameras, interchangeable lenses and their mounts, with lens calibrations."""

from __future__ import annotations

from pathlib import Path
from xml.etree.ElementTree import parse

import pandas as pd

from remake.reading import one_spelling, pairs

_COMPANY = r"(?i)[ ,]+(?:corporation|imaging|optical|co\b|camera|computer|photo film|techwin|company|corp\b).*"


def read(package: Path) -> dict[str, pd.DataFrame]:
    roots = [
        parse(file).getroot() for file in sorted(package.glob("usr/share/lensfun/*/*.xml")) if file.stem != "generic"
    ]
    cameras = pd.DataFrame(
        (each.findtext("model"), each.findtext("maker"), each.findtext("mount"), float(each.findtext("cropfactor")))
        for root in roots
        for each in root.iter("camera")
    )
    cameras = cameras.set_axis(["camera_id", "maker_id", "mount_id", "crop_factor"], axis=1).drop_duplicates(
        "camera_id"
    )
    # Lensfun starts the name of a built-in lens's mount in lower case.
    cameras["fixed_lens"] = cameras.mount_id.str[0].str.islower()
    cameras["mount_id"] = cameras.mount_id.mask(cameras.fixed_lens)
    lenses = pd.DataFrame(
        {
            "lens_id": each.findtext("model"),
            "maker_id": each.findtext("maker"),
            "mounts": [mount.text for mount in each.iter("mount")],
            "test_crop": float(each.findtext("cropfactor")),
            "vignetting": len(each.findall(".//vignetting")),
            "distortions": [one.attrib for one in each.iter("distortion")],
        }
        for root in roots
        for each in root.iter("lens")
        if each.findtext("mount")[0].isupper()
    ).drop_duplicates("lens_id")
    focal = lenses.lens_id.str.extract(r"([\d.]+)(?:-([\d.]+))? ?mm").astype(float)
    lenses = lenses.assign(
        shortest_focal=focal[0],
        longest_focal=focal[1].fillna(focal[0]),
        zoom=focal[1].notna().where(focal[0].notna()),
        aperture=lenses.lens_id.str.extract(r"(?:\b[fF]/?|1:)(\d{1,2}(?:\.\d+)?)(?![\d.]*(?:-\d+)?mm)")[0].astype(
            float
        ),
    )
    makers = pd.concat([cameras.maker_id, lenses.maker_id], ignore_index=True)
    brands = dict(zip(makers, one_spelling(makers.str.replace(_COMPANY, "", regex=True)), strict=True))
    cameras, lenses = (each.assign(maker_id=each.maker_id.map(brands)) for each in (cameras, lenses))
    fits, measured = pairs(lenses, "lens_id", mount_id="mounts"), pairs(lenses, "lens_id", each="distortions")
    return {
        "cameras": cameras,
        "lenses": lenses,
        "lens_mounts": fits,
        "calibrations": measured.assign(focal=measured.each.str["focal"], model=measured.each.str["model"]),
    }
