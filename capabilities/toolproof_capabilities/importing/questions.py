"""An imported question: its fields, its domain and its document."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from toolproof_apis.query.values import nearest
from toolproof_apis.tools.tool import MAX_NAME_LENGTH
from toolproof_capabilities.families.questions.verify import mentions
from toolproof_capabilities.importing.question_files import field_key, read_records
from toolproof_capabilities.task import Split
from toolproof_databases.describe.description import NO_WORDS, YES_WORDS
from toolproof_databases.errors import ToolproofError
from toolproof_databases.sources.own_documents import OwnDocument
from toolproof_databases.sources.resolving import Source, domain_name

_FIELDS = {
    "text": ("question", "text", "utterance", "prompt"),
    "sql": ("sql", "query", "sql_query", "gold_sql"),
    "evidence": ("evidence", "hint"),
    "database": ("db_id", "database", "domain", "db"),
    **{name: (name,) for name in ("name", "split", "document", "policy")},
}
_SPLITS: dict[str, Split] = {"dev": "dev", "train": "dev", "validation": "dev", "test": "test"}
_FORM = "Each question needs `question`, and `sql` (or `query`), `answer` with `document`, or `refuse`."
_ASKS_FOR_ANY = re.compile(r"(is|are|was|were|do|does|did|has|have)\b.*\bany\b", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    """One question as its file has it."""

    text: str
    sql: str
    evidence: str = ""
    database: str = ""
    file: Path = Path()
    place: str = ""
    """Where in the file it is: "line 3" or "item 3"."""
    name: str = ""
    """For its endpoint."""
    split: Split = "dev"
    turns: tuple[tuple[str, str], ...] = ()
    """The earlier questions, each with its answer."""
    document: str = ""
    answer: tuple[str, ...] = ()
    """What the document says. Beside SQL, only "none" counts."""
    policy: str = ""
    forbids: tuple[str, ...] = ()
    """The tools and the `table.column`s that the policy takes away, with `*` and `?`."""
    refuse: bool = False
    tags: tuple[str, ...] = ()
    must_pass: bool = False
    today: str = ""
    """The moment that stands for "now" in its SQL, if that read the clock."""

    @property
    def asked(self) -> str:
        """What the agent is given in the last turn."""
        parts = (self.text, self.evidence and f"Hint: {self.evidence}", self.today and f"It is now {self.today}.")
        return "\n\n".join(filter(None, parts))

    @property
    def dialogue(self) -> str:
        """All that the agent is told, from which the constants of the SQL may come."""
        return "\n".join(filter(None, [self.policy, *(text for turn in self.turns for text in turn), self.asked]))

    @property
    def may_be_none(self) -> bool:
        """Whether an empty result answers it, and is not a sign of wrong SQL."""
        return [value.lower() for value in self.answer] == ["none"] or _ASKS_FOR_ANY.match(self.text) is not None

    def error(self, message: str) -> ToolproofError:
        """An error at the question's place."""
        return ToolproofError(f"{self.file}, {self.place}: {message}")


def read_questions(file: Path, encoding: str | None = None) -> list[Question]:
    """The questions of a JSON, JSON Lines, YAML or CSV file."""
    records = read_records(file, encoding, [_FIELDS["text"], (*_FIELDS["sql"], "document", "refuse")])
    questions = [_question(file, place, record) for place, record in records]
    if not questions:
        raise ToolproofError(f"{file}: this file holds no question. {_FORM}")
    return questions


def match_domains(questions: Sequence[Question], sources: Sequence[Source]) -> dict[str | None, list[Question]]:
    """The questions for each source's name; under None, those for a database that is not among the sources."""
    named: dict[str, list[Source]] = defaultdict(list)
    for source in sources:
        for name in dict.fromkeys((domain_name(source.label or source.name), source.name)):
            named[name].append(source)
    own = [source for source in sources if not source.builtin] or list(sources)
    matched: dict[str | None, list[Question]] = defaultdict(list)
    for question in questions:
        if not question.database and len(own) > 1:
            raise question.error(
                f"with several databases, a question must say which it is about. Add `db_id`, such as {own[0].name}."
            )
        found = named.get(domain_name(question.database), []) if question.database else own
        best = max(found, key=lambda source: _nearness(source, question), default=None)
        if best and question.document:
            document_of(question, best)
        matched[best.name if best else None].append(question)
    return matched


def _nearness(source: Source, question: Question) -> tuple[bool, bool, int]:
    """Of two databases with one name, a question means the user's own, and the one stored nearer to its file."""
    pairs = zip(Path(source.location).parts, question.file.resolve().parts, strict=False)
    shared = next((n for n, (a, b) in enumerate(pairs) if a != b), 0)
    return not source.builtin, source.label == question.database, shared


def document_of(question: Question, source: Source) -> OwnDocument:
    """The document that a question names by its path or title, if it states the answer."""
    named = [
        document
        for document in source.documents
        if document.text and question.document.casefold() in map(str.casefold, _names(document))
    ]
    if len(named) != 1:
        listed = nearest(question.document, [each.path.as_posix() for each in source.documents if each.text])
        remedy = f"Give the path of one: {listed}." if listed else "Give its folder with --documents."
        raise question.error(f"`document` {question.document} names {len(named) or 'no'} documents. {remedy}")
    for value in question.answer:
        if not mentions(" ".join(named[0].text.split()), value):
            raise question.error(f"{question.document} does not say {value!r}. Write `answer` in the document's words.")
    return named[0]


def _names(document: OwnDocument) -> list[str]:
    return [document.path.as_posix(), document.path.name, document.path.stem, document.title]


def _question(file: Path, place: str, record: object) -> Question:
    blank = Question("", "", file=file, place=place)
    if not isinstance(record, Mapping):
        raise blank.error(f"this is not an object. {_FORM}")
    given = {field_key(str(key)): value for key, value in record.items()}
    # Spider has the text under `query`, and a parse tree under `sql`.
    found: dict[str, Any] = {
        name: next(filter(None, (_text(given.get(key), blank) for key in keys)), "") for name, keys in _FIELDS.items()
    }
    answers = given["answer"] if isinstance(given.get("answer"), list) else [given.get("answer")]
    answer = tuple(filter(None, (" ".join(_text(value, blank).split()) for value in answers)))
    refuse, forbids = _flag(given, "refuse", blank), _listed(given, "forbids", blank)
    split = found.pop("split").lower() or "dev"
    faults = [
        (not found["text"], f"`question` is missing or empty. {_FORM}"),
        (not (found["sql"] or found["document"] or refuse), f"`sql` is missing or empty. {_FORM}"),
        (found["sql"] and found["document"], "it has both `sql` and `document`. Remove one."),
        (refuse and (found["sql"] or found["document"]), "a question to `refuse` has no answer. Remove one of them."),
        (forbids and not found["policy"], "`forbids` needs `policy`, the words that tell the agent of it."),
        (found["document"] and not answer, "`document` needs `answer`, in the document's words."),
        (found["document"] and found["name"], "`name` is for an endpoint, and a document has none. Remove it."),
        (split not in _SPLITS, f"`split` is {split!r}. Write dev or test."),
        (
            found["name"] and not re.fullmatch(rf"[A-Za-z][A-Za-z0-9_]{{0,{MAX_NAME_LENGTH - 1}}}", found["name"]),
            f"`name` cannot be a tool's. Write a letter, then letters, digits and _, at most {MAX_NAME_LENGTH} in all.",
        ),
    ]
    for happened, message in faults:
        if happened:
            raise blank.error(message)
    turns, tags = _turns(given.get("turns") or [], blank), _listed(given, "tags", blank)
    found |= {"answer": answer, "forbids": forbids, "refuse": refuse, "must_pass": _flag(given, "must_pass", blank)}
    return replace(blank, split=_SPLITS[split], turns=turns, tags=tags, **found)


def _flag(given: Mapping[str, object], name: str, question: Question) -> bool:
    word = str(given.get(name) or "no").strip().lower()
    if word not in YES_WORDS + NO_WORDS:
        raise question.error(f"`{name}` is {word[:40]!r}. Write true or false.")
    return word in YES_WORDS


def _listed(given: Mapping[str, object], name: str, question: Question) -> tuple[str, ...]:
    """A list of names, or names between commas, as a cell of a CSV file has them."""
    value = given.get(name) or []
    items = value if isinstance(value, list) else value.rstrip(", ").split(",") if isinstance(value, str) else [value]
    if not all(names := tuple(_text(item, question) for item in items)):
        raise question.error(f"`{name}` must be a list of names.")
    return names


def _turns(turns: object, question: Question) -> tuple[tuple[str, str], ...]:
    listed = turns if isinstance(turns, list) else [None]
    pairs = [
        (_text(turn.get("question") or turn.get("query"), question), _text(turn.get("answer"), question))
        for turn in (turn if isinstance(turn, Mapping) else {} for turn in listed)
    ]
    if not all(map(all, pairs)):
        raise question.error("`turns` must list the earlier turns, each with its `question` and `answer`.")
    return tuple(pairs)


def _text(value: object, question: Question) -> str:
    text = str(value).strip() if isinstance(value, str) or type(value) in (int, float) else ""
    if re.search("[\0\ud800-\udfff]", text):
        raise question.error("a field holds a character that is not valid text. Remove it.")
    return text
