from measures.shortlist import offers_the_route

from toolproof_agents.shortlist.choosing import Shortlist
from toolproof_apis.tools.tool import Tool
from toolproof_capabilities.task import Selection


def tool(name, *parameters):
    schema = {"type": "object", "properties": {parameter: {"type": "string"} for parameter in parameters}}
    return Tool(name=name, description=name.replace("_", " "), parameters=schema)


def asked(*texts):
    return [{"role": "system", "content": "filler"}, *({"role": "user", "content": text} for text in texts)]


def names(shortlist):
    return [tool.name for tool in shortlist.offer()]


FILLER = [tool(f"get_filler_{number}", "x") for number in range(300)]
RETRIEVERS = [tool(f"query_{domain}", "question") for domain in ("ships", "birds")]
HOPS = [tool("get_captain_by_ship", "ship"), tool("get_town_by_licence", "licence")]
TOOLS = FILLER + HOPS + RETRIEVERS


def test_the_question_and_earlier_turns_choose_the_tools():
    assert "get_captain_by_ship" in names(Shortlist(TOOLS, asked("Who is the captain?"), 8))
    assert "get_captain_by_ship" in names(Shortlist(TOOLS, asked("Who is the captain?", "And of the other?"), 8))
    assert "get_captain_by_ship" not in names(Shortlist(TOOLS, asked("And of the other?"), 8))


def test_a_result_brings_in_the_next_hop_and_leaves_the_cached_start_alone():
    shortlist = Shortlist(TOOLS, asked("Where does the captain of the Swift live?"), 8)
    before = names(shortlist)
    shortlist.learn("get_captain_by_ship", {"result": {"rows": [{"licence": "A7"}], "total": 1}})
    after = names(shortlist)
    assert "get_town_by_licence" in set(after) - set(before)
    assert (len(after), after[:6]) == (8, before[:6])
    assert set(shortlist.shown) == {*before, *after}


def test_a_tool_that_takes_a_result_beats_those_that_only_mention_it():
    talkers = [tool(f"licence_fee_of_captain_{number}", "year") for number in range(50)]
    shortlist = Shortlist([*talkers, *TOOLS, tool("home_port", "holder_licence")], asked("The captain's fee?"), 16)
    assert "home_port" not in names(shortlist)
    shortlist.learn("get_captain_by_ship", {"result": {"licence": "A7"}})
    assert "home_port" in names(shortlist)


def test_a_result_that_leads_nowhere_new_changes_nothing():
    shortlist = Shortlist(TOOLS, asked("In which town is the licence of the ship's captain?"), 16)
    before = names(shortlist)
    shortlist.learn("get_captain_by_ship", {"result": {"licence": "A7"}})
    assert names(shortlist) == before


def test_a_short_hop_is_not_drowned_by_a_long_one():
    wordy = [tool(f"mean_cargo_weight_by_port_flag_season_{number}", "port", "flag") for number in range(100)]
    question = "What is the mean cargo weight, by season, for the port and flag of the captain of the ship Swift?"
    assert "get_captain_by_ship" in names(Shortlist(wordy + TOOLS, asked(question), 8))


def test_the_measure_counts_misses_along_the_gold_route(suite):
    tasks = suite.select(Selection(capabilities=[3], limit=10))
    none, few, all_of_them = (
        sum(offers_the_route(suite, task, size) for task in tasks) / len(tasks) for size in (1, 64, 10_000)
    )
    assert none < 0.9 <= few <= all_of_them == 1


def test_a_passage_brings_in_the_next_hop():
    shortlist = Shortlist(TOOLS, asked("Where does she live?"), 8)
    shortlist.learn("query_ships", {"result": {"results": []}})
    shortlist.learn("query_ships", {"result": {"results": [{"id": "1", "text": "She holds licence A7."}]}})
    assert "get_town_by_licence" in names(shortlist)


def test_a_tool_is_found_by_other_words_for_its_operation():
    assert "mean_speed" in names(Shortlist([*TOOLS, tool("mean_speed")], asked("How fast, on average?"), 8))


def test_a_loose_word_suggests_a_tool():
    tools = [*TOOLS, tool("max_speed"), tool("launch_year")]
    assert "max_speed" in names(Shortlist(tools, asked("Which is swiftest?"), 8))
    assert "launch_year" in names(Shortlist(tools, asked("When was it?"), 8))


def test_retrievers_are_never_dropped():
    for size in (1, 2, 128):
        assert {"query_ships", "query_birds"} <= set(names(Shortlist(TOOLS, asked("filler"), size)))


def test_a_wide_table_loses_only_getters():
    operations = [tool("get_data", "tool_universe_id"), tool("sort_data_ascending", "data_label"), tool("Calculator")]
    getters = [tool(f"get_{column}", "data_label") for column in [*(f"c{n}" for n in range(200)), "height"]]
    preview = " ".join(f"c{n}" for n in range(200))
    offered = names(Shortlist(getters + operations, asked(f"What is its height?\n\n{preview}"), 8))
    assert {"get_data", "sort_data_ascending", "Calculator", "get_height"} <= set(offered)
