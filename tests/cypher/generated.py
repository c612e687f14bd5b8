"""Random queries about the example site. Each has one right answer, in one order."""

import random

NUMBERS = ["p.depth", "p.level", "q.depth", "l.order", "size(p.path)", "p.nothing", "2", "0.5"]
TEXTS = ["p.path", "p.title", "q.title", "q.url", "l.type", "l.fragment", "q.name", "'up'"]
LISTS = ["p.categories", "split(p.path, '/')", "labels(q)", "[l.type, l.fragment]", "q.categories"]
MATCHES = [
    "MATCH (p:Page)-[l:LINKS_TO]->(q)",
    "MATCH (p:Page)<-[l:LINKS_TO]-(q:Page)",
    "MATCH (p:Page)-[l:LINKS_TO|PARENT_OF]-(q:Page|Url)",
    "MATCH (p:Page) OPTIONAL MATCH (p)-[l:LINKS_TO {type: 'up'}]->(q)",
    "MATCH (p:Page) OPTIONAL MATCH (p)<-[l:PARENT_OF]-(q) WHERE q.depth > 0",
    "MATCH (p:Page)-[:PARENT_OF*0..]->(:Page)-[l:LINKS_TO]->(q)",
    "MATCH (p:Page)-[l:LINKS_TO]->(q) WITH collect([p, l, q]) AS rows UNWIND rows AS row"
    " WITH row[0] AS p, row[1] AS l, row[2] AS q",
]
FORMS = {
    "number": [
        "({number} + {number})",
        "({number} - {number})",
        "({number} * {number})",
        "({number} / 2)",
        "({number} % 3)",
        "abs({number})",
        "round({number})",
        "toInteger({number})",
        "size({text})",
        "size({list})",
        "coalesce({number}, {number})",
        "CASE WHEN {truth} THEN {number} ELSE {number} END",
        "COUNT {{ (p)-[:PARENT_OF]->() }}",
    ],
    "text": [
        "toUpper({text})",
        "left({text}, 2)",
        "({text} + {text})",
        "coalesce({text}, {text})",
        "toString({number})",
        "head({list})",
        "reverse({text})",
        "replace({text}, 'o', '')",
        "CASE {text} WHEN 'up' THEN 'a' WHEN {text} THEN 'b' END",
    ],
    "list": [
        "tail({list})",
        "({list} + {list})",
        "{list}[..1]",
        "[x IN {list} WHERE x <> {text} | toUpper(x)]",
    ],
    "truth": [
        "{number} < {number}",
        "{number} = {number}",
        "{text} <> {text}",
        "{text} >= {text}",
        "{text} CONTAINS 'o'",
        "{text} IN {list}",
        "{text} IS NULL",
        "(NOT {truth})",
        "({truth} AND {truth})",
        "({truth} OR {truth})",
        "any(x IN {list} WHERE x STARTS WITH 'h')",
        "EXISTS {{ (q)-[:PARENT_OF]->() }}",
    ],
}
LEAVES = {"number": NUMBERS, "text": TEXTS, "list": LISTS, "truth": ["l.first", "q:Page"]}
AGGREGATES = [
    "count(*)",
    "count(l)",
    "count(DISTINCT q)",
    "count(DISTINCT {text})",
    "sum({number})",
    "avg({number})",
    "min({text})",
    "max({number})",
    "size(collect({text}))",
    "count(*) + count({number})",
]


class Expressions(dict):
    """Makes a new expression each time that a form asks for one."""

    def __init__(self, chance, depth):
        self.chance, self.depth = chance, depth

    def __missing__(self, kind):
        if self.depth == 0 or self.chance.random() < 0.3:
            return self.chance.choice(LEAVES[kind])
        return self.chance.choice(FORMS[kind]).format_map(Expressions(self.chance, self.depth - 1))


def query(seed):
    chance = random.Random(seed)
    some = Expressions(chance, 2)
    text = chance.choice(MATCHES)
    if chance.random() < 0.6:
        text += f" WITH p, l, q WHERE {some['truth']}"
    keys = [some[chance.choice(list(FORMS))] for _ in range(chance.randint(1, 2))]
    totals = [chance.choice(AGGREGATES).format_map(some) for _ in range(chance.randint(0, 2))]
    items = ", ".join(f"{item} AS c{n}" for n, item in enumerate(keys + totals))
    order = [f"c{n}{chance.choice(['', ' DESC'])}" for n in range(len(keys + totals))]
    chance.shuffle(order)
    distinct = chance.choice(["", "DISTINCT "])
    cut = chance.choice(["", " LIMIT 3", " SKIP 1 LIMIT 2"])
    projection = f"{distinct}{items} ORDER BY {', '.join(order)}{cut}"
    if chance.random() < 0.3:
        return f"{text} WITH {projection} RETURN collect([c0]) AS all, count(c0) AS n"
    return f"{text} RETURN {projection}"
