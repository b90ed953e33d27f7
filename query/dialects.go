package query

import (
	"cmp"
	"slices"
	"strings"
)

// foreignPairs holds hints for what people bring from SQL and from other dialects, by the two tokens around the error.
var foreignPairs = map[string]string{
	"SELECT *":        "a query looks like MATCH (n) RETURN n",
	"GROUP BY":        "there is no GROUP BY: the columns that are not aggregates are the groups",
	"NOT IN":          "write NOT x IN list",
	"= =":             "equality is a single =",
	"- >":             "an arrow is --> or -[r]->",
	"IN TRANSACTIONS": "only a subquery runs in batches: write CALL (row) { ... } IN TRANSACTIONS",
	": PARAM":         setParameter,
	": PARAMS":        setParameter,
	"& &":             "write AND",
	"| |":             "+ joins strings and lists",
	"SHOW PROCEDURES": "use CALL db.procedures()",
	"SHOW FUNCTIONS":  "the manual's page on the language lists the functions",
	"USING PERIODIC":  "put the writes in CALL (row) { ... } IN TRANSACTIONS",
	"USING INDEX":     noPlanHints,
	"USING SCAN":      noPlanHints,
	"USING JOIN":      noPlanHints,
	": %":             "for a node with any label, write WHERE size(labels(n)) > 0",
	"! %":             "for a node with no label, write WHERE size(labels(n)) = 0",
	"IS :":            noTypeTests,
	"NOT :":           noTypeTests,
	"IS TYPED":        noTypeTests,
	"WHEN IS":         wholeConditions,
	"WHEN <":          wholeConditions,
	"WHEN <=":         wholeConditions,
	"WHEN =":          wholeConditions,
	"WHEN >":          wholeConditions,
	"WHEN >=":         wholeConditions,
}

// foreignWords holds the hints for a word at the error, where foreignPairs has none.
var foreignWords = map[string]string{
	"CYPHER":    "leave out CYPHER and its options",
	"SHOW":      "cgdb has SHOW INDEXES and SHOW CONSTRAINTS, as statements of their own; see also CALL db.schema()",
	"SEARCH":    "cgdb has no vector indexes; sort by vector.similarity.cosine(a, b)",
	"USE":       oneGraph,
	"DATABASE":  oneGraph,
	"DATABASES": oneGraph,
	"ALIAS":     oneGraph,
	"USER":      noUsers,
	"USERS":     noUsers,
	"ROLE":      noUsers,
	"ROLES":     noUsers,
	"GRANT":     noUsers,
	"DENY":      noUsers,
	"FINISH":    "leave out FINISH after a write; after a read, write RETURN count(*)",
	"FILTER":    "write WITH * WHERE condition",
	"LET":       "write WITH *, value AS name",
	"INSERT":    "write CREATE",
	"HAVING":    "aggregate in a WITH, and follow that with WHERE",
}

const (
	noPlanHints     = "leave out USING: the planner takes no hints, and EXPLAIN shows what it chose"
	noTypeTests     = "cgdb has no test of a value's type; try a conversion, as in toIntegerOrNull(x) IS NOT NULL"
	wholeConditions = "write each condition in full, as in CASE WHEN x IN [1, 2] THEN 'few' WHEN x > 2 THEN 'many' END"
	oneGraph        = "a database is one folder with one graph, which is chosen when it is opened"
	setParameter    = "in the shell, set a parameter with .param, as in .param x 1"
	noUsers         = "cgdb is embedded, so it has no users or roles"
)

// dialectHint returns the hint, if any, for the token at index with the one before it or the one after.
func (p *parser) dialectHint(index int) (hint string) {
	for first := max(index-1, 0); first <= index && hint == ""; first++ {
		hint = foreignPairs[strings.ToUpper(p.tokens[first].Text+" "+p.tokens[first+1].Text)]
	}
	return cmp.Or(hint, foreignWords[strings.ToUpper(p.tokens[index].Text)])
}

// foreignSchema holds what Neo4j's schema statements can say and cgdb's cannot, by the words that say it.
var foreignSchema = []struct{ words, problem, hint string }{
	{"CREATE TEXT INDEX", "there are no text indexes", "leave out TEXT: a plain index serves =, IN and STARTS WITH, and CONTAINS and ENDS WITH work without one"},
	{"CREATE FULLTEXT INDEX", "there are no full-text indexes", "search with CONTAINS or =~, which need no index"},
	{"CREATE POINT INDEX", "there are no points, and so no point indexes", "store each coordinate as a number, and index it with CREATE INDEX"},
	{"CREATE VECTOR INDEX", "there are no vector indexes", "leave the statement out: a list of numbers can be stored, but no index finds the nearest"},
	{"CREATE LOOKUP INDEX", "there are no lookup indexes", "leave the statement out: labels and types are matched without one"},
	{"CREATE UNIQUE INDEX", "uniqueness is a constraint", "write CREATE CONSTRAINT FOR (n:Label) REQUIRE n.key IS UNIQUE"},
	{"IS NODE KEY", noKeys, keyHint},
	{"IS RELATIONSHIP KEY", noKeys, keyHint},
	{"IS REL KEY", noKeys, keyHint},
	{"IS KEY", noKeys, keyHint},
	{"IS NOT NULL", noPresence, presenceHint},
	{"ASSERT EXISTS (", noPresence, presenceHint},
	{"IS :", noTypes, typeHint},
	{"IS TYPED", noTypes, typeHint},
	{"OPTIONS {", "an index or constraint has no options", "leave out OPTIONS and its map"},
	{"DROP INDEX ON :", dropsByName, "SHOW INDEXES gives the name for DROP INDEX name"},
	{"DROP CONSTRAINT ON (", dropsByName, "SHOW CONSTRAINTS gives the name for DROP CONSTRAINT name"},
}

const (
	noKeys       = "a constraint cannot require that properties exist, as a key does"
	keyHint      = "write IS UNIQUE, which keeps the values unique wherever all of them are present"
	noPresence   = "a constraint cannot require that a property exists"
	presenceHint = "leave the statement out, and find what lacks the property with WHERE n.key IS NULL"
	noTypes      = "a constraint cannot require a type"
	typeHint     = "leave the statement out: IS UNIQUE is the only constraint"
	dropsByName  = "an index or constraint is dropped by its name"
)

func (p *parser) refuseForeignSchema() {
	for _, foreign := range foreignSchema {
		words := strings.Fields(foreign.words)
		for first := range len(p.tokens) - len(words) {
			if slices.EqualFunc(p.tokens[first:first+len(words)], words, func(t token, word string) bool { return t.is(word) }) {
				panic(p.errorAt(p.tokens[first].Offset, unexpectedSyntax, "%s", foreign.problem).WithHint("%s", foreign.hint))
			}
		}
	}
}
