"""Which queries are drawn and which hops may follow which, and how conditions, records and routes read."""

from dataclasses import replace
from random import Random

import pytest

from toolproof_capabilities.families.questions.coherence import Trail, appeal, appeal_after, can_end, can_lead, is_log
from toolproof_capabilities.families.questions.draft import Drop
from toolproof_capabilities.families.questions.policies import neighbours
from toolproof_capabilities.families.questions.problems import _compared
from toolproof_capabilities.generate.ask import Ask, Clause
from toolproof_capabilities.generate.vocabulary import subjects_of
from toolproof_capabilities.wording.english import for_one, mention
from toolproof_capabilities.wording.narration import is_tangled, route_question
from toolproof_capabilities.wording.predicates import predicate, rows
from toolproof_capabilities.wording.questions import question
from toolproof_databases.describe.description import Column, Description, Relation, Table


def named(name, noun, *columns):
    own = [Column(name="id", type="integer", role="key"), Column(name="name", type="text", role="name"), *columns]
    return Table(name=name, noun=noun, plural=name, rows=9, key=["id"], named_by="name", columns=own)


RIDERS = named(
    "riders",
    "rider",
    Column(name="height", type="integer", role="measure", wording="height", unit="centimetres", most="tallest"),
    Column(name="fans", type="integer", role="measure", wording="following", verb="draw {} fans"),
    Column(name="style", type="text", role="category", wording="style", verb="are known as a {}"),
    Column(name="bike", type="text", role="category", wording="bike", verb="ride a {}", adjective="{}"),
    Column(name="coach", type="text", role="category", wording="coach", verb="trained with {}"),
    Column(name="young", type="integer", role="measure", wording="young following", verb="draw {} fans aged 5 to 9"),
)
RESULTS = Table(
    name="results",
    noun="result",
    plural="results",
    rows=9,
    columns=[
        Column(name="rider_id", type="integer", role="key"),
        Column(name="race_id", type="integer", role="key"),
        Column(name="points", type="integer", role="count", wording="points"),
    ],
    relations=[
        Relation(column="rider_id", table="riders", references="id", verb="were scored by {}"),
        Relation(column="race_id", table="races", references="id", verb="were scored in {}"),
    ],
)
SUBJECTS = subjects_of(Description(name="cycling", topic="cycling", tables=[RIDERS, named("races", "race"), RESULTS]))
HEIGHT, FANS, STYLE, BIKE, COACH, YOUNG = SUBJECTS["riders"].own
POINTS, RIDER, RACE = SUBJECTS["results"].own
NAME = SUBJECTS["riders"].name


def best_result(given, wanted):
    return Ask(RESULTS, "top", (Clause(given, "equal_to", "Alba"),), (wanted,), POINTS)


@pytest.mark.parametrize(
    ("clause", "said"),
    [
        (Clause(POINTS, "less_than", 2), "have fewer than 2 points"),
        (Clause(POINTS, "less_than", 4), "have fewer than 4 points"),
        (Clause(FANS, "less_than", 500), "draw fewer than 500 fans"),
        (Clause(FANS, "between", [10, 20]), "draw 10 to 20 fans"),
        (Clause(YOUNG, "between", [10, 20]), "draw 10 to 20 fans aged 5 to 9"),
        (Clause(HEIGHT, "greater_than_equal_to", 170), "have a height of at least 170 centimetres"),
        (Clause(STYLE, "equal_to", "all-rounder"), "are known as an all-rounder"),
        (Clause(STYLE, "not_equal_to", "climber"), "are not known as a climber"),
        (Clause(BIKE, "not_equal_to", "tandem"), "do not ride a tandem"),
        (Clause(COACH, "not_equal_to", "Ode"), 'have a coach other than "Ode"'),
    ],
)
def test_a_condition_in_words(clause, said):
    assert predicate(clause) == said


@pytest.mark.parametrize(
    ("several", "one"),
    [
        ("carry {}", "carries {}"),
        ("fly to {}", "flies to {}"),
        ("mainly undergo {}", "mainly undergoes {}"),
        ("need a barre", "needs a barre"),
        ("brought {} goals", "brought {} goals"),
        ("came out {}", "came out {}"),
        ("are zooms", "is a zoom"),
        ("are isotopes of {}", "is an isotope of {}"),
        ("are in {} series", "is in {} series"),
        ("do not sense touch", "does not sense touch"),
    ],
)
def test_a_predicate_for_one_row(several, one):
    assert for_one(several) == one


def test_a_condition_is_an_adjective_where_the_description_has_one():
    clauses = [Clause(COACH, "equal_to", "Ode"), Clause(BIKE, "equal_to", "tandem")]
    assert rows(RIDERS, clauses) == "tandem riders that trained with Ode"


def test_a_rider_holds_a_record_and_a_race_does_not():
    assert question(best_result(RACE, RIDER), Random(0)).startswith(
        "Which rider had the most points in a single result"
    )
    assert "in a single" not in question(best_result(RIDER, RACE), Random(0))


def test_nothing_follows_a_condition_on_a_parent_that_could_attach_to_it():
    style = next(trait for trait in SUBJECTS["results"].nested if trait.inner is STYLE)
    clauses = [Clause(style, "equal_to", "climber"), Clause(POINTS, "greater_than_equal_to", 3)]
    assert rows(RESULTS, clauses) == "results with at least 3 points scored by a rider known as a climber"


def fact(trait, source=None):
    return Ask(RIDERS, "lookup", (Clause(NAME, "equal_to", "Alba", source),), (trait,))


def test_a_route_that_is_long_asks_what_comes_first_and_then_for_its_fact():
    peers = (Clause(COACH, "equal_to", "Ode", fact(COACH)),)
    tallest = Ask(RIDERS, "top", peers, (NAME,), HEIGHT)
    assert route_question([fact(COACH), tallest], Random(1)) == (
        'What is the tallest rider that trained with the same coach as "Alba"?'
    )
    asked = {route_question([fact(COACH), tallest, fact(FANS, tallest)], Random(seed)) for seed in range(20)}
    assert {text.partition(' the same coach as "Alba", ')[2] for text in asked} == {
        "and what is its following?",
        "and what's its following?",
    }


def test_conditions_that_only_and_can_join_are_not_asked():
    clauses = (Clause(COACH, "equal_to", "Ode"), Clause(FANS, "less_than", 500))
    with pytest.raises(Drop):
        question(Ask(RIDERS, "count", clauses), Random(0))


def test_peers_are_not_counted_where_the_named_row_may_or_may_not_be_among_them():
    peers = Ask(RIDERS, "count", (Clause(COACH, "equal_to", "Ode", fact(COACH)),))
    taller = Ask(RIDERS, "count", (Clause(HEIGHT, "greater_than", 170, fact(HEIGHT)),))
    with pytest.raises(Drop):
        route_question([fact(COACH), peers], Random(0))
    assert route_question([fact(HEIGHT), taller], Random(0)) == 'How many riders are taller than "Alba"?'


def test_a_query_is_drawn_less_the_more_it_asks_of_its_reader():
    clauses = (Clause(BIKE, "equal_to"), Clause(COACH, "equal_to"), Clause(FANS, "between"), Clause(STYLE, "in"))
    appeals = [appeal(Ask(RIDERS, "count", clauses[:count]), "alone") for count in (2, 3, 4)]
    assert 1 == appeals[0] > appeals[1] > appeals[2] > 0


def test_a_rule_that_does_not_apply_is_about_nothing_in_the_data():
    shop = Description(name="shop", topic="a shop", tables=[named("refunds", "refund"), named("jobs", "job")])
    assert neighbours(shop) == ["password resets", "legal advice", "press enquiries"]
    assert neighbours(shop.model_copy(update={"neighbours": ["parking"]})) == ["parking"]


def test_a_parent_does_what_its_relation_says():
    many = (Clause(POINTS, "greater_than_equal_to", 3),)
    assert question(Ask(RESULTS, "distinct", many, (RIDER,)), Random(0)).startswith("Which riders scored results ")
    assert question(Ask(RESULTS, "distinct", many, (RACE,)), Random(0)).startswith("Which races had results ")


def test_a_route_does_not_return_to_a_sort_of_thing():
    ask = best_result(RACE, RIDER)
    assert can_lead(None, Trail(), ask, 1)
    assert not can_lead(None, Trail(frozenset({RIDER.yields})), ask, 1)


def test_a_second_search_ends_a_route():
    trail, second = Trail().after(best_result(RACE, RIDER)), best_result(RIDER, RACE)
    assert can_end(trail, second)
    assert not can_lead(None, trail, second, 1)


def test_an_earlier_turn_uses_up_no_search():
    trail = Trail(told=True).after(best_result(RACE, RIDER))
    assert can_lead(None, trail, best_result(RIDER, RACE), 1)


def test_a_looked_up_bound_is_for_counting_and_listing():
    trail = Trail().after(Ask(RIDERS, "lookup", (Clause(NAME, "equal_to"),), (HEIGHT,)))
    taller = (Clause(HEIGHT, "greater_than"),)
    assert can_end(trail, Ask(RIDERS, "count", taller))
    assert not can_end(trail, Ask(RIDERS, "aggregate", taller, by=FANS, operation="mean"))


def test_tallies_lead_by_their_total_and_not_by_their_number():
    assert is_log(RESULTS)
    assert not is_log(RIDERS)
    assert can_lead(None, Trail(), Ask(RESULTS, "top_group", (), (RIDER,), POINTS, "sum"), 1)
    assert not can_lead(None, Trail(), Ask(RESULTS, "top_group", (), (RIDER,)), 1)


def test_a_second_search_and_a_minor_column_make_a_route_rarer():
    tallest = Ask(RIDERS, "top", (Clause(BIKE, "equal_to"),), (NAME,), HEIGHT)
    after_a_fact, after_a_search = Trail().after(fact(COACH)), Trail().after(tallest)
    assert appeal_after(after_a_fact, tallest, 0) == 1 > 10 * appeal_after(after_a_search, tallest, 0)
    minor = replace(HEIGHT, column=HEIGHT.column.model_copy(update={"minor": True}))
    assert appeal(tallest, "alone") == 1 > 2 * appeal(replace(tallest, by=minor), "alone")


def test_tallies_are_added_up_without_naming_their_rows():
    by_rider = (Clause(RIDER, "equal_to", "Alba"),)
    total = Ask(RESULTS.model_copy(update={"tallies": True}), "aggregate", by_rider, by=POINTS, operation="sum")
    assert question(total, Random(0)) == 'How many points were scored by the rider "Alba"?'
    assert " results " in question(replace(total, subject=RESULTS), Random(0))


def test_the_same_parent_keeps_its_role_when_the_verb_fits_two():
    def peers(verbs):
        relations = [
            Relation(column=role, table="races", references="id", noun=f"{role} race", verb=verb)
            for role, verb in zip(("first", "last"), verbs, strict=True)
        ]
        keys = [Column(name=each.column, type="integer", role="key") for each in relations]
        riders = named("riders", "rider", *keys).model_copy(update={"relations": relations, "rows": 9})
        subject = subjects_of(Description(name="d", tables=[riders, named("races", "race")]))["riders"]
        return predicate(Clause(subject.own[0], "equal_to", "Alps", fact(COACH)), "the same first race as Alba")

    assert peers(["began in {}", "retired in {}"]) == "began in the same race as Alba"
    assert peers(["rode in {}", "rode in {}"]) == "rode in the same first race as Alba"


def towns(*columns):
    """Counties, and towns in them with these columns."""
    area = Column(name="area", type="integer", role="measure", wording="area")
    table = named("towns", "town", Column(name="county_id", type="integer", role="key"), *columns)
    table.mention = "{}"
    table.relations = [Relation(column="county_id", table="counties", references="id", verb="belong to {}")]
    subjects = subjects_of(Description(name="d", tables=[table, named("counties", "county", area)]))
    return subjects["counties"], subjects["towns"]


def category(name, **words):
    return Column(name=name, type="text", role="category", wording=name, **words)


def test_peers_are_counted_in_the_named_rows_own_group():
    _, subject = towns()
    found = Ask(subject.table, "lookup", (Clause(subject.name, "equal_to", "Ayr"),), (subject.own[0],))
    count = Ask(subject.table, "count", (Clause(subject.own[0], "equal_to", "x", found),))
    assert route_question([found, count], Random(0)) == "How many towns does Ayr's county have?"


def test_the_parent_of_a_row_that_takes_a_phrase_to_describe_is_asked_for_first():
    size = Column(name="size", type="integer", role="measure", wording="size", most="largest")
    counties, subject = towns(size, category("river", verb="lie on the {}"))
    size, river, county = subject.own
    largest = Ask(subject.table, "top", (Clause(river, "equal_to", "Tay"),), (county,), size)
    area = Ask(counties.table, "lookup", (Clause(counties.name, "equal_to", "x", largest),), (counties.own[0],))
    assert route_question([largest, area], Random(0)).startswith("Which county has the largest town on the Tay, and ")


def test_a_mean_count_does_not_run_its_condition_into_per():
    _, subject = towns(
        Column(name="pubs", type="integer", role="count", wording="pubs"), category("r", verb="lie on {}")
    )
    mean = Ask(subject.table, "aggregate", (Clause(subject.own[1], "equal_to", "Tay"),), by=subject.own[0])
    assert question(replace(mean, operation="mean"), Random(0)) == "On average, how many pubs do towns on Tay have?"


def test_a_comparison_leaves_out_no_part_of_a_value():
    _, subject = towns(category("signs", verb="are signed {}"))

    def compared(*values, is_ratio=False):
        asks = (Ask(subject.table, "count", (Clause(subject.own[0], "equal_to", value),)) for value in values)
        return _compared(*asks, is_ratio=is_ratio)

    assert compared("left to right", "right to left").endswith(" left to right than are signed right to left?")
    assert compared("in Welsh", "in Manx").endswith(" in Welsh than in Manx?")
    assert (
        compared("in Welsh", "in Manx", is_ratio=True) == "how many times as many towns are signed in Welsh as in Manx?"
    )


def test_a_type_stands_next_to_the_noun_and_most_makes_no_superlative():
    _, subject = towns(category("type", adjective="{}"), category("side", adjective="{}"))
    kind, side, county = subject.own
    clauses = (Clause(kind, "equal_to", "market"), Clause(side, "equal_to", "southern"))
    assert question(Ask(subject.table, "top_group", clauses, (county,)), Random(0)) == (
        "Which county has the largest number of southern market towns?"
    )


@pytest.mark.parametrize(
    ("template", "name", "said"),
    [
        ("the {} edge", "tin K", 'the "tin K" edge'),
        ("the {} network", "USGS national", 'the "USGS national" network'),
        ("chromosome {}", "2", 'chromosome "2"'),
        ("flight {}", "UA1 on 3 May 2013", 'flight "UA1 on 3 May 2013"'),
        ("the {} group", "Nut and Seed Products", "the Nut and Seed Products group"),
        ("the {} season", "2005", "the 2005 season"),
        ("invoice {}", 98, "invoice 98"),
        ("{}", "acetic acid", "acetic acid"),
        ('the "{}" variation', "Main Line", 'the "Main Line" variation'),
        ('the "{}" variation', "Exchange Variation", 'the "Exchange Variation"'),
    ],
)
def test_a_mention_shows_which_text_is_the_stored_name(template, name, said):
    assert mention(RIDERS.model_copy(update={"mention": template}), name) == said


@pytest.mark.parametrize(
    ("text", "tangled"),
    [
        ("Of the chips made by Acme, how many boards does the one with the most pins have?", True),
        ("How many vendors sell boards with the chip with the most pins?", True),
        ('How many courts are in the state of the law report that includes the series "Vroom"?', True),
        ("How many more words start with the sound M than with the sound B?", False),
        ('Who directed the film with the title "Gone with the Wind"?', False),
    ],
)
def test_a_description_inside_a_description_is_not_asked(text, tangled):
    assert is_tangled(text) == tangled
