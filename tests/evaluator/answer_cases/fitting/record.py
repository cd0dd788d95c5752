"""`python -m evaluator.answer_cases.fitting.record SUITE REPLIES NAME` adds replies to `written/`, with their look-ups.

Each line of REPLIES has a task's id or its start, R (right) or W (wrong) with L (an `Answer:` line) or P (prose), and
the reply with \\n for a line break: `dd078c15 RL It has 61 members.\\nAnswer: 61`.
"""

import json
import lzma
import re
import sys
from collections import defaultdict
from itertools import islice
from pathlib import Path

import toolproof
from toolproof_apis.query.outputs import leaves
from toolproof_capabilities.predictions.prediction import Prediction
from toolproof_evaluator.attempt import Attempt
from toolproof_evaluator.checks.answer import Evidence
from toolproof_evaluator.checks.answer.english import FUNCTION_WORDS, words_of


def mentioned(names, texts):
    """The stored names that some text has."""
    return [name for text in texts for *_, key in names.find(words_of(text)) for name in names.by_key[key][:4]]


def rivals_met(names, values, texts):
    """As many of a column's values as it takes for these texts to be read as against all of them."""
    capitals = {word for text in texts for name in re.findall(r"[A-Z]\w+", text) for word in words_of(name)}
    parts = [words_of(str(value)) for value in values]
    runs = [words[at : at + size] for words in parts for at in range(min(len(words), 8)) for size in (1, 2, 3)]
    found = [*mentioned(names, texts), *(spellings[0] for spellings in islice(names.by_key.values(), 2))]
    found += [name for run in runs for name in islice(names.holding(run), 3)]
    found += [name for word in sorted(capitals - FUNCTION_WORDS) for name in islice(names.holding([word]), 1)]
    return list(dict.fromkeys(found))


def recorded(suite, task, replies):
    gold, toolbox, texts = suite.gold(task), suite.toolbox(task), [reply["reply"] for reply in replies]
    shown = Attempt(task, gold, toolbox, Prediction(uuid=task.uuid, calls=gold.calls)).shown
    evidence = Evidence(toolbox.home.domain, shown)
    columns = list(zip(gold.meta.columns, zip(*gold.answer, strict=True), strict=False))
    named = [(column, value) for column, values in columns for value in values[:25]]
    beside = {str(value): evidence.beside(column, value) for column, value in named}
    beside |= {
        v.split("-")[0]: evidence.about(v.split("-")[0]) for _, v in named if re.fullmatch(r"[A-Z]\w+-\d+", str(v))
    }
    sizes = [output.get("num_records") for output in gold.responses if isinstance(output, dict)]
    return {
        "dialogue": f"{task.instructions}\n{task.dialogue}".strip(),
        "question": task.question,
        "kind": gold.meta.kind,
        "gold": gold.answer,
        "columns": [c.model_dump(exclude_defaults=True) | {"meanings": evidence.meanings(c)} for c, _ in columns],
        "role": next((stored.role for column, _ in columns if (stored := evidence.stored(column))), "name"),
        "sql": " ".join(dict.fromkeys(re.findall(r'"\w+"', gold.meta.sql))),
        "steps": list(dict.fromkeys([*leaves([call.arguments for call in gold.calls]), *sizes])),
        "rivals": [rivals_met(evidence.rivals(c), v, texts) if str in map(type, v) else [] for c, v in columns],
        "entities": list(dict.fromkeys(mentioned(evidence.entities(), texts))),
        "categories": list(dict.fromkeys(mentioned(evidence.entities("category"), texts))),
        "beside": {value: [text for text in stored if len(text) < 80] for value, stored in beside.items() if stored},
        "wordings": evidence.wordings(),
        "described": evidence.described(),
        "seen": list(dict.fromkeys(value for values in evidence.seen() for value in values)),
        "replies": replies,
    }


def main(path, file, name):
    suite, replies = toolproof.open_suite(path), defaultdict(list)
    ids = {uuid[:8]: uuid for uuid in suite.places}
    for number, line in enumerate(Path(file).read_text(encoding="utf-8").strip().split("\n"), 1):
        task, code, reply = line.split(" ", 2)
        label = {"id": f"{name}-{number}", "right": code[0] == "R", "tag": {"L": "line", "P": "prose"}[code[1]]}
        replies[ids[task[:8]]].append(label | {"reply": reply.replace("\\n", "\n")})
    with lzma.open(Path(__file__).parents[1] / "written" / f"{name}.jsonl.xz", "wt", encoding="utf-8") as out:
        for task in sorted(map(suite.task, replies), key=lambda task: task.domain):
            print(json.dumps(recorded(suite, task, replies[task.uuid]), ensure_ascii=False), file=out)


if __name__ == "__main__":
    main(*sys.argv[1:])
