"""Names for an imported endpoint, its parameters and its columns. They come from its query, never from a question."""

from __future__ import annotations

import re
from collections.abc import Iterator

from sqlglot import exp

from toolproof_apis.query.naming import slug, unused
from toolproof_apis.query.operations import DATE_PARTS
from toolproof_apis.tools.tool import MAX_NAME_LENGTH
from toolproof_capabilities.importing.sql import tree
from toolproof_capabilities.importing.sql.tree import Node, clause, outputs, sources, stored

_MEASURES = {"sum": "total", "mean": "avg", "min": "min", "max": "max"}
_COMPOUNDS = {"union": "either", "intersect": "both", "except": "except"}
_VAGUE = {"id", "name", "code", "type", "title", "description", "date", "number", "details"}
_CONVERSIONS = {"_cents_div_100": "", "_seconds_div_3600": "_hours", "_seconds_div_86400": "_days"}
_RESULTS = {"add": "sum", "sub": "difference"}
# Ever shorter ways to write a name: the most outputs, and the longest that a table or a qualifier may be.
_BREVITIES = ((3, 56, 56), (2, 56, 56), (2, 16, 32), (1, 16, 24), (1, 16, 16))
_LONGEST_CONSTANT = 16


def spaced(name: str) -> str:
    """A table's or a column's name as words."""
    return re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name).replace("_", " ").lower().strip() or name


def shorten(name: str, length: int) -> str:
    """As many whole words of a name as fit."""
    cut = name if len(name) <= length else name[: length + 1].rpartition("_")[0] or name[:length]
    return cut if cut == name else re.sub(r"(_(and|by|of|per|with|in|from|for))+$", "", cut)


def label(node: Node, *, joined: bool = False) -> str:
    """A short name for an expression. Among `joined` tables, a vague column takes its table's name."""
    if isinstance(node, exp.Column):
        return label(node.meta["means"]) if "means" in node.meta else _column_label(node, joined)
    if measure := tree.measure_of(node):
        if (chosen := tree.branches(measure.operand)) and tree.is_constant(chosen[1]):
            return f"{label(chosen[0])}_count"
        inner = "distinct_" * measure.distinct + label(measure.operand) if measure.operand else ""
        counted = measure.operation == "count"
        return f"{inner}_count".lstrip("_") if counted else f"{_MEASURES[measure.operation]}_{inner}"
    if isinstance(node, exp.Round | exp.Cast | exp.Paren | exp.Window):
        return label(node.this, joined=joined)
    first = next(map(label, node.find_all(exp.Column, bfs=False)), "value")
    if isinstance(node, exp.Filter):
        return f"{label(node.expression.this)}_{label(node.this)}"
    if isinstance(node, exp.WithinGroup):
        share = node.this.name if isinstance(node.this, exp.PercentileCont | exp.PercentileDisc) else node.this.key
        return f"{'median' if share == '0.5' else slug(share.replace('0.', 'quantile_0_'))}_{first}"
    if isinstance(node, exp.JSONExtract | exp.JSONExtractScalar):
        return _slug("_".join([first, *(key.name for key in node.find_all(exp.JSONPathKey))]))
    if isinstance(node, exp.Extract) and node.name.lower() == "epoch":
        return f"{label(node.expression)}_seconds"
    if isinstance(node, exp.Extract | exp.TimestampTrunc | exp.DateTrunc):
        return f"{first}_{_slug(node.name if isinstance(node, exp.Extract) else node.text('unit'))}"
    if type(node) in tree.ARITHMETIC:
        return _arithmetic_label(node, first)
    if isinstance(node, exp.TimeToStr | exp.Substring):
        return f"{first}_{DATE_PARTS.get(node.text('format'), 'part')}"
    return f"{first}_{node.key}" if isinstance(node, exp.Func) and not isinstance(node, exp.Anonymous) else first


def _arithmetic_label(node: Node, first: str) -> str:
    """Only a quotient of two amounts is a ratio. A constant changes the unit, so the name must not keep the old one."""
    left, right = node.this.unnest(), node.expression.unnest()
    if any(not quotient.expression.unnest().is_number for quotient in node.find_all(exp.Div)):
        factors = (side for product in node.find_all(exp.Mul) for side in product.iter_expressions())
        return f"{first}_{'percentage' if any(side.name in ('100', '100.0') for side in factors) else 'ratio'}"
    if isinstance(node, exp.Div | exp.Mul) and (right.is_number or left.is_number):
        amount, factor = (left, right) if right.is_number else (right, left)
        scaled = f"{label(amount)}_{'div' if isinstance(node, exp.Div) else 'times'}_{factor.name.removesuffix('.0')}"
        for old, new in _CONVERSIONS.items():
            scaled = re.sub(f"{old}$", new, scaled)
        return re.sub(r"\W", "_", scaled)
    if isinstance(node, exp.Sub) and isinstance(left, exp.Column) and isinstance(right, exp.Column):
        return f"{first}_minus_{label(right)}"
    return f"{first}_{_RESULTS.get(node.key, 'product')}"


def is_joined(node: Node) -> bool:
    """Whether the SELECT that a node is, or is in, has several tables."""
    select = node if isinstance(node, exp.Select) else node.parent_select
    return select is not None and len(sources(select)) > 1


def column_names(query: Node) -> list[str]:
    """A different name for each column of the result."""
    names: list[str] = []
    for output in outputs(query):
        names.append(unused(shorten(label(output, joined=is_joined(output)), MAX_NAME_LENGTH), names))
    return names


def endpoint_names(query: Node) -> list[str]:
    """A plain name, then one that also says which tables are joined."""
    select = query
    while isinstance(select := select.unnest(), exp.SetOperation):
        select = select.left
    labels = list(dict.fromkeys(map(label, outputs(select))))
    tables = list(dict.fromkeys(_slug(table.alias) for table in query.find_all(exp.Table, bfs=False)))
    shown = (column for output in outputs(select) for column in tree.own(output, exp.Column))
    subject = next((_slug(column.table) for column in shown if "means" not in column.meta), None) or tables[0]
    single = tree.limit_of(query) == 1 or (tree.is_aggregated(select) and not clause(select, "group"))
    verb = ("get" if single else "list") + "_distinct" * bool(select.args.get("distinct"))
    qualifiers = list(dict.fromkeys(_qualifiers(query, select)))

    def written(most: int, table_length: int, length: int, with_tables: bool) -> str:
        head = "_".join(labels[:most]) + "_etc" * (len(labels) > most)
        words = [verb, *([] if subject.removesuffix("s") in head else [shorten(subject, table_length)]), head]
        words += [shorten(qualifier, length) for qualifier in qualifiers]
        others = [t for t in tables if with_tables and t != subject and t not in "_".join(words)]
        return "_".join(words + ["with"] * bool(others) + [shorten(table, table_length) for table in others])

    def fitting(with_tables: bool) -> str:
        names = [written(*brevity, with_tables) for brevity in _BREVITIES]
        return next((name for name in names if len(name) <= MAX_NAME_LENGTH), shorten(names[-1], MAX_NAME_LENGTH))

    return [fitting(False), fitting(True)]


def _column_label(column: exp.Column, joined: bool) -> str:
    name, table, place = _slug(column.meta.get("called") or column.name), _slug(column.table), stored(column)
    if place and column.table != place.table:
        return table if name in table else f"{table}_{name}"
    return f"{table}_{name}" if joined and name in _VAGUE else name


def _qualifiers(query: Node, select: Node) -> Iterator[str]:
    shown, cut = outputs(select), tree.limit_of(select) is not None
    if not clause(select, "having") and not cut:
        yield from (f"per_{label(key)}" for key in clause(select, "group")[:1] if key not in shown)
    for key in clause(select, "order")[:1]:
        down, by = bool(key.args.get("desc")), "" if [key.this] == shown else label(key.this)
        words = ("highest" if down else "lowest", by) if cut else ("sorted", by, "desc" * down)
        yield "_".join(filter(None, words))
    if isinstance(query, exp.SetOperation):
        yield _COMPOUNDS[query.key]
    selectors = []
    for condition in clause(select, "where"):
        negated = "not_" * isinstance(condition, exp.Not)
        inner = condition.this.unnest() if negated else condition
        if isinstance(inner, exp.Exists) and (other := inner.find(exp.Table)):
            yield f"{'without' if negated else 'having'}_{_slug(other.name)}"
        elif not tree.test_of(condition) and not isinstance(inner, exp.Or) and (column := inner.find(exp.Column)):
            values = re.findall("[a-z0-9]+", " ".join(value.name.lower() for value in inner.find_all(exp.Literal)))
            selectors.append(negated + "_".join([label(column), *values[:1]]))
    for test in tree.tests(query):
        if test.subject.find_ancestor(exp.Filter):
            continue
        value = next(iter(test.values), exp.null())
        if "lifted" in value.meta:
            selectors.append(re.sub(r"_\d+$", "", value.meta["lifted"].name))
        elif isinstance(value, exp.Subquery) and test.operation.endswith("in") and (table := value.find(exp.Table)):
            yield f"{test.operation}_{_slug(table.name)}"
        elif isinstance(value, exp.Null):
            # Only after an outer join does an empty cell mean that the other table has no such row.
            joins = select.args.get("joins") or []
            is_outer = any(join.side and join.this.alias == test.subject.text("table") for join in joins)
            missing = _slug(test.subject.text("table")) if is_outer else label(test.subject)
            if not (test.operation == "equal_to" and missing.startswith("deleted")):
                yield f"{'with' if test.operation == 'not_equal_to' else 'without'}_{missing}"
        elif isinstance(value, exp.Literal):
            short = test.operation == "equal_to" and len(value.name) <= _LONGEST_CONSTANT
            selectors.append("_".join([label(test.subject), *re.findall("[a-z0-9]+", value.name.lower() * short)]))
        elif not value.find(exp.Column):
            selectors.append(label(test.subject))
    if selectors:
        yield "by_" + "_".join(dict.fromkeys(selectors))


def _slug(name: str) -> str:
    return slug(spaced(name))
