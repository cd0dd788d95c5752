"""What the board, an entry, a task and a comparison tell a reader, and where their links lead."""

import csv
import html
import io
import re
import zipfile
from pathlib import Path

import pytest

from gold_predictions import first_task, right
from live_server import serve_in_thread
from toolproof_apis.tools.tool import Call
from toolproof_capabilities.suite.suite import Suite
from toolproof_capabilities.task import Selection
from toolproof_evaluator.trace import trace
from toolproof_leaderboard.pages.alignment import line_up
from toolproof_leaderboard.pages.chart import Axis, Point, cost_chart


def text_of(page):
    return " ".join(html.unescape(re.sub("<[^>]+>", "", page)).split())


def links(page, pattern):
    return [html.unescape(each) for each in re.findall(r'href="([^"]*)"', page) if re.search(pattern, each)]


@pytest.fixture
def passing(suite):
    """Makes a whole `dev` run that passes, in each capability, the tasks at the given positions."""

    def make(*positions, **added):
        return [
            right(suite, task, **({} if at in passed else {"calls": [], "answer": ""})).record() | added
            for number, passed in enumerate(positions, 1)
            for at, task in enumerate(suite.select(Selection(capabilities=[number])))
        ]

    return make


@pytest.mark.parametrize("store_url", ["sqlite", "postgres"], indirect=True)
def test_the_leader_is_tested_against_every_entry_overall_and_by_capability(host, passing):
    board = host()
    first = board.submit(passing(*[range(10)] * 4), "first")["id"]
    second = board.submit(passing(range(1), range(10), range(10), range(10)), "second")["id"]
    assert "first leads." in text_of(board.client.get("/").text)

    # It scores less than the second, but on other tasks, so its difference from the first is less certain.
    third = board.submit(passing(range(10), range(13, 18), range(13, 18), range(10)), "third")["id"]
    tied = {each["id"]: each["tied_with"] for each in board.ranking()["entries"]}
    assert list(tied) == [first, second, third]
    assert (tied[first], tied[third]) == ([third], [first, second])
    assert "No clear leader. first is statistically tied with third." in text_of(board.client.get("/").text)

    restarted = host(start=False).client
    for number, others in [(1, "third"), (2, "second and third")]:
        page = text_of(restarted.get("/", params={"sort": f"capability_{number}"}).text)
        assert re.search(f"No clear leader in “[^”]+”. first is statistically tied with {others}\\.", page)
    leader = restarted.get("/api/leaderboard?sort=capability_2").json()["rankings"][0]["entries"][0]
    assert (leader["tied_with"], leader["capability_tied_with"]) == ([third], [second, third])


def test_an_incomplete_entry_says_how_much_it_has_and_why(suite, host, records):
    board, whole = host(), len(suite.select(Selection()))
    outage = records()
    outage[0] |= {"status": "error", "ending": "provider_error"}
    part = records(capabilities=[2])
    for run, count, why in [
        (records(limit=8), 8, f"{whole - 8} trials with no prediction"),
        (part, len(part), f"{whole - len(part)} tasks not selected"),
        (outage, whole, "1 provider error"),
    ]:
        status = board.submit(run)
        assert (status["tasks_predicted"], status["split_tasks"], status["incomplete_because"]) == (count, whole, [why])
        for url in ("/", status["url"]):
            assert f"{count} of {whole} tasks: {why}" in text_of(board.client.get(url).text)


def test_a_format_1_entry_gains_its_coverage(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "formats" / "format_1.zip") as archive:
        archive.extractall(tmp_path)
    with serve_in_thread(Suite(tmp_path / "suite"), tmp_path / "home") as server:
        rankings = server.client.get("/api/leaderboard").json()["rankings"]
        listed = [each for ranking in rankings for each in ranking["entries"] + ranking["incomplete"]]
        entry = next(each for each in listed if each["name"] == "Stored entry")
        page = server.client.get(f"/entries/{entry['id']}", params={"past": "missing"}).text
    assert entry["tasks_predicted"] == int(re.search(r"Tasks (\d+) of", text_of(page))[1]) > 0


def test_every_count_on_an_entry_leads_to_that_many_trials(suite, host, records):
    board, run = host(), records(right=5)
    run[0]["output"][0]["answer"] = "Answer: wrong"
    run[1]["output"] = 7
    page = board.client.get(board.submit(run[:-3])["url"]).text
    counts = set(re.findall(r'(?<!<dt><a )href="([^"]*)#tasks">−?(\d+)', page))
    assert {"past", "stage", "cause", "capability", "outcome", "domain"} <= set(re.findall(r"(\w+)=", str(counts)))
    for address, count in counts:
        assert f"Tasks {count} of {len(run)} trials" in text_of(board.client.get(html.unescape(address)).text), address
    stages = re.findall(r"<dt>(\w+)<small>", page)
    assert {"missing", "error", "tools", "answer"} <= set(stages)
    for stage in ("error", "tools", "answer"):
        listed = board.client.get(next(iter(links(page, f"stage={stage}")))).text
        assert f"Failed at {stage}" in board.client.get(links(listed, "/tasks/")[0]).text


def test_the_way_back_from_a_call_keeps_the_filters_and_the_page(host, records):
    board = host()
    url = board.submit(records(right=99))["url"]
    listed = board.client.get(url, params={"outcome": "passed", "page": 2}).text
    call = board.client.get(links(board.client.get(links(listed, "/tasks/")[0]).text, "/calls/")[-1]).text
    task = board.client.get(links(call, "#call-")[0]).text
    assert board.client.get(links(task, "#tasks")[0]).text == listed


def test_the_call_that_broke_the_policy_is_marked(suite, host):
    task = first_task(suite, 4, lambda gold: gold.meta.policy and gold.meta.policy.applies and gold.calls)
    gold, toolbox = suite.gold(task), suite.toolbox(task)
    forbidden = next(tool.name for tool in toolbox.tools if toolbox.source_of(tool.name) != gold.meta.policy.allows)
    calls = [*gold.calls, Call(name=forbidden, arguments={}), gold.calls[0]]
    board = host()
    page = board.client.get(f"{board.submit([right(suite, task, calls=calls).record()])['url']}/tasks/{task.uuid}").text
    assert re.findall(r'class="call blamed" id="call-(\d+)"', page) == [str(len(gold.calls) + 1)]
    assert f"{forbidden} broke the policy" in text_of(page)


def test_the_call_with_a_wrong_value_is_marked(suite, host):
    def needs_its_first_filter(gold):
        return len(gold.meta.facts) == 1 and gold.calls[1].arguments.get("condition") == "equal_to"

    task = first_task(suite, 1, needs_its_first_filter)
    opening, first, *rest = suite.gold(task).calls
    calls = [opening, first.model_copy(update={"arguments": first.arguments | {"value": "other"}}), *rest]
    board = host()
    page = board.client.get(f"{board.submit([right(suite, task, calls=calls).record()])['url']}/tasks/{task.uuid}").text
    assert re.findall(r'class="call blamed" id="call-(\d+)"', page) == ["2"]
    assert "Unlike gold in: value" in text_of(page)
    assert "Gold has no such step" not in page


def test_an_unknown_address_gives_a_browser_a_page_and_a_program_json(without_baselines, tmp_path):
    with serve_in_thread(without_baselines, tmp_path) as server:
        for path, accept, kind in [
            ("/nowhere", "text/html,*/*", "text/html"),
            ("/entries/", "text/html,*/*", "text/html"),
            ("/tools/a/b", "text/html,*/*", "text/html"),
            ("/nowhere", "*/*", "application/json"),
            ("/api/nowhere", "text/html,*/*", "application/json"),
        ]:
            response = server.client.get(path, headers={"accept": accept})
            assert (response.status_code, response.headers["content-type"].partition(";")[0]) == (404, kind), path


def test_calls_line_up_with_golds_around_a_detour_a_wrong_value_and_a_gap(suite):
    task = first_task(suite, 1, lambda gold: len(gold.calls) >= 3 and "value" in gold.calls[1].arguments)
    gold = suite.gold(task)
    wrong = gold.calls[1].model_copy(update={"arguments": gold.calls[1].arguments | {"value": "other"}})
    made = trace(suite, right(suite, task, calls=[Call(name="detour", arguments={}), wrong]), opening=True)
    rows = [
        (pair.made and pair.made.number, pair.gold and pair.gold.number, pair.differing) for pair in line_up(made, gold)
    ]
    assert rows == [
        (0, 0, []),
        (1, None, None),
        (2, 1, ["value"]),
        *((None, n, None) for n in range(2, len(gold.calls))),
    ]


def test_compare_narrows_exports_and_opens_the_trial_that_differs(suite, host, passing):
    board = host()
    before = passing([0, 1], [0], [], []) + passing([0, 1], [0], [], [], trial=2)
    after = passing([0, 1], [0, 1], [4], []) + passing([0], [0, 1], [4], [], trial=2)
    both = {"a": board.submit(before, "twin")["id"], "b": board.submit(after, "Twin")["id"]}
    ids = {number: suite.select_ids(Selection(capabilities=[number])) for number in (1, 2, 3)}

    for query, expected in [
        ({}, {ids[1][1], ids[2][1], ids[3][4]}),
        ({"change": "lost"}, {ids[1][1]}),
        ({"change": "gained"}, {ids[2][1], ids[3][4]}),
        ({"change": "gained", "capability": 3}, {ids[3][4]}),
        ({"change": "lost", "capability": 3}, set()),
    ]:
        page = board.client.get("/compare", params=both | query).text
        assert set(re.findall("/tasks/([0-9a-f-]{36})", page)) == expected
        exported = board.client.get(links(page, "compare.csv")[0]).content.decode("utf-8-sig")
        assert {row["uuid"] for row in csv.DictReader(io.StringIO(exported))} == expected
    assert board.client.get("/compare", params=both | {"change": "x"}).status_code == 400

    page = board.client.get("/compare", params=both | {"change": "lost"}).text
    one, other = links(page, "/tasks/")
    assert "trial=2" in one
    assert "Passed." in board.client.get(one).text
    assert "Failed at" in board.client.get(other).text
    assert board.client.get(links(board.client.get(other).text, "#changed")[0]).text == page
    assert f"A twin ({both['a'][:6]})B Twin ({both['b'][:6]})" in text_of(page)
    assert "that both finished" not in page

    part = board.submit(passing([0]), "part")["id"]
    headline = f"Statistically tied on the {len(ids[1])} of {len(before) // 2} tasks that both finished."
    assert headline in board.client.get("/compare", params=both | {"b": part}).text


def test_the_cost_chart_joins_the_unbeaten_and_places_any_cost():
    y = Axis.linear("Score", [0, 1])
    points = [Point(100, 0.5, "dear"), Point(10, 0.6, "good"), Point(0, 0.1, "free"), Point(1000, 0.9, "best")]
    chart = cost_chart("", "", y, points)
    assert [[point.title for point in each.points] for each in chart.series] == [["free", "good", "best"], ["dear"]]
    assert {label: chart.x.place(value) for value, label in chart.x.ticks.items()} == pytest.approx(
        {"$0": 0, "$10": 1 / 3, "$100": 2 / 3, "$1,000": 1}
    )
    for costs in ([0], [1], [0.3, 0.3], [5e-324, 1e17], [1e-9, 0.02, 3e11]):
        x = cost_chart("", "", y, [Point(cost, 0.5, "") for cost in costs]).x
        assert all(0 <= x.place(value) <= 1 for value in [*costs, *x.ticks])
        assert 2 <= len(x.ticks) <= 6


def test_the_board_charts_the_cost_of_one_trial(host, records):
    board = host()
    board.submit(records(), "silent")
    assert 'id="cost"' not in board.client.get("/").text
    run = records(right=11, trials=2)
    status = board.submit([record | {"usage": {"cost": 20 / len(run)}} for record in run], "<b>")
    [point] = re.findall(
        r'<title>([^<]*)</title>\s*<circle class="chart-point" cx="(.*?)" cy="(.*?)"', board.client.get("/").text
    )
    assert point[0] == f"&lt;b&gt;: {status['score'] * 100:.1f} for $10.00"
    assert point[2] == f"{1 - status['score']:.2%}"
