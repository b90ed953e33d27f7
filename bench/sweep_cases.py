"""What the sweep times."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from shapes import SHAPES

EVERY = tuple(SHAPES)
STRUCTURES = ("planted", "hubs", "islands")  # the other two differ from the planted one only in how they load
CLIENTS = ("Go", "Python", "Bolt")


@dataclass
class Case:
    """A statement, or with `command` the words after `cgdb`. In either, @ stands for the options that choose the subgraph.

    Statements have the parameters $a and $b, two ids, and $pairs, ten pairs of them. Commands have {db} and {out}.
    Under a client, $rows is a map for each edge, and in the shell $file is the file of the edges.
    A case of the shape `hubs` is run on the real graphs too.
    """

    name: str
    text: str
    shapes: tuple = EVERY
    command: bool = False
    api_runs: int = 0  # run through a client, this many times
    client: str = "Go"
    writes: bool = False  # run on a copy
    before: tuple = ()  # untimed statements, run on that copy
    flat: bool = False  # its time should not grow with the graph
    may_refuse: bool = False
    levels_off: bool = False  # its work has a cap, so a smaller size predicts nothing
    sizes: int = 3  # how many of the sizes, from the smallest


ENDS = "MATCH (a:Node {id: $a}), (b:Node {id: $b}) "
ADD_PAIRS = "UNWIND $pairs AS p MATCH (a:Node {id: p[0]}), (b:Node {id: p[1]}) CREATE (a)-[:EDGE]->(b)"
INCREMENTAL = ["detect", "louvain", "leiden", "infomap", "labelPropagation", "components", "kclique", "bigclam"]
OPTIONS = {"partition": "communities: 8, ", "blockmodel": "weight: null, "}

# The arguments of the procedures that take more than the subgraph. `community` and `circles` are stored clusterings.
ARGUMENTS = {
    "bicliques": ["{minLeft: 2, minRight: 2, @}"],
    **{name: ["{directed: true, @}"] for name in ["bipartite.project", "bipartite.project.stats"]},
    "bipartite.project.write": ["'SHARES', {directed: true, @}"],
    "bicliques.cover": ["{directed: true, @}"],
    "community.robustness": ["'community', {rewirings: 3}"],
    **{name: ["'score', {@}"] for name in ["betweenness.write", "pagerank.write"]},
    "clustering.window": [],  # among the views
    "community.members": ["'community', 0"],
    "community.set": ["'community', 0, {name: 'first'}"],
    "polish.write": ["'ALIKE', {@}"],
    "recluster": [],  # timed after each algorithm
    "community.around": [],  # among the local statements
    **{name: [""] for name in ["clustering.list", "db.indexes", "db.procedures", "db.schema", "db.stats", "db.labels", "db.propertyKeys",
                               "db.relationshipTypes", "db.showConstraints", "db.showIndexes"]},
    **{name: ["'community'"] for name in ["clustering.drop", "clustering.live", "clustering.versions", "community.at",
                                          "community.changes", "community.cut", "community.events",
                                          "community.hierarchy", "community.significance"]},
    **{name: ["'community'", "'circles'"] for name in ["community.graph", "community.list", "community.quality"]},
    "community.compare": ["'community', 'truth'", "'circles', 'truth'"],
    "generate.lfr": ["{nodes: $edges / 10, label: 'New'}"],
    "generate.girvanNewman": ["{communities: $edges / 256, label: 'New'}"],
    "generate.affiliation": ["{nodes: $edges / 10, communities: $edges / 500, label: 'New'}"],
}

# Options that take another path through the code.
VARIANTS = {
    "louvain, directed": "louvain.stats({directed: true})",
    "louvain, seeded": "louvain.stats({seedProperty: 'truth'})",
    "leiden, capped": "leiden.stats({maxCommunitySize: 10})",
    "leiden, fast": "leiden.stats({effort: 'fast'})",
    "leiden, signed": "leiden.stats({signed: true})",
    "blockmodel, directed": "blockmodel.stats({directed: true, weight: null})",
    "pagerank, directed": "pagerank.stats({directed: true})",
    "pagerank, within": "pagerank.stats({within: 'community'})",
    "betweenness, within": "betweenness.stats({within: 'truth'})",
    "leiden, cpm": "leiden.stats({objective: 'cpm', resolution: 0.05})",
    "infomap, directed levels": "infomap.stats({directed: true, twoLevel: false})",
    "walktrap, approximate": "walktrap.stats({method: 'approximate'})",
    "walktrap, simulated": "walktrap.stats({method: 'simulated', walks: 100})",
    "spectral, in two": "spectral.stats({communities: 2})",
    "cliques, two hops": "cliques({hops: 2, clans: true}) YIELD size WITH size LIMIT 1000 RETURN count(*)",
    "bicliques.cover, near": "bicliques.cover({directed: true, density: 0.7, minLeft: 3, minRight: 3}) YIELD newEdges RETURN count(*)",
    "polish, by count": "polish.stats({commonNeighbors: 8, rounds: 2})",
    "roles, regular": "roles.stats({equivalence: 'regular', colorProperty: 'truth'})",
    "roles, equitable": "roles.stats({equivalence: 'equitable'})",
}


def procedure_cases(procedures: list[dict]) -> Iterator[Case]:
    algorithms = {p["name"].removesuffix(".write") for p in procedures if "live" in p["options"]}
    for p in procedures:
        name, traits = p["name"], {"may_refuse": "force" in p["options"], "writes": p["writes"]}
        algorithm, _, form = name.partition(".")
        config = "{" + OPTIONS.get(algorithm, "") + "@}"
        if algorithm not in algorithms:
            for arguments in ARGUMENTS.get(name, ["{@}"]):
                shapes = ("planted",) if name.startswith(("generate", "db")) or name.endswith(".stats") else STRUCTURES
                statement = f"CALL {name}({arguments})"
                if p["columns"]:
                    statement += f" YIELD {p['columns'][0]} RETURN count(*)"
                yield Case(f"{name} of lists" if "circles" in arguments else name, statement, shapes, **traits)
        elif form == "write":
            write = f"CALL {name}('found', {config})"
            incremental = algorithm in INCREMENTAL
            yield Case(name, write, EVERY if algorithm in ("louvain", "components") else STRUCTURES, **traits)
            if incremental or algorithm == "fastGreedy":  # which stands for those that need a full run
                yield Case(f"recluster {algorithm}", "CALL recluster('found')", ("hubs", "islands") if incremental else ("islands",),
                           writes=True, before=(write, ADD_PAIRS), flat=incremental)
        else:
            # The forms share their computation, so only the quickest methods show what the other two add.
            quick = algorithm in ("components", "kclique")
            statement = f"CALL {name}({config})" + ("" if form else f" YIELD node, {p['columns'][1]} RETURN node.id, {p['columns'][1]}")
            yield Case(name, statement, ("planted", "mixed", "islands") if quick else ("islands",), sizes=3 if quick else 1, **traits)
    for name, call in VARIANTS.items():
        yield Case(name, f"CALL {call}", ("planted", "hubs"), may_refuse=True)
    yield from view_cases()


WINDOW = "window: {property: 'at', from: 0, to: 900}"
VIEWS = {
    "a window": WINDOW,
    "filters": "nodeFilter: 'n.truth % 10 <> 3', relationshipFilter: 'r.at % 10 <> 3'",
    "single pairs": "aggregation: 'single'",
    "no hubs": "maxDegree: 50",
    "a cap": "maxCommunitySize: 10",
}


def view_cases() -> Iterator[Case]:
    """Full runs and updates through each option of a view, and the history that they leave."""
    timed: dict[str, Any] = {"shapes": ("hubs",), "writes": True}
    insert = ENDS + "CREATE (a)-[:EDGE {at: 5}]->(b)"
    for name, options in VIEWS.items():
        write = f"CALL leiden.write('found', {{live: true, {options}}})"
        yield Case(f"leiden with {name}", write, **timed)
        yield Case(f"live insert with {name} x20, Go", insert, api_runs=20, before=(write,), flat=True, **timed)
    for algorithm in ("components", "leiden"):
        write = f"CALL {algorithm}.write('found', {{live: true, {WINDOW}}})"
        yield Case(f"move the window of {algorithm}", "CALL clustering.window('found', 1, 901)", before=(write,), **timed)
    linkers = "CALL components.write('found', {live: true, memberLabels: 'Device', maxDegree: 50})"
    yield Case("components with linkers", linkers, ("mixed",), writes=True)
    yield Case("live insert with linkers x20, Go", insert, ("mixed",), api_runs=20, writes=True, before=(linkers,), flat=True)
    history = (f"CALL louvain.write('found', {{live: true, {WINDOW}}})", *(f"CALL clustering.window('found', {t}, {900 + t})" for t in (10, 20, 30)))
    for name, options in {"community.at": "version: 1", "community.changes": "since: 1", "community.events": "since: 1"}.items():
        yield Case(f"{name} of a history", f"CALL {name}('found', {{{options}}})", before=history, **timed)
    yield Case("draw the flow", "draw {db} {out}/flow.svg --by found --kind flow", command=True, before=history, levels_off=True, **timed)
    name_all = "CALL community.hierarchy('found') YIELD level, community CALL community.set('found', community, {name: 'x'}, {level: level})"
    capped = f"CALL leiden.write('found', {{live: true, {VIEWS['a cap']}}})"
    yield Case("name every community", name_all, before=(capped,), **timed)
    yield Case("live insert among names x20, Go", insert, api_runs=20, before=(capped, name_all), flat=True, **timed)


SCANS = {
    "community sizes": "MATCH (n) RETURN n.community, count(*) AS size ORDER BY size DESC LIMIT 5",
    "members of lists": "MATCH (n) UNWIND n.circles AS c RETURN c, count(*) AS size ORDER BY size DESC LIMIT 5",
    "cut edges": "MATCH (a)-[:EDGE]->(b) WHERE a.community <> b.community RETURN count(*)",
    "flows": "MATCH (a)-[r:EDGE]->(b) RETURN a.community, b.community, sum(r.weight) AS w ORDER BY w DESC LIMIT 5",
    "top degrees": "MATCH (n:Node) RETURN n.id, COUNT { (n)--() } AS degree ORDER BY degree DESC LIMIT 5",
    "triangles": "MATCH (a)-[:EDGE]->(b)-[:EDGE]->(c)-[:EDGE]->(a) RETURN count(*)",
    "one-way edges": "MATCH (a)-[:EDGE]->(b) WHERE NOT (b)-[:EDGE]->(a) RETURN count(*)",
    "distinct neighbours": "MATCH (n:Node) OPTIONAL MATCH (n)--(m) WITH n, count(DISTINCT m.truth) AS k RETURN max(k)",
    "sorted nodes": "MATCH (n:Node) RETURN n.id, n.community ORDER BY n.community, n.id",
    "all edges": "MATCH (a)-[r]->(b) RETURN a.id, b.id, r.weight",
    "whole nodes": "MATCH (n:Node) RETURN n",
    "in a long list": "MATCH (m:Node) WHERE m.truth % 2 = 0 WITH collect(m.id) AS ids MATCH (n:Node) WHERE n.id IN ids RETURN count(*)",
    "join on a property": "MATCH (a:Node), (b:Node) WHERE a.truth = b.id RETURN count(*)",
    "a count for each group": "MATCH (n:Node) WITH DISTINCT n.truth AS t RETURN sum(COUNT { MATCH (m:Node) WHERE m.truth = t })",
    "best of each community": "MATCH (n:Node) WITH n ORDER BY n.id WITH n.community AS c, collect(n.id)[..3] AS ids RETURN count(ids)",
    "three hops": "MATCH (:Node {id: $a})-[*1..3]->(m) RETURN count(DISTINCT m)",
    "shortest path": ENDS + "MATCH p = shortestPath((a)-[*]-(b)) RETURN length(p)",
}
LOCAL = {
    "lookup": "MATCH (n:Node {id: $a}) RETURN n.community",
    "neighbours": "MATCH (:Node {id: $a})-[r]->(m) RETURN m.id, r.weight",
    "members": "MATCH (a:Node {id: $a}) MATCH (n:Node) WHERE n.circles IS NOT NULL AND 3 IN n.circles RETURN count(n)",
    "community.around": "MATCH (n:Node {id: $a}) CALL community.around(n, {@}) YIELD node RETURN count(*)",
}
MERGE_ROW = "MERGE (a:Node {id: row.source}) MERGE (b:Node {id: row.target}) CREATE (a)-[:AGAIN]->(b)"
BULK_WRITES = {
    "set on all nodes": "MATCH (n:Node) SET n.score = n.truth * 2",
    "set on all edges": "MATCH ()-[r:EDGE]->() SET r.weight = 2",
    "label all nodes": "MATCH (n:Node) SET n:Seen",
    "create index": "CREATE INDEX FOR (n:Node) ON (n.truth)",
    "copy all edges": "MATCH (a)-[:EDGE]->(b) CREATE (b)-[:BACK]->(a)",
    "index edges": "CREATE INDEX FOR ()-[r:EDGE]-() ON (r.at)",
    "expire a tenth": "MATCH ()-[r:EDGE]->() WHERE r.at < 100 DELETE r",
    "load": "LOAD FROM $file AS row " + MERGE_ROW,
    "load in batches": "LOAD FROM $file AS row CALL (row) { " + MERGE_ROW + " } IN TRANSACTIONS OF 10000 ROWS",
    "merge groups": "MATCH (n:Node) MERGE (g:Group {key: n.truth}) MERGE (n)-[:IN]->(g)",
    "delete half the nodes": "MATCH (n:Node) WHERE n.truth % 2 = 0 DETACH DELETE n",
}
SMALL_WRITES = {
    "insert": ENDS + "CREATE (a)-[:EDGE]->(b)",
    "set": "MATCH (n:Node {id: $a}) SET n.truth = 1",
    "delete a node": "MATCH (n:Node {id: $a}) DETACH DELETE n",
}
HUB = "MATCH (a:Node {id: $a}), (hub:Node {id: 0}) "


def statement_cases() -> Iterator[Case]:
    for name, text in SCANS.items():
        yield Case(name, text, ("hubs", "grown") if "]->" in text else ("planted", "islands"))
    for client in CLIENTS:  # they differ only in how parameters go in and rows come out
        for name in ("flows", "all edges", "whole nodes"):
            yield Case(f"{name}, {client}", SCANS[name], ("planted",), api_runs=1, client=client)
        yield Case(f"merge rows, {client}", "UNWIND $rows AS row " + MERGE_ROW, ("planted",), api_runs=1, client=client, writes=True)
    for name, text in BULK_WRITES.items():
        yield Case(name, text, ("planted", "hubs"), writes=True)
    for name, text in (LOCAL | SMALL_WRITES).items():
        traits: dict[str, Any] = {"writes": name in SMALL_WRITES, "flat": True, "levels_off": True}
        yield Case(name, text, ("planted", "hubs", "grown"), **traits)
        for client in CLIENTS:
            yield Case(f"{name} x20, {client}", text, EVERY if client == "Go" else ("planted",), api_runs=20, client=client, **traits)
    live: dict[str, Any] = {"api_runs": 20, "writes": True, "flat": True,
                            "before": ("CALL clustering.live('community')", "CALL clustering.live('circles')")}
    yield Case("live insert x20, Go", SMALL_WRITES["insert"], **live)
    yield Case("live delete x20, Go", SMALL_WRITES["delete a node"], **live)
    yield Case("live merge at the hub x20, Go", HUB + "MERGE (a)-[:EDGE]->(hub)", ("hubs",), **live)
    yield Case("merge all at the hub", "MATCH (hub:Node {id: 0}), (n:Node) MERGE (hub)-[:EDGE]->(n)", ("hubs",), writes=True)
    yield Case("live delete of the hub", "MATCH (hub:Node {id: 0}) DETACH DELETE hub", ("hubs",), writes=True, before=live["before"])


def command_cases() -> Iterator[Case]:
    """An import reads the file that the export before it wrote, or for a format that cgdb does not write, one made for it."""
    for extension in ["csv", "parquet", "graphml", "gexf", "json", "csv.gz", "dot"]:
        shapes = ("planted", "mixed") if extension in ("csv", "graphml") else ("planted",)
        yield Case(f"export {extension}", f"export {{db}} {{out}}/graph.{extension}", shapes, command=True)
        if extension != "dot":
            yield Case(f"import {extension}", f"import {{new}} {{out}}/graph.{extension}", shapes, command=True)
    for extension in FOREIGN:
        yield Case(f"import {extension}", f"import {{new}} {{out}}/foreign.{extension}", ("hubs",), command=True)
    yield Case("import again, merging", "import {db} {out}/edges.csv --merge", ("planted", "hubs"), command=True, writes=True)
    for form in ("parquet", "arrow"):
        yield Case(f"all edges as {form}", f"{{db}} --format {form} -c '{SCANS['all edges']}'", ("planted",), command=True)
    for name, words in {
        "export communities": "export {db} {out}/communities.json --by community --communities",
        "draw": "draw {db} {out}/page.html --by community",
        "draw lists": "draw {db} {out}/page.svg --by circles",
        "check": "check {db}",
    }.items():
        yield Case(name, words, STRUCTURES, command=True, levels_off=name.startswith("draw"))
    for name, words in {"backup": "backup {db} {out}/backup", "restore": "restore {out}/backup {new}", "vacuum": "vacuum {db}"}.items():
        yield Case(name, words, ("grown",), command=True, writes=name == "vacuum")


def metis(n: int, ends: list) -> str:
    rows: list[set[int]] = [set() for _ in range(n)]
    for u, v in ends:
        if u != v:
            rows[u].add(v + 1)
            rows[v].add(u + 1)
    return f"{n} {sum(map(len, rows)) // 2}\n" + "".join(" ".join(map(str, row)) + "\n" for row in rows)


def from_one(ends: list) -> str:
    return "".join(f"{u + 1} {v + 1}\n" for u, v in ends)


FOREIGN = {
    "txt": lambda n, ends: from_one(ends),
    "net": lambda n, ends: f"*Vertices {n}\n*Arcs\n" + from_one(ends),
    "mtx": lambda n, ends: f"%%MatrixMarket matrix coordinate pattern general\n{n} {n} {len(ends)}\n" + from_one(ends),
    "metis": metis,
    "gml": lambda n, ends: "graph [\n" + "".join(f"node [ id {v} ]\n" for v in range(n))
    + "".join(f"edge [ source {u} target {v} ]\n" for u, v in ends) + "]\n",
}
