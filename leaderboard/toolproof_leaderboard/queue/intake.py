"""What an upload must be before it is accepted. Nothing here runs a tool."""

from __future__ import annotations

import io
import re
import shutil
import tempfile
import unicodedata
from collections import Counter
from pathlib import Path
from typing import IO

from toolproof_apis.http.web import HttpError
from toolproof_capabilities.predictions.files import read_predictions
from toolproof_capabilities.predictions.limits import PredictionLimitError, PredictionLimits
from toolproof_capabilities.predictions.prediction import RUN_FILE, Predictions
from toolproof_capabilities.predictions.records import MALFORMED
from toolproof_capabilities.suite.suite import Suite
from toolproof_capabilities.task import Selection
from toolproof_databases.errors import ToolproofError
from toolproof_evaluator.scope import Scope, resolve_selection
from toolproof_evaluator.validation import validation
from toolproof_leaderboard.queue.advice import RECORD_SHAPE, public_message
from toolproof_leaderboard.settings import MAX_NAME_LENGTH, MAX_TEST_TRIALS
from toolproof_leaderboard.store.entry import MAX_PROBLEM_LENGTH, Claims, printable
from toolproof_leaderboard.store.submissions import Submission, Upload

# Emoji and Persian and Indic words need these two invisible characters.
_JOINERS = "\u200c\u200d"
_OWED_PER_SENT = 10
_WHOLE = "A test submission must cover whole {}, with the same number of trials for every task."


def check_name(name: str) -> str:
    """The name as the board will show it."""
    name = " ".join(unicodedata.normalize("NFC", name).split())
    visible = "".join(each for each in name if each not in _JOINERS)
    if not visible.strip() or len(name) > MAX_NAME_LENGTH or not visible.isprintable():
        raise HttpError(
            400, "invalid_name", f"Give a `name` of 1 to {MAX_NAME_LENGTH} characters, with no control characters."
        )
    return name


def read_upload(upload: Upload, limits: PredictionLimits) -> Predictions:
    """Read an upload just as `score` reads a file."""
    return _read(upload.filename, io.BytesIO(upload.content), limits)


def _read(filename: str, stream: IO[bytes], limits: PredictionLimits) -> Predictions:
    with tempfile.TemporaryDirectory(prefix="toolproof-") as folder:
        path = Path(folder, "upload")
        with path.open("wb") as file:
            shutil.copyfileobj(stream, file)
        return read_predictions(path, limits, name=filename)


def admit(
    suite: Suite,
    limits: PredictionLimits,
    name: str,
    submitter: str,
    filename: str,
    stream: IO[bytes],
    *,
    runs_code: bool = False,
) -> Submission:
    """The submission that an upload makes, or a refusal that says what to change. A refused one stays on disk."""
    try:
        predictions = _read(filename, stream, limits)
        scope = resolve_selection(suite, predictions)
    except PredictionLimitError as error:
        raise HttpError(413, "limit", public_message(error, suite)) from None
    except ToolproofError as error:
        raise HttpError(400, "invalid_predictions", public_message(error, suite)) from None
    split, track = scope.selection.split, scope.selection.track
    _check_not_empty(filename, scope)
    if not suite.has_gold(split):
        message = f"This server's suite has no gold for {split}. Submit to the organiser's server."
        raise HttpError(400, "no_gold", message)
    claims = Claims.of(predictions, scope.predictions.values())
    claims.tools = scope.selection.tools
    claims.runs_code = runs_code if track == "jobs" else None
    _check_well_formed(scope, claims)
    check_coverage(suite, scope)
    warnings = validation(suite, predictions, scope, []).warnings
    # A warning's examples, in brackets, name tasks, and no page lists an entry's `test` tasks.
    shown = warnings if split == "dev" else [re.sub(r" \(.*\)", "", warning) for warning in warnings]
    claims.warnings = [printable(warning, MAX_PROBLEM_LENGTH) for warning in shown]
    stream.seek(0)
    return Submission(name, split, submitter, claims, Upload(filename, stream.read()), track=track)


def _check_not_empty(filename: str, scope: Scope) -> None:
    if scope.predictions:
        return
    if scope.unselected:
        cause = f"all of its predictions lie outside the tasks and trials that {RUN_FILE} selects. Leave that file out"
    else:
        cause = "it describes a run but holds no predictions. Finish the run"
    raise HttpError(400, "invalid_predictions", f"{filename}: {cause}, and submit again.")


def _check_well_formed(scope: Scope, claims: Claims) -> None:
    """On `dev` a malformed record among sound ones just fails, as in `score`. On `test` it would waste the quota."""
    sound = any(not record.error.startswith(MALFORMED) for record in scope.predictions.values())
    if claims.problem_count and (scope.selection.split == "test" or not sound):
        cause = f"Malformed records: {claims.problem_count:,}." if sound else "Every record is malformed."
        message = f"{cause} Mend them and submit again; no quota was used. {RECORD_SHAPE}"
        raise HttpError(400, "malformed_records", message, problems=claims.problems)


def check_coverage(suite: Suite, scope: Scope) -> None:
    """Refuse predictions that cover too little of the tasks and trials that they would be scored over."""
    if scope.selection.split == "test":
        _check_whole_families(suite, scope)
    else:
        _check_proportion(scope)


def _check_proportion(scope: Scope) -> None:
    """A trial with no prediction still costs a verdict, so a few bytes could otherwise ask for millions."""
    sent, owed = len(scope.predictions), len(scope.tasks) * len(scope.trials)
    if len(scope.trials) > MAX_TEST_TRIALS and owed > _OWED_PER_SENT * sent:
        raise HttpError(
            400,
            "too_many_trials",
            f"This has {len(scope.trials):,} trials of {len(scope.tasks):,} tasks, but only {sent:,} of those "
            f"{owed:,} predictions. Past {MAX_TEST_TRIALS} trials, a submission needs one in {_OWED_PER_SENT}. "
            f"Finish the run, or lower `trials` in {RUN_FILE}.",
        )


def _check_whole_families(suite: Suite, scope: Scope) -> None:
    """A score over a few chosen tasks, or with extra trials of some, would tell those tasks' verdicts."""
    if scope.selection.climb:
        message = "A climb is for dev only, since its path tells each job's verdict. On test, run every job of a kind."
        raise HttpError(400, "climb_on_test", message)
    owed = len(scope.trials)
    if owed > MAX_TEST_TRIALS:
        message = f"A test submission may have at most {MAX_TEST_TRIALS} trials, and this has {owed}. Run fewer."
        raise HttpError(400, "too_many_trials", message)
    trials = Counter(uuid for uuid, _ in scope.predictions)
    kinds = sorted({task.job.kind for task in scope.tasks if task.job})
    capabilities = sorted({task.capability for task in scope.tasks if not task.job})
    track, tools = scope.selection.track, scope.selection.tools
    whole = suite.select_ids(Selection(split="test", track=track, tools=tools, capabilities=capabilities, kinds=kinds))
    families, code = ("kinds", "partial_kind") if kinds else ("capabilities", "partial_capability")
    rule = _WHOLE.format(families)
    if len(trials) < len(whole):
        message = f"This covers {len(trials):,} of its {families}' {len(whole):,} tasks. {rule}"
        raise HttpError(400, code, f"{message} Run all of those tasks, and submit again.")
    if short := next((uuid for uuid in whole if trials[uuid] < owed), None):
        message = f"Task {short} has {trials[short]} of {owed} trials. {rule} Finish the run."
        raise HttpError(400, "unequal_trials", message)
