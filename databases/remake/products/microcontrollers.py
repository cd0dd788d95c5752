"""STM32 microcontrollers, with their cores, memory and peripherals."""

from __future__ import annotations

import re
from pathlib import Path
from xml.etree.ElementTree import Element, parse

import pandas as pd

from remake.reading import pairs

_PERIPHERALS = {
    "can": "CAN",
    "fdcan": "CAN FD",
    "dac": "DAC",
    "eth": "Ethernet",
    "rng": "random number",
    "aes": "AES",
    "i2s": "I2S",
    "sai": "serial audio",
    "quadspi": "Quad SPI",
    "ltdc": "LCD-TFT",
    "dcmi": "camera",
    "tsc": "touch sensing",
}
_PART = re.compile(
    r"stm32(?P<family>\w\w)(?P<name>\w\w)(?P<pin>\w)(?P<size>\w)(?P<package>[a-z])(?P<temperature>\d)(?P<variant>)"
)


def read(package: Path) -> dict[str, pd.DataFrame]:
    chips = []
    for file in sorted(package.glob("modm_devices/resources/devices/stm32/*.xml")):
        device = parse(file).find("device")
        parts = filter(None, (_PART.fullmatch(each.text) for each in device.iter("valid-device")))
        for part in {each[0][:-1]: each for each in parts}.values() if "core" not in device.attrib else ():
            chips.append(_chip(device, part))
    frame = pd.DataFrame(chips).drop_duplicates("chip_id")
    return {"chips": frame, "chip_peripherals": pairs(frame, "chip_id", peripheral_id="peripherals")}


def _chip(device: Element, part: re.Match[str]) -> dict[str, object]:
    """An element holds for a part if each of its `device-…` attributes lists the part's own letter."""

    def own(parent: Element | None, path: str) -> list[Element]:
        return [
            each
            for each in ([] if parent is None else parent.findall(path))
            if all(
                part[key.removeprefix("device-")] in allowed.split("|")
                for key, allowed in each.attrib.items()
                if key.startswith("device-")
            )
        ]

    def attribute(element: Element, name: str) -> str | None:
        return element.get(name) or next((each.get("value") for each in own(element, f"attribute-{name}")), None)

    drivers = {each.get("name"): each for each in own(device, "driver")}
    core = drivers["core"]

    def kilobytes(*kinds: str) -> int | None:
        return (
            sum(
                int(each.get("size"))
                for each in own(core, "memory")
                if any(kind in each.get("name") for kind in kinds) and "alias" not in each.attrib
            )
            // 1024
            or None
        )

    return {
        "chip_id": part[0][:-1].upper(),
        "family_id": f"STM32{part['family'].upper()}",
        "core_id": attribute(core, "type").title().replace("+", " plus"),
        "flash": kilobytes("flash"),
        "ram": kilobytes("ram", "ccm", "tcm"),
        "pins": len({(each.get("port"), each.get("pin")) for each in own(drivers["gpio"], "gpio")}),
        "interrupts": len(own(core, "vector")),
        "timers": sum(len(own(each, "instance")) for each in own(device, "driver[@name='tim']")),
        "fpu": bool(attribute(core, "fpu")),
        "die": attribute(device, "die"),
        "peripherals": [name for key, name in _PERIPHERALS.items() if key in drivers],
    }
