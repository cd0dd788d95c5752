"""Words: how text is cut into them, and the lists by which the readers tell harmless ones from the rest."""

import re
import unicodedata
from functools import lru_cache
from itertools import takewhile

# "C++", "A-" and "1.10" are other words than "C", "A" and "1". The "s" of "it's" is no word.
WORD = re.compile(
    r"(?!(?<=\w')(?:[sStdm]|ll|re|ve)\b)(?<![^\W_\u3040-\u9fff])"
    r"(?:\d+(?:\.\d+)+(?!\w)|[A-DO]B?-(?![\w-])|[^\W_\u3040-\u9fff]+(?:[+#]{1,2}(?![\w+#]))?)|[\u3040-\u9fff&]"
)
_SIMPLE = re.compile("[A-Za-z0-9 ]*")
_THIN_SEPARATOR = re.compile(r"(?<=\d)[\u00a0\u2009\u202f](?=\d{3}(?!\d))")
_SUPERSCRIPT = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+(?![A-Z])")
_ENDING = re.compile(r"(?<=...)(?:ies|ied|ying|ing|ed|es|(?<!s)s|e|(?<![aeo])y)$")
_DOUBLED = re.compile(r"(?<=..)([bgmnpt])\1(?=(?:ed|ing)$)")
_IRREGULAR = {"won": "win", "sold": "sell", "bought": "buy", "wrote": "write", "written": "write", "paid": "pay"}
_IRREGULAR |= {"spent": "spend", "flew": "fly", "flown": "fly", "flies": "fly", "born": "birth", "built": "build"}
_IRREGULAR |= {"lost": "lose", "ran": "run", "threw": "throw", "stole": "steal", "stolen": "steal", "losses": "lose"}


class _PlainCharacters(dict[int, str]):
    """A table for `str.translate` that works each character out when it is first met."""

    def __missing__(self, code: int) -> str:
        parts = unicodedata.normalize("NFKD", chr(code))
        kept = "".join(c for c in parts if not unicodedata.combining(c) and unicodedata.category(c) != "Cf")
        kept = (
            unicodedata.normalize("NFKC", chr(code)) if "\u3099" in parts or "\u309a" in parts else kept
        )  # Not ヘ for ベ.
        # "72½" is not 721/2, and one ligature must not become a sentence.
        self[code] = " " + kept.replace("⁄", "/") if "⁄" in kept else kept if len(kept) < 4 else chr(code)
        return self[code]


_MARKS = str.maketrans("‘’ʼ´′“”„«»″‐‑‒–−⁻øØłŁđĐðıµº⟦⟧≠≮≯\r", "'''''" + '""""""' + "------oOlLdDdiu°[]≠≮≯\n")
_LIGATURES = {"ß": "ss", "æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "þ": "th", "Þ": "Th", "™": "", "\ufe0f": ""}
_LIGATURES |= {"♭": "b", "♯": "#", "、": ", ", "。": ". "}
_CHARACTERS = _PlainCharacters({code: chr(to) for code, to in _MARKS.items()} | str.maketrans(_LIGATURES))


def plain(text: str) -> str:
    """The text without accents, typographic marks or invisible characters. Case stays."""
    if (text := text.replace("\r\n", "\n")).isascii():
        return text
    return _SUPERSCRIPT.sub(r"^\g<0>", _THIN_SEPARATOR.sub(",", text)).translate(_CHARACTERS)


def words_of(text: str) -> list[str]:
    """A text's words, in lower case."""
    text = plain(text).replace("&", " and ")
    return text.casefold().split() if _SIMPLE.fullmatch(text) else [word.casefold() for word in WORD.findall(text)]


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """Enough of a word to tell that "cities" repeats "city"."""
    return _ENDING.sub("", _DOUBLED.sub(r"\1", _IRREGULAR.get(word, word)))[:7]


def content_stems(text: str) -> set[str]:
    """The stems of a text's words, without those of grammar."""
    return {stem(word) for word in words_of(text) if word not in FUNCTION_WORDS}


def with_synonyms(stems: set[str]) -> set[str]:
    """These stems, and those of the words that mean the same."""
    return stems.union(*(group for group in _SYNONYMS if group & stems))


def noun_phrase(text: str) -> list[str]:
    """The first few words of a text in lower case, up to a mark or a word of grammar."""
    words = re.findall(r"[^ ]+", text)[:4]
    return list(takewhile(lambda word: word not in FUNCTION_WORDS and word[0] not in ".,;:()\n", words))


def quoted(value: object) -> str:
    """A value as a reason shows it: short, and on one line."""
    text = " ".join(("null" if value is None else str(value)).split())
    return '"' + (text if len(text) <= 60 else text[:57] + "...") + '"'


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEGATIONS = _set("""fail fails not no never neither nor none nobody nothing nowhere cannot without except excluding
    excluded exclude lacks lack lacking unable ruled rule outside outnumbered eliminated absent beaten omitted dropped
    disqualified ≠ ¬ ❌ ✗""")
# A reply that has one of these may not stand by what it says.
DOUBTS = _set("""maybe perhaps possibly probably presumably supposedly allegedly reportedly might guess guesses guessing
    guessed unsure uncertain unclear unverified unconfirmed unreliable doubt doubtful unlikely alternatively depending
    wrong incorrect mistake mistaken misread miscounted wait oops scratch ignore disregard correction retract withdraw
    replace kidding joking scrap strike swap remove reflection assumed plausible alternative otherwise elsewhere
    outdated stale hypothetically candidates candidate suppose made-up invented fabricated placeholder switched
    swapped""")
# Beside a value, these make it another value, or one of several.
OPERATORS = _set("""or either to through thru till until between from over under above below beyond than least most up
    nearly almost before after since minus plus negative half quarter third double twice triple squared hundreds
    thousands millions billions hundred thousand million billion dozen dozens bc bce other others etc more less fewer if
    unless but however although though instead rather some among including besides against another any follows like same
    previous whether could short off odd < > ≤ ≥ ± + ? .. ... / ^ × * ÷ %""")
FUNCTION_WORDS = _set("""a about above according across after again against all along already also although altogether
    am among an and another any approximately are around as at be because been before behind being below besides between
    both but by can could did do does doing down during each either else even ever every exactly for from give had has
    have having he hence her here hers him his how however i if in instead into is it its itself just let list many may
    me much must my name namely now of off on once one ones only onto or other others our out over overall per please
    plus rather respectively roughly shall she should show since so some still such tell than that the their them then
    there therefore these they this those though through thus to together too under until up upon us versus very via vs
    was we well were what when where whereas whether which while who whom whose why will with within would yes yet you
    your""")
# These report a value, or the work that found it, without saying what it is a value of.
_REPORTING = _set("""account actual actually add address alone amount answer apiece appear apply approx approximate
    arrive ask associated available based begin belong break breakdown bring calculate calculation call called came
    carry case catalog catalogue categorised categorized category certainly chain check class classed classification
    classified clear code column combined come comes compare comparison complete compute conclusion condition confirm
    consider contain correct correspond count cover criteria criterion current currently data database dataset date
    decimal derive describe description designated detail determine different digit distinct divide document dp earlier
    end endpoint entire entry equal equivalent exact exist fall feature fetch field figure file filter final finally
    find finding fit follow following found full gave get given gives go goes going gone good got grand great group
    happy held help hold holds honor honour hope id identified identifier identify include indeed indicate individual
    info information instance item keep kept key kind know known label labelled land leave level lie lies link listed
    located log look looking lookup made make makes mark match mean meant measure meet mention met named narrow need net
    note number numerically obtain occur occurrence ok okay order ordered output particular passage people person pick
    place point precise precisely present previous provide pull put qualify query question ran rank reach read record
    refer register relevant remain report represent request respective result retrieve return right round rounded row
    run said same became satisfy say search see seen select separate set shown significant simply single sit sort source
    specific specifically split spot stand start state step store subtract sum summary sure table take taken tally term
    text thank thanks thing think believe title took tool top total track turn type unique unit use used using valid
    value want way went whole winner work yield worth seem like nr dir part day score play serve inc ltd llc corp utc
    msl scale inclusive counting basis span boast tag host operate clock offer supply done mere api object mr incl
    common""")
PLAIN_STEMS = frozenset(map(stem, FUNCTION_WORDS | _REPORTING))

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
MORE = _set("more higher greater larger bigger longer heavier taller older faster wider exceeds exceed above ahead")
LESS = _set("fewer less lower smaller shorter lighter younger slower narrower cheaper below behind trails trail")
MOST = _set("most highest largest biggest greatest longest heaviest tallest maximum max busiest widest peak descending")
MOST |= _set("peaked densest richest fastest hottest farthest furthest strongest deepest")
LEAST = _set("least fewest lowest smallest shortest lightest minimum min cheapest rarest narrowest ascending bottom")
MEAN, TOTAL = _set("average averages averaged mean per"), _set("total combined sum together altogether whole")
GAP, RATIO = _set("gap difference more fewer higher"), _set("ratio times")
_OPPOSITES = """earliest oldest earlier older first | last latest newest youngest recent recently later younger;
    over above exceeding more greater higher | under below fewer less lower;
    average averages averaged mean | median | sum; won win wins winning winner | lost lose losses losing loser;
    before earlier prior | after later; northern | southern; best | worst; origin | destination; major | minor;
    arrival arrivals arrived | departure departures departed left; start starts | end ends; latitude | longitude;
    male men | female women; hit scored | allowed; north | south | east | west;
    inclusion | exclusion; either | both; including | excluding"""
# A question that uses one of a group's senses is not answered by a clause that uses only another.
CONTRASTS = [[MOST, LEAST], [MORE, LESS], *([*map(_set, group.split("|"))] for group in _OPPOSITES.split(";"))]
_SAME = """flights departures trips; orders purchases; invoices bills; tracks songs; films movies titles; teams clubs;
    customers clients; employees staff workers; people population inhabitants residents children; artists bands; games
    matches; wins victories; losses defeats; countries nations; companies firms manufacturers makers; airlines carriers;
    planes aircraft; cars vehicles; papers articles publications; price cost charge; long length duration lasts runtime;
    tall height high elevation altitude; weigh weight mass; wide width; far distance; average mean avg; delay late;
    percent percentage share proportion; gap difference range spread; ratio times factor; salary pay earned; total sum;
    revision revised; latest recent newest; earliest first oldest; common frequent; energy calories; fibre fiber;
    year yr; players batters hitters; attendance fans spectators; density dense densest; home homers; same share;
    allowed surrendered conceded; strikeouts struck; max maximum highest largest;
    min minimum lowest smallest lightest shortest fewest"""
_SYNONYMS = [frozenset(map(stem, group.split())) for group in _SAME.split(";")]
