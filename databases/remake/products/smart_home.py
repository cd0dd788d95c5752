"""Zigbee smart-home devices, their vendors and what they can sense or control."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from remake.reading import frequent, one_spelling, pairs, run_node

_DUMP = """
const devices = require('./dist/devices/index.js').default.map(require('./dist/index.js').prepareDefinition);
console.log(JSON.stringify(devices.filter(each => Array.isArray(each.exposes)).map(each => ({
    vendor: each.vendor, model: each.model, updates: !!each.ota, rebrands: each.whiteLabel?.length ?? 0,
    zigbee_model: each.zigbeeModel?.length === 1 ? each.zigbeeModel[0].replace(/[^ -~]/g, '') : null,
    exposed: each.exposes.map(one => one.name ?? one.type),
    settings: each.exposes.filter(one => one.access & 2).length,
}))));
"""
_KINDS = {
    "climate": "thermostat",
    "lock": "lock",
    "cover": "blind motor",
    "fan": "fan",
    "light": "light",
    "switch": "switch",
}


def read(package: Path) -> dict[str, pd.DataFrame]:
    rows = pd.DataFrame(run_node(package, _DUMP))
    vendors = one_spelling(rows.vendor)
    devices = rows.assign(
        vendor_id=vendors,
        device_id=vendors + " " + rows.model,
        features=rows.exposed.str.len(),
        battery=rows.exposed.map(lambda names: "battery" in names),
        kind=rows.exposed.map(
            lambda names: next((kind for key, kind in _KINDS.items() if key in names), "sensor or remote")
        ),
    ).drop_duplicates("device_id")
    offered = pairs(devices, "device_id", capability_id="exposed").drop_duplicates()
    offered["capability_id"] = frequent(offered.capability_id.str.replace("_", " ").str.lower(), 10)
    return {"devices": devices, "device_capabilities": offered}
