"""Numbers and units as people write them, and when one quantity states another."""

import math
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import product
from typing import NamedTuple


class Unit(NamedTuple):
    """`size` is in the smallest common unit of the family; 0 where no fixed factor exists."""

    family: str
    size: float
    name: str


# Each unit's spellings and size, by family. "~" is an optional plural s. On food, "calories" are kilocalories.
_TABLE = {
    "time": """nanosecond~|ns 1e-9, microsecond~ 1e-6, millisecond~|ms|msec~ 1e-3, second~|sec~|s 1, minute~|min~ 60,
        hour~|hr~|h 3600, day~ 86400, week~ 604800, month~ 2629800, year~|yr~ 31557600, decade~ 315576000""",
    "length": """picometer~|pm 1e-12, angstrom~ 1e-10, nanometer~|nm 1e-9, micrometer~|micron~ 1e-6, inches|inch 0.0254,
        millimeter~|mm 1e-3, centimeter~|cm 0.01, meter~|m 1, kilometer~|km~ 1000, feet|foot|ft 0.3048,
        yard~|yd~ 0.9144, mile~|statute mile~|mi 1609.344, nautical mile~|nmi 1852, au 1.495978707e11,
        light year~|light-year~|ly 9.4607304726e15, parsec~|pc 3.0856775815e16""",
    "mass": """dalton~|da|u|amu|atomic mass unit~|g/mol|grams per mole 1.66053907e-24, nanogram~|ng 1e-9,
        microgram~|mcg|ug|μg 1e-6, milligram~|mg 1e-3, gram~|g 1, kilogram~|kilo~|kg~ 1000, tonne~|ton~|metric ton~ 1e6,
        ounce~|oz 28.349523125, pound~|lb~ 453.59237""",
    "data": "bit~ 0.125, byte~ 1, kilobyte~|kb|kib 1e3, megabyte~|mb|mib 1e6, gigabyte~|gb|gib 1e9, terabyte~|tb 1e12",
    "speed": """mph|miles per hour|miles an hour 0.44704, km/h|kph|kilometers per hour 0.27777778, knot~|kt~ 0.51444444,
        m/s|meters per second 1, km/s|kps|km/sec|kilometers per second|km per second|kilometers a second 1000""",
    "area": """km^2|km2|sq km|square km|square kilometer~ 1e6, mi^2|sq mi|square mile~ 2589988.11, hectare~ 1e4,
        m^2|m2|square meter~ 1, ft^2|sq ft|square feet 0.09290304, acre~ 4046.8564""",
    "volume": "liter~|litre~ 1, milliliter~|millilitre~|ml 1e-3, gallon~ 3.785411784, fluid ounce~|fl oz 0.0295735",
    "density": "g/cm^3|g/cm3|g/cc|g/ml|grams per cubic centimeter 1000, kg/m^3|kg/m3|g/l|kilograms per cubic meter 1",
    "energy": """ev|electronvolt~|electron volt~ 96.485, kev 96.485e3, mev|mev/c^2|megaelectronvolt~ 96.485e6,
        gev|gev/c^2 96.485e9, tev 96.485e12, kj/mol|kilojoules per mole|kj per mole 1, kcal/mol 4.184""",
    "heat": "kilocalorie~|kcal~|calorie~|cal 4184, kilojoule~|kj 1000, joule~ 1, kwh|kilowatt-hour~ 3.6e6",
    "power": "watt~ 1, kilowatt~|kw 1e3, megawatt~ 1e6, horsepower|hp 745.7",
    "voltage": "volt~ 1, kilovolt~|kv 1e3",
    "current": "ampere~|amp~ 1",
    "frequency": "hertz|hz 1, khz|kilohertz 1e3, mhz|megahertz 1e6, ghz|gigahertz 1e9",
    "angle": """microarcsecond~ 1e-6, milliarcsecond~|mas|milliarcsec 1e-3, arcsecond~|arcsec~|arc second~ 1,
        arcminute~|arcmin~|arc minute~|arc-minute~ 60, degree~|deg|° 3600, radian~ 206264.806""",
    "brightness": "magnitude~|mag~ 0",
    "pressure": "millibar~|mbar|hpa|hectopascal~ 100, kpa 1000, psi 6894.757, inhg 3386.389",
    "temperature": """kelvin~|k|degrees kelvin 0, celsius|°c|° c|degrees celsius|degrees c|c 0,
        fahrenheit|°f|° f|degrees fahrenheit|degrees f|f 0""",
    "money": """dollar~|us dollar~|u.s. dollar~|usd|$|us$ 1, cent~ 0.01, euro~|eur|€ 0, gbp|£|pounds sterling 0,
        yen|jpy|¥ 0, cad|canadian dollar~|c$|ca$ 0, aud|australian dollar~|a$ 0, inr|rupee~|₹ 0""",
    "percent": "percent|%|per cent|pct|percentage point~ 1",
}
UNITS = {
    spelling.replace("~", plural).replace("meter", metre): Unit(family, float(size), re.split("[~|]", spellings)[0])
    for family, members in _TABLE.items()
    for spellings, size in (member.strip().rsplit(" ", 1) for member in members.split(","))
    for spelling, plural, metre in product(spellings.split("|"), ("", "s"), ("meter", "metre"))
}
ANY_UNIT = "|".join(re.escape(spelling) for spelling in sorted(UNITS, key=len, reverse=True))
_RUNS_ON = r"[^\W_]|['&]|\.\w|-(?!long)[a-z]| I+\b| or \w\b"  # "82 H II regions" are no hours.
_AFTER_NUMBER = re.compile(rf"(?ai)(?:[ *]{{0,5}}|-)(?=[^ \d,.;)])({ANY_UNIT})(?!{_RUNS_ON})")
_IN_TEXT = re.compile(rf"(?<![\w'])({ANY_UNIT})(?![\w'])")
PERCENT = UNITS["%"]
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
SMALL_NUMBERS = f"{_SMALL} seventeen eighteen nineteen".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(SMALL_NUMBERS)}
_WORDS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_LETTER_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}

_DIGITS = re.compile(
    r"(?<![^\W_])(?<!\^)(?<!\^-)(?<!\d\.)(?P<sign>(?<![\w)%-])[-+](?! )|[Mm]inus |[Nn]egative )?"
    r"(?:(?P<currency>(?:US|CA|C|A)?\$|[€£¥₹]|USD|EUR|GBP|CAD|JPY) ?(?P<late_sign>-)?)?"
    r"(?P<digits>(?:[1-9]\d{0,2}(?:(?:,\d{3}){1,9}|(?:'\d{3}){1,9}|(?: \d{3}){1,9})(?!\d)|\d{1,40})(?:\.\d{1,40})?"
    r"|(?<![.)])\.\d{1,40})(?!\d|\.\d)"
    r"(?:[eE](?P<power>[-+]?\d{1,2})(?!\d)| ?[x×*] ?10\^\{?(?P<tens>-?\d{1,2})(?!\d)\}?"
    r"| (?P<part>[1-7])/(?P<parts>[2-8])(?![\d/]))?",
    re.ASCII,
)
_SCALE = re.compile(rf" {{0,3}}({'|'.join(SCALES)})\b|(k|mn?|bn?)\b", re.IGNORECASE | re.ASCII)
_UNDER_100 = rf"(?:(?:{'|'.join(_TENS.split())})(?:[- ](?:{'|'.join(_SMALL.split()[1:10])}))?|{'|'.join(_WORDS)})\b"
_SCALED = rf"(?:{'|'.join(SCALES)})\b"
_SPELLED = re.compile(
    rf"\b(?=[zotfsenmah])(?:minus |negative )?(?:{_UNDER_100}|(?<!in )a single|(?:half )?a(?= {_SCALED}))"
    rf"(?: {_SCALED}(?:,? (?:and )?{_UNDER_100})?){{0,5}}(?P<half> and a half(?! {_SCALED}))?",
    re.IGNORECASE | re.ASCII,
)
_SUFFIX = re.compile(r"(?P<ordinal>st|nd|rd|th)\b|(?P<times>x\b| ?×(?! ?\d)|(?::| : | to )1(?!\w|[.,]\d))|[^\W\d_]")
_SIGN_IN_WORDS = re.compile(
    r"[ *]{0,4}(?:(early|earlier|ahead of schedule|(?:below|beneath|under) (?:zero|sea level)|BCE?)|above sea level)\b"
    r"|(?:(?<=°)|(?<=degrees)|(?<=\.\d\d)|(?<=\.\d{4})) ?(?:([SW]|[Ss]outh|[Ww]est)|[NE]|[Nn]orth|[Ee]ast)\b"
)


class Number(NamedTuple):
    """A number in a text. The span takes in its unit."""

    start: int
    end: int
    value: Decimal
    step: float  # The worth of its last written digit.
    unit: Unit | None = None
    form: str = ""  # Spelled, ordinal, times (2.3x), year, scaled (8.1 million), padded (007) or suffix (ICD-10).
    sign_word: str = ""  # Words after it that stand for a minus sign: "73.8° W", "4 minutes early".

    @property
    def coarse_step(self) -> float:
        """The worth of its last digit, if the zeros that end a whole number are only rounding."""
        return self.step if self.step < 1 else max(self.step, 10.0 ** int(self.value.normalize().as_tuple().exponent))

    def states(self, gold: int | float, exact: bool, decimals: int | None) -> bool:
        """Whether this is gold, or a rounding of it that is allowed."""
        if isinstance(gold, int) and (exact or self.form != "scaled" or abs(gold) < 10**6):
            return self.value == gold
        if exact or (not gold and decimals is None):
            allowed = 0.0
        elif decimals is None:
            allowed = max(min(self.coarse_step, 10.0 ** (math.floor(math.log10(abs(gold))) - 2)), abs(gold) * 2e-9)
        else:
            # If gold was rounded as asked, a reply may well have more digits than it.
            allowed = 10.0**-decimals if gold == round(gold, decimals) else min(self.step, 10.0**-decimals)
        return abs(float(self.value) - gold) <= allowed * 0.5000001 + abs(gold) * 1e-12


def units_in(text: str) -> list[Unit]:
    """The units that a text names, in order: milligrams, then grams, for "milligrams per 100 g"."""
    return [UNITS[spelling] for spelling in _IN_TEXT.findall(text.lower())]


def conversions(value: float, unit: Unit, into: Unit | None = None) -> list[float]:
    """What a value in this unit comes to in another, or in each unit of its family."""
    if unit.family == "temperature":
        celsius = {"kelvin": value - 273.15, "celsius": value, "fahrenheit": (value - 32) / 1.8}[unit.name]
        return [celsius, celsius + 273.15, celsius * 1.8 + 32]
    if unit.family == "data":
        return [value * base**power for base in (1000.0, 1024.0) for power in (-1, 1, 2, 3, 4)]
    sizes = {other.size for other in ([into] if into else UNITS.values()) if other.family == unit.family}
    return [value * unit.size / size for size in sorted(sizes) if size and unit.size]


def find_numbers(text: str) -> Iterator[Number]:
    """Every number in digits, then every number in words."""
    last = None
    for number in filter(None, (_from_digits(text, match) for match in _DIGITS.finditer(text))):
        yield (last := (last and _joined(text, last, number)) or number)
    for match in _SPELLED.finditer(text):
        total = group = 0
        for word in re.split(r",? |-", match[0].lower().removesuffix(" and a half")):
            group = group * SCALES[word] if word in SCALES else group + _WORDS.get(word, word == "a")
            total, group = (total + group, 0) if SCALES.get(word, 0) >= 1000 else (total, group)
        sign = -1 if match[0].lower().startswith(("minus", "negative")) else 1
        value = Decimal(total + group + 0.5 * bool(match["half"])) / (2 if match[0].lower().startswith("half") else 1)
        yield _with_unit(text, *match.span(), sign * value, 0.1 if value % 1 else 1, "spelled")


def _joined(text: str, high: Number, low: Number) -> Number | None:
    """Two parts as one amount in the smaller unit: "5 min 44 s", "6 ft 2 in". Money is in the larger."""
    inches = re.match(r' ?(?:in\b|")', text[low.end : low.end + 4]) if high.unit == UNITS["ft"] else None
    unit, end = (UNITS["inch"], low.end + inches.end()) if inches else (low.unit, low.end)
    is_alike = unit and high.unit and unit.family == high.unit.family and unit.size
    size = round(high.unit.size / unit.size) if is_alike and high.unit and unit else 0
    if not (low.value >= 0 and 100 >= size > high.step == 1) or text[high.end : low.start] not in ("", " ", " and "):
        return None
    whole = Number(high.start, end, high.value * size + low.value, low.step, unit)
    return whole._replace(value=whole.value / size, step=1 / size, unit=high.unit) if unit == UNITS["cent"] else whole


@lru_cache(maxsize=500)
def respelled_unit(unit: str) -> re.Pattern[str]:
    """Matches a unit of several words after a number, in symbols too: "J/(g·K)", "km s^-1", "g/100 g", "a.u."."""
    parts = []
    for word in re.findall(r"(?!per\b)\b\w+", unit.lower()):
        initial = [word[0]] if word.isalpha() and not (word in UNITS and word[0] in UNITS) else []
        spellings = [word, *initial, *(spelling for spelling, own in UNITS.items() if own == UNITS.get(word))]
        parts.append(f"(?:{'|'.join(map(re.escape, [*spellings, word[:3]]))})")
    rest = "".join(rf"(?:\^-1| per |[ /·*.-]){{0,3}}{part}" for part in parts[2:])
    link = r"(?: per | ?/ ?|[ ·](?=\S+\^-1))" if " per " in unit else r"\."
    whole = rf"{parts[0]}{link}(?:(\()|){parts[1]}{rest}(?:\^-1)?(?(1)\))" if len(parts) > 1 else "(?!)"
    return re.compile(rf"(?i)(?<=[\d*]) ?{whole}(?![\w^/])(?:(?<=\.\w)\.)?")


def _from_digits(text: str, match: re.Match[str]) -> Number | None:
    digits, start, end = match["digits"], match.start(), match.end()
    whole, _, fraction = digits.replace(",", "").replace("'", "").replace(" ", "").partition(".")
    power = int(match["power"] or match["tens"] or 0)
    value, step = Decimal(f"{whole}.{fraction}0e{power}"), 10.0 ** (power - len(fraction))
    if match["part"]:
        value, step = value + Decimal(match["part"]) / Decimal(match["parts"]), 0.01
    scale, form = _SCALE.match(text, end), ""
    # Without a currency, "5m" is a length and "5K" a temperature.
    if scale and (scale[1] or match["currency"] or scale[2] not in ("m", "K", "b")):
        factor = SCALES[scale[1].lower()] if scale[1] else _LETTER_SCALES[scale[2].lower()]
        value, step, end, form = value * factor, step * factor, scale.end(), "scaled"
    form = "padded" if re.fullmatch(r"0\d+", digits) else form
    if match["late_sign"] or match["sign"] not in (None, "+"):
        value = -value
    is_suffix = start > 1 and text[start - 1] in "-_" and text[start - 2].isalpha()
    is_year = len(digits) == 4 == end - start and digits.isdigit() and 1500 <= value <= 2100
    number = _with_unit(text, start, end, value, step, "suffix" if is_suffix else "year" if is_year else form)
    if match["currency"] and not (number.unit and number.unit.family == "money"):
        return number._replace(unit=UNITS.get(match["currency"].lower()), end=end)
    if number.end == end and (suffix := _SUFFIX.match(text, end)):
        return number._replace(end=suffix.end(), form=suffix.lastgroup) if suffix.lastgroup else None
    return number


def _with_unit(text: str, start: int, end: int, value: Decimal, step: float, form: str) -> Number:
    unit, written = None, _AFTER_NUMBER.match(text, end)
    if written and form != "suffix" and not (form == "year" and written[0] in ("s", " year")):
        unit, end, form = UNITS[written[1].lower()], written.end(), "" if form == "year" else form
    elif re.fullmatch(r'[^"]*\d"', text[max(0, start - 1) : end + 1]) and text.count('"', 0, start) % 2 == 0:
        unit, end = UNITS["inch"], end + 1
    elif re.fullmatch(r"[^']?\d+'[\W\d]?", text[max(0, start - 1) : end + 2]):
        unit, end = UNITS["ft"], end + 1
    sign = _SIGN_IN_WORDS.match(text, end)
    return Number(start, sign.end() if sign else end, value, step, unit, form, "".join(sign.groups("")) if sign else "")
