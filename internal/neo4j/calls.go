package neo4j

// triangles counts those at n, each once however many loops and parallel relationships there are.
const triangles = "COUNT { MATCH (n)--(a)--(b)--(n) WHERE id(a) < id(b) AND NOT n IN [a, b] RETURN DISTINCT a, b }"

// Calls holds the hints for procedures and functions. A name also stands for all that it is the namespace of.
var Calls = []Hint{
	// GDS. The algorithms that cgdb has too are found by [Algorithm].
	{"gds", "cgdb has none; CALL db.procedures() lists what it has", ""},
	{
		"gds.graph", "there are no projected graphs, so leave this out; an algorithm reads the stored graph, and its options choose a part",
		"CALL louvain.write('community', {nodeLabels: ['Person'], relationshipTypes: ['KNOWS'], weight: 'amount'})",
	},
	{"gds.graph.generate", "use a generator", "CALL generate.lfr({nodes: 500})"},
	{
		"gds.util.asNode gds.util.asNodes gds.util.nodeProperty gds.asNode gds.getNodeById", "algorithms yield the node itself",
		"CALL louvain() YIELD node, community RETURN node.name, community",
	},
	{"gds.list dbms.procedures apoc.help", "list the procedures", "CALL db.procedures()"},
	{"gds.modularity", "measure the communities of a property", "CALL community.quality('community') YIELD modularity"},
	{"gds.conductance", "measure each community of a property", "CALL community.list('community') YIELD community, conductance"},
	{"gds.scc", "cgdb has no strongly connected components, only weak ones", "CALL components()"},
	{"gds.sllpa", "cgdb has no SLLPA; kclique, linkClustering and bigclam find overlapping communities", "CALL bigclam()"},
	{"gds.articleRank gds.eigenvector gds.hits", "cgdb ranks nodes by pagerank and betweenness only", "CALL pagerank({directed: true}) YIELD node, score"},
	{"gds.degree apoc.node.degree", "count the relationships", "COUNT { (n)-[:KNOWS]-() }"},
	{
		"gds.triangleCount", "count the pairs of neighbours that are linked",
		"MATCH (n) RETURN n.name, " + triangles + " AS triangles",
	},
	{"gds.triangles gds.triangle", "match them", "MATCH (a)--(b)--(c)--(a) WHERE id(a) < id(b) < id(c) RETURN DISTINCT a.name, b.name, c.name"},
	{
		"gds.localClusteringCoefficient", "divide the linked pairs of neighbours by all the pairs",
		"MATCH (n) WITH n, " + triangles + " AS triangles, COUNT { MATCH (n)--(m) WHERE m <> n RETURN DISTINCT m } AS k " +
			"RETURN n.name, CASE WHEN k < 2 THEN 0.0 ELSE 2.0 * triangles / (k * (k - 1)) END AS coefficient",
	},
	{
		"gds.nodeSimilarity", "link the nodes that share neighbours",
		"CALL bipartite.project({relationshipTypes: 'BOUGHT', side: 'source', weighting: 'jaccard'})",
	},
	{
		"gds.shortestPath gds.allShortestPaths gds.bellmanFord apoc.algo.dijkstra apoc.algo.aStar",
		"cgdb has no weighted shortest paths, only those of fewest hops",
		"MATCH p = SHORTEST 1 ({name: 'Ann'})-[:KNOWS]-+({name: 'Cy'}) RETURN p",
	},
	{
		"gds.bfs gds.dfs apoc.path.subgraphNodes apoc.path.subgraphAll apoc.path.spanningTree apoc.neighbors", "match what can be reached",
		"MATCH ({name: 'Ann'})-[:KNOWS]->{1,3}(other) RETURN DISTINCT other",
	},
	{"gds.similarity.cosine", "rescale Cypher's own, which runs from 0 to 1", "2 * vector.similarity.cosine(a, b) - 1"},
	{"gds.similarity.euclidean", "use Cypher's own, which is 1 / (1 + the squared distance)", "vector.similarity.euclidean(a, b)"},
	{"gds.similarity.euclideanDistance", "sum over the positions", "sqrt(reduce(total = 0.0, i IN range(0, size(a) - 1) | total + (a[i] - b[i]) ^ 2))"},
	{
		"gds.similarity.jaccard", "for lists without repeats, count the shared items",
		"toFloat(size([x IN a WHERE x IN b])) / size(a + [x IN b WHERE NOT x IN a])",
	},
	{"gds.linkprediction.commonNeighbors", "count them", "COUNT { MATCH (n)--(shared)--(m) WHERE NOT shared IN [n, m] RETURN DISTINCT shared }"},

	// APOC's procedures.
	{"apoc", "cgdb has no APOC, and nothing that stands for this part of it", ""},
	{"apoc.periodic", "run a subquery in batches", "MATCH (n:Person) CALL (n) { SET n.seen = true } IN TRANSACTIONS OF 10000 ROWS"},
	{
		"apoc.load.csv", "read a local file with LOAD CSV, or with LOAD FROM, which gives typed values",
		"LOAD CSV WITH HEADERS FROM 'people.csv' AS row RETURN row.name",
	},
	{"apoc.load.xls apoc.load.parquet", "LOAD FROM reads a local CSV, Excel or Parquet file", "LOAD FROM 'people.csv' AS row RETURN row.name"},
	{
		"apoc.load", "cgdb reads no URL or other database; pass the data as a parameter, or save it as a table",
		"LOAD FROM 'people.csv' AS row RETURN row.name",
	},
	{"apoc.import", "use the command cgdb import, or DB.Import from Go", ""},
	{"apoc.export", "use the command cgdb export for a graph, or --format csv for a statement's rows", ""},
	{"apoc.meta db.schema.visualization db.schema.nodeTypeProperties db.schema.relTypeProperties db.stats.retrieve", "outline the data", "CALL db.schema()"},
	{"apoc.meta.cypher apoc.meta.type valueType", "cgdb has no test of a value's type; try a conversion", "toIntegerOrNull(s) IS NOT NULL"},
	{"apoc.schema", "write each index or constraint as a statement", "CREATE CONSTRAINT IF NOT EXISTS FOR (n:Person) REQUIRE n.name IS UNIQUE"},
	{
		"apoc.cypher", "a statement cannot be run from a string; write it as a subquery",
		"MATCH (n:Person) CALL (n) { MATCH (n)--(m) RETURN m LIMIT 1 } RETURN n, m",
	},
	{"apoc.do apoc.when apoc.case", "put the condition in a subquery", "MATCH (n:Person) CALL (n) { WITH n WHERE n.age > 30 SET n.older = true }"},
	{"apoc.path", "write a quantified path", "MATCH p = ({name: 'Ann'}) (()-[:KNOWS]->(:Person)){1,3} RETURN p"},
	{
		"apoc.algo.allSimplePaths", "write a quantified path, and keep those that pass no node twice",
		"MATCH p = ({name: 'Ann'})-[:KNOWS]->{1,3}({name: 'Cy'}) WHERE all(n IN nodes(p) WHERE single(m IN nodes(p) WHERE m = n)) RETURN p",
	},
	{
		"apoc.create.node apoc.create.nodes apoc.merge.node", "MERGE or CREATE the node with a fixed label, and SET a computed one",
		"MERGE (n:Person {name: 'Di'}) ON CREATE SET n += {age: 41}, n:$('Ad' + 'min')",
	},
	{
		"apoc.create.relationship", "a type cannot be computed, so write a CREATE for each, or keep it in a property",
		"MATCH (n {name: 'Ann'}), (m {name: 'Bo'}) CREATE (n)-[:RELATED {kind: 'mentor'}]->(m)",
	},
	{
		"apoc.merge.relationship", "a type cannot be computed, so write a MERGE for each, or keep it in a property",
		"MATCH (n {name: 'Ann'}), (m {name: 'Bo'}) MERGE (n)-[:RELATED {kind: 'mentor'}]->(m)",
	},
	{
		"apoc.create.addLabels apoc.create.setLabels apoc.create.removeLabels", "SET and REMOVE take a computed label, or a list of them",
		"MATCH (n:Person) SET n:$([n.name, 'Known'])",
	},
	{
		"apoc.create.setProperty apoc.create.setProperties apoc.create.setRelProperty apoc.create.setRelProperties", "SET takes a computed key",
		"MATCH (n:Person) SET n['score' + '1'] = 0",
	},
	{"apoc.create.uuid", "use Cypher's own", "randomUUID()"},
	{
		"apoc.refactor.mergeNodes",
		"move the relationships with one CALL for each type, and then the properties and labels; the kept node's values win, and DELETE fails if a type is left",
		"MATCH (kept {name: 'Ann'}), (other {name: 'Cy'}) " +
			"CALL (kept, other) { MATCH (other)-[r:KNOWS]-() " +
			"WITH DISTINCT r, CASE startNode(r) WHEN other THEN kept ELSE startNode(r) END AS a, CASE endNode(r) WHEN other THEN kept ELSE endNode(r) END AS b " +
			"CREATE (a)-[copy:KNOWS]->(b) SET copy = properties(r) DELETE r } " +
			"WITH kept, other, properties(kept) AS own, properties(other) AS added, labels(other) AS names " +
			"DELETE other SET kept += added, kept += own, kept:$(names)",
	},
	{
		"apoc.refactor.invert", "make a new relationship, and delete the old",
		"MATCH (n)-[old:KNOWS]->(m) CREATE (m)-[new:KNOWS]->(n) SET new = properties(old) DELETE old",
	},
	{
		"apoc.refactor.setType apoc.refactor.rename.type", "make a new relationship, and delete the old",
		"MATCH (n)-[old:KNOWS]->(m) CREATE (n)-[new:MET]->(m) SET new = properties(old) DELETE old",
	},
	{"apoc.refactor.rename.label", "set the new label, and remove the old", "MATCH (n:Person) SET n:Member REMOVE n:Person"},
	{
		"apoc.refactor.rename.nodeProperty", "set the new property, and remove the old",
		"MATCH (n:Person) WHERE n.age IS NOT NULL SET n.years = n.age REMOVE n.age",
	},
	{
		"apoc.nodes.link", "join each node to the next",
		"MATCH (n:Person) WITH collect(n) AS chain UNWIND range(1, size(chain) - 1) AS i WITH chain[i - 1] AS n, chain[i] AS m CREATE (n)-[:NEXT]->(m)",
	},
	{"apoc.nodes.delete", "use Cypher's own", "MATCH (n:Person) DETACH DELETE n"},

	// APOC's functions.
	{"apoc.coll.toSet", "use a subquery", "COLLECT { UNWIND a AS x RETURN DISTINCT x }"},
	{"apoc.coll.union", "use a subquery", "COLLECT { UNWIND a + b AS x RETURN DISTINCT x }"},
	{"apoc.coll.unionAll", "add the lists", "a + b"},
	{"apoc.coll.sort apoc.coll.sortNodes apoc.coll.sortMaps apoc.coll.sortMulti", "use a subquery", "COLLECT { UNWIND a AS x RETURN x ORDER BY x }"},
	{"apoc.coll.intersection", "use a subquery", "COLLECT { UNWIND a AS x WITH x WHERE x IN b RETURN DISTINCT x }"},
	{"apoc.coll.subtract apoc.coll.removeAll", "filter the list", "[x IN a WHERE NOT x IN b]"},
	{"apoc.coll.contains", "use IN", "3 IN a"},
	{"apoc.coll.containsAll", "use all()", "all(x IN b WHERE x IN a)"},
	{"apoc.coll.indexOf", "filter the positions", "coalesce(head([i IN range(0, size(a) - 1) WHERE a[i] = 2]), -1)"},
	{"apoc.coll.flatten", "use reduce()", "reduce(flat = [], part IN [a, b] | flat + part)"},
	{
		"apoc.coll.sum apoc.coll.sumLongs apoc.coll.avg apoc.coll.min apoc.coll.max", "unwind the list, and use sum, avg, min or max",
		"head(COLLECT { UNWIND a AS x RETURN max(x) })",
	},
	{"apoc.coll.pairs apoc.coll.pairsMin", "take slices", "[i IN range(0, size(a) - 2) | a[i..i + 2]]"},
	{"apoc.coll.partition", "take slices", "[i IN range(0, size(a) - 1, 2) | a[i..i + 2]]"},
	{"apoc.coll.zip", "go through the positions", "[i IN range(0, size(a) - 1) | [a[i], b[i]]]"},
	{"apoc.coll.frequencies", "use a subquery", "COLLECT { UNWIND a + b AS x WITH x, count(*) AS times RETURN {item: x, count: times} ORDER BY x }"},
	{"apoc.coll.randomItem", "take a random position", "a[toInteger(rand() * size(a))]"},
	{"apoc.coll", "cgdb has no APOC; a comprehension, reduce() or COLLECT { } can reshape a list", "[x IN a WHERE x > 1 | x * 2]"},
	{"apoc.map", "cgdb has no APOC; a map projection can copy a map and set keys, and a null is not stored", "n {.*, age: null, seen: true}"},
	{"apoc.text.join", "use reduce()", "reduce(text = head(words), word IN tail(words) | text + ', ' + word)"},
	{"apoc.text.replace apoc.text.regreplace", "cgdb can replace plain text, but not a regular expression", "replace(s, 'b', 'c')"},
	{"apoc.text.split", "cgdb can split at plain text, but not at a regular expression", "split(s, ' ')"},
	{"apoc.text.capitalize", "change the first letter", "toUpper(left(s, 1)) + substring(s, 1)"},
	{"apoc.agg.first apoc.agg.last apoc.agg.nth apoc.agg.slice", "index what collect() gives", "MATCH (n:Person) RETURN collect(n.name)[0]"},
	{
		"apoc.agg.median apoc.agg.percentiles apoc.agg.statistics", "use Cypher's own aggregates",
		"MATCH (n:Person) RETURN min(n.age), percentileCont(n.age, 0.5), avg(n.age), max(n.age)",
	},
	{"apoc.node.relationship.types", "use a subquery", "COLLECT { MATCH (n)-[r]-() RETURN DISTINCT type(r) }"},
	{
		"apoc.date apoc.temporal", "use Cypher's own dates and times, which read and write ISO 8601",
		"(datetime('1970-01-02T00:00Z') + duration('P1D')).epochMillis",
	},
	{"apoc.convert", "cgdb has toString(), toInteger() and the like, but no JSON functions; pass maps and lists as parameters", ""},

	// Neo4j's own.
	{"dbms", "cgdb is embedded, so it has no users, roles or server settings", ""},
	{"db.constraints", "list them", "SHOW CONSTRAINTS"},
	{"db.awaitIndex db.awaitIndexes db.resampleIndex apoc.warmup", "leave this out: an index is ready as soon as it is made", ""},
	{"db.index.fulltext", "cgdb has no full-text indexes; search the text", "MATCH (n:Person) WHERE toLower(n.name) CONTAINS 'an' RETURN n"},
	{
		"db.index.vector gds.knn", "cgdb has no vector indexes; sort by similarity",
		"MATCH (n:Person) WHERE n.embedding IS NOT NULL RETURN n, vector.similarity.cosine(n.embedding, [0.6, 0.8]) AS score ORDER BY score DESC LIMIT 5",
	},
	{
		"db.create.setNodeVectorProperty db.create.setRelationshipVectorProperty db.create.setVectorProperty", "a vector is a plain list",
		"MATCH (n {name: 'Ann'}) SET n.embedding = [0.6, 0.8]",
	},
	{
		"point distance", "cgdb has no points; keep the coordinates as numbers, and compute metres from them",
		"12742000 * asin(sqrt(haversin(radians(n.lat - m.lat)) + cos(radians(n.lat)) * cos(radians(m.lat)) * haversin(radians(n.lon - m.lon))))",
	},
	{"filter extract", "write a comprehension", "[x IN a WHERE x > 1 | x * 2]"},
}
