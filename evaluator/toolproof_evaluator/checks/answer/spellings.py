"""Other ways to write a stored value: respelled, abbreviated or in shorthand."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, pairwise

from toolproof_evaluator.checks.answer.dates import find_dates
from toolproof_evaluator.checks.answer.english import ORDINALS, plain, words_of
from toolproof_evaluator.checks.answer.expected import Target
from toolproof_evaluator.checks.answer.quantities import SMALL_NUMBERS, UNITS, respelled_unit

_SAME_COUNTRY = (("USA", "US", "U.S.A.", "U.S.", "United States", "United States of America"), ("UK", "United Kingdom"))
_COMPANY = re.compile(r",? (?:Inc|Ltd|LLC|Co|Company|Corp|Corporation|plc|GmbH|AG|S\.P?\.?A.*)\.?$", re.IGNORECASE)
_GREEK = "alpha beta gamma delta eta lambda pi sigma phi psi omega xi upsilon"
_SPELT_OUT = {"st": "saint", "mt": "mount", "ft": "fort", "intl": "international", "univ": "university", "grey": "gray"}
_SPELT_OUT |= {"co": "company", "inc": "incorporated", "corp": "corporation", "ltd": "limited", "natl": "national"}
_SPELT_OUT |= {"misc": "miscellaneous", "dept": "department", "govt": "government", "assn": "association"}
_SPELT_OUT |= {"muni": "municipal", "rgnl": "regional", "fld": "field", "apt": "airport", "arpt": "airport"}
_SPELT_OUT |= {"ap": "airport", "partly": "partial", "partially": "partial", "fully": "full"}
_SPELT_OUT |= dict(zip("αβγδηλπσφψωξυ", _GREEK.split(), strict=True))
_SPELT_OUT |= {word: str(n) for words in (SMALL_NUMBERS[1:], ORDINALS) for n, word in enumerate(words, 1)}
_RESPELLINGS = {r"(?<=...)ies$": "y", r"(?<=[sxh])es?$|(?<=...)(?<!s)s$|(?<=ula)e$|(?<=log)ue$": "", "ph": "f"}
_RESPELLINGS |= {"(?<=...)our": "or", "tre(?=d?$)|tere(?=d$)": "ter", "(?<=.[iy])z": "s", "(?<=en)ce$": "s"}
_RESPELLINGS |= {"dgem": "dgm", "[ao]e": "e", "nium$": "num", "ality$": "alty"}
_POINTS = {"N": "north", "S": "south", "E": "east", "W": "west"}
_COMPASS = _POINTS | {one + other: _POINTS[one] + _POINTS[other] for one in "NS" for other in "EW"}
# These stand for a unit only where gold has that unit: "W" is also west.
_OWN_SYMBOLS = {"watt": "W", "volt": "V", "ampere": "A", "millibar": "mb"}
_OWN_SYMBOLS |= {"arcminute": "'", "arcsecond": '"', "inches": '(?:"|in)'}


@lru_cache(maxsize=20_000)
def respelled(word: str) -> str:
    """A word without its plural, its abbreviation, its Greek letter or its British spelling; a number in digits."""
    word = re.sub(r"(?<=th|st)erns?$|(?<=\d)(?:st|nd|rd|th)$", "", _SPELT_OUT.get(word, word))
    for pattern, replacement in _RESPELLINGS.items() if len(word) > 3 and word.isalpha() else ():
        word = re.sub(pattern, replacement, word)
    return word


def other_spellings(name: str) -> Iterator[str]:
    """What states a stored text as well as the text does, unless a rival is spelt that way."""
    yield from (other for names in _SAME_COUNTRY if name in names for other in names)
    if time := re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d):00", name):
        hour, minute = int(time[1]), time[2]
        yield from (f"{hour:02}:{minute}", f"{hour}:{minute}", f"{hour % 12 or 12}:{minute} {'ap'[hour >= 12]}m")
    yield from (name.replace("-", to) for to in (" to ", " through ") if re.fullmatch(r"[A-Z]\d+-[A-Z]\d+", name))
    yield from (f"{name}ward", f"{name}bound", f"due {name}") * name.endswith(("north", "south", "east", "west"))
    yield name + "s" if name in ORDINALS else re.sub(r"^[A-Z]\w+ic?a$", r"\g<0>n", name)
    yield from (f"{name}/", re.sub(r"^https?://", "", name), re.sub(r"^https?://www\.", "", name)) * ("://" in name)
    yield re.sub("[äöüÄÖÜ]", r"\g<0>e", name)
    yield re.sub(r"(?<=\b[A-G]) (flat|sharp)\b", lambda sign: "b" if sign[1] == "flat" else "#", name)
    yield re.sub(r"^([A-Z]+)( ?)(?=\d+\.\d)", lambda code: code[1] + " " * (not code[2]), name)
    yield re.sub(r" on (?=\d)", ", ", name)
    yield " and ".join(re.sub(r"/(?=\D)", ", ", name).rsplit(", ", 1))
    yield from (short for short in (_COMPANY.sub("", name), re.sub("^The |^arXiv:", "", name)) if len(short) > 2)


def written_out(text: str, target: Target) -> str:
    """The text with "NE", "270 HR", "Kr-93", "SNES" and the like in the words of a column of gold."""
    text = respelled_unit(plain(target.column.unit)).sub(f" {target.unit.name}" if target.unit else "", text)
    names = [plain(value) for value in target.values[:50] if isinstance(value, str) and target.is_text]
    # Words that the reply runs together: "LaGuardia", "OHare".
    full = {one + other: f"{one} {other}" for name in names for one, other in pairwise(re.findall(r"[A-Z]\w*", name))}
    full |= {short: name for name in names if len(short := re.sub(r"(?<=[A-Z])[a-z]+| ", "", name)) > 2 and " " in name}
    full |= _COMPASS if re.fullmatch("(?:north|south|east|west|ern|-)+", "".join(names)) else {}
    if wording := words_of(target.column.wording) if target.numbers and not target.column.unit else []:
        runs = {"".join(word[0] for word in wording[at:]).upper(): wording[at:] for at in range(len(wording))}
        text = re.sub(r"(?<=\d )([A-Z]+)s?\b", lambda short: " ".join(runs.get(short[1], [short[0]])), text)
    things = {name.partition("-")[0] for name in names if re.fullmatch(r"\w+-\d+", name)}
    if things and (codes := re.findall(r"\b[A-Z][a-z]?(?=-\d)", text)):
        full |= {code: thing for thing in things for code in target.expected.evidence.about(thing) if code in codes}
    for name in (name for name in names if name.endswith((" plus", " minus"))):
        text = text.replace(name.replace(" plus", "+").replace(" minus", "-"), name)
    own = {word for value in target.values[:50] for word in words_of(str(value))}
    for label, number in set(re.findall(r"\b([A-Za-z]{1,3})(\d[\d.]*\b)", text)[:50]):  # "F3.8", "chr6", "v4.0".
        if number in own and not (target.expected.says(label + number) or words_of(label + number)[0] in own):
            text = re.sub(rf"\b{label}(?={number}\b)", f"{label} ", text)
    if target.numbers:  # "UTC-05:00", and "590K" where that is no temperature.
        text = re.sub(r"\b(?:UTC|GMT)(?=[-+]\d)", r"\g<0> ", text)
        text = re.sub(r"(?<![\d:])([-+]\d\d?):00\b", r"\1", text)
        text = text if target.unit == UNITS["k"] else re.sub(r"(?<=\d)K\b", "k", text)
        if target.unit and (symbol := _OWN_SYMBOLS.get(target.unit.name)):
            text = re.sub(rf"(?<=\d) ?{symbol}(?!\w)", f" {target.unit.name}", text)
    if len(target.numbers) == 1:  # "9,11" and "1.369.943", where they can mean nothing else.
        text = re.sub(r"(?<![\d,.])(\d+),(?=\d\d?(?![\d,-]))", r"\1.", text) if target.numbers[0][0] % 1 else text
        text = re.sub(r"(?<![\d.])\d{1,3}(\.\d{3}){2,9}(?![.,]?\d)", lambda number: number[0].replace(".", ","), text)
    years = {int(year) for name in names for year in re.findall(r"\b(?:1[5-9]|20)\d\d\b", name)}
    for span in islice(re.finditer(r"(?:from )?\b(\d{4})(?:-| to | through )(\d{4})\b", text if years else ""), 9):
        run = [*range(int(span[1]), int(span[2]) + 1)]
        text = text.replace(span[0], str(run)[1:-1], 1) if len(run) > 1 and years.issuperset(run) else text
    days = {date[2:5]: name[date.start : date.end] for name in names for date in find_dates(name) if date.day}
    for date in sorted(find_dates(text[:2000] if days else ""), reverse=True):
        text = text[: date.start] + days.get(date[2:5], text[date.start : date.end]) + text[date.end :]
    return re.sub(r"\b[A-Z]\w*", lambda word: full.get(word[0], word[0]), text) if full else text
