package exec

import (
	"fmt"
	"slices"
	"strings"
)

// gap stands between two clauses, wherever a WITH may.
const gap = " ¶ "

// mixer makes statements that both read and write. Some fail, as on reading what they deleted.
type mixer struct {
	*generator
	// sorted puts the rows in one order after each clause that multiplies them, so that any two plans must agree.
	sorted bool
}

func (g mixer) anyNode() string { return g.pick(g.nodes...) }

// fill puts random parts in a template.
func (g mixer) fill(templates ...string) string {
	return strings.NewReplacer("@n", g.anyNode(), "@m", g.anyNode(), "@i", g.pick(g.scalars...), "@k", g.pick("x", "x", "s", "new"),
		"@L", g.pick("B", "New"), "@T", g.pick("S", "T", "NEW")).Replace(g.pick(templates...))
}

// value is an expression that can be stored. Between them, its forms read the graph in every way.
func (g mixer) value() string {
	if len(g.rels) > 0 && g.oneIn(6) {
		return fmt.Sprintf(g.pick("%s.w", "size(keys(%s))", "startNode(%s).x"), g.pick(g.rels...))
	}
	return g.fill("@i", "@i", "1", "2", "@n.@k", "@n.@k", "@n['@k']", "@n['@k' + '']", "properties(@n).@k", "@n {.*}.@k", "@n {.@k}.@k",
		"size(keys(@n))", "size(labels(@n))", "@n:@L", "[e IN [@n, @m] | e.@k][0]", "{e: @n}.e.@k", "head([@n]).@k", "$node.@k",
		"reduce(t = 0, e IN [@n, @m] | t + size(keys(e)))", "CASE WHEN @n.@k IS NULL THEN 1 ELSE 2 END", "1 IN [$node.@k]",
		"(coalesce(toIntegerOrNull(@n.@k), 0) + 1)", "COUNT { (@n)--() }", "COUNT { (:@L) }", "COUNT { ()-[:@T]->() }",
		"EXISTS { MATCH (z) WHERE z.@k = @i }", "size([(@n)-->(z) WHERE z.@k = 1 | z])")
}

func (g mixer) order() string {
	if !g.sorted {
		return ""
	}
	return gap + "WITH * ORDER BY " + strings.Join(slices.Concat(g.scalars, g.nodes, g.rels, g.lists, g.paths), ", ")
}

func (g mixer) read() string {
	switch g.IntN(11) {
	case 0, 1, 2:
		return "UNWIND [" + g.value() + g.pick("", ", "+g.value()) + "] AS " + g.declare(&g.scalars)
	case 3:
		return "WITH *, " + g.value() + " AS " + g.declare(&g.scalars)
	case 4:
		return "WITH *" + g.pick(" WHERE "+g.value()+" <> 1", " LIMIT 0", " LIMIT 1", " SKIP 1 LIMIT 3", " ORDER BY "+g.value()+" LIMIT 3")
	case 5:
		key := g.pick(g.scalars...)
		text := "WITH " + g.nodes[0] + ", " + key + ", " + g.pick("count(*)", "max("+g.value()+")")
		*g.generator = generator{Rand: g.Rand, nodes: g.nodes[:1:1], scalars: []string{key}, names: g.names}
		return text + " AS " + g.declare(&g.scalars)
	case 6:
		return "CALL " + g.pick("test.count(", "test.stamp(") + g.value() + ") YIELD n AS " + g.declare(&g.scalars)
	case 7:
		pattern := g.fill(" {@k: @i})", ":@L {@k: @i})", ":@L)", " {@k: @n.@k})")
		return g.pick("", "OPTIONAL ") + "MATCH (" + g.declare(&g.nodes) + pattern + g.order() + " WITH * LIMIT 6"
	}
	return g.clause() + g.order() + " WITH * LIMIT 6"
}

func (g mixer) write(depth int) string {
	switch choice := g.IntN(13); {
	case choice < 4:
		return g.fill("SET @n.@k = %", "SET @n.@k = %", "SET @n['@k' + ''] = %", "SET @n += {@k: %}", "SET @n = {@k: %}", "SET @n:@L, @m.@k = %",
			"SET @n:@L", "REMOVE @n.@k", "REMOVE @n:@L")
	case choice == 4 && len(g.rels) > 0:
		return fmt.Sprintf(g.pick("SET %s.w = %%", "DELETE %s", "REMOVE %s.w"), g.pick(g.rels...))
	case choice == 5 && g.oneIn(2):
		return g.fill("DETACH DELETE @n", "DELETE @n", "DELETE @n FOREACH (r IN [(@n)-[e]-() | e] | DELETE r)", "DELETE [(@n)-[e]-() | e]")
	case choice < 8:
		return g.fill("CREATE (:@L {@k: %})", "CREATE (@n)-[:@T {w: %}]->(@m)", "CREATE (@n)-[:@T]->(:@L)")
	case choice < 11 || depth == 0:
		return g.fill("MERGE (:@L {@k: coalesce(%, 0)})", "MERGE ({@k: coalesce(@i, 0)})", "MERGE (@n)-[:@T]->(@m)", "MERGE (@n)-[:@T]-(:@L)") +
			g.fill("", "", " ON MATCH SET @n.@k = %", " ON CREATE SET @n.@k = %", " ON CREATE SET @n:@L")
	}
	list := g.pick("[1, 2]", "["+g.value()+"]")
	defer g.scope()()
	item := g.declare(&g.scalars)
	return "FOREACH (" + item + " IN " + list + " | " + g.filledWrite(depth-1) + " " + g.filledWrite(depth-1) + ")"
}

// filledWrite is a write with a value for each %.
func (g mixer) filledWrite(depth int) string {
	text := g.write(depth)
	for strings.Contains(text, "%") {
		text = strings.Replace(text, "%", g.value(), 1)
	}
	return text
}

// scope returns what forgets the variables that are declared from now on.
func (g mixer) scope() (leave func()) {
	outer := *g.generator
	return func() {
		outer.names = g.names
		*g.generator = outer
	}
}

func (g mixer) subquery(depth int) string {
	branch := func() string {
		defer g.scope()()
		return g.clauses(depth-1, 1+g.IntN(3)) + gap + "RETURN " + g.value() + " AS @result" + g.pick("", " LIMIT 1")
	}
	if g.oneIn(3) {
		defer g.scope()()
		return "CALL (*) { " + g.clauses(depth-1, 1+g.IntN(2)) + gap + g.filledWrite(0) + " }"
	}
	body := branch()
	if g.oneIn(3) {
		body += g.pick(" UNION ", " UNION ALL ") + branch()
	}
	return g.pick("", "OPTIONAL ") + "CALL (*) { " + strings.ReplaceAll(body, "@result", g.declare(&g.scalars)) + " }"
}

func (g mixer) clauses(depth, count int) string {
	var clauses []string
	for range count {
		switch choice := g.IntN(12); {
		case choice < 5:
			clauses = append(clauses, g.read())
		case choice == 5 && depth > 0:
			clauses = append(clauses, g.subquery(depth))
		case choice == 6:
			pattern := g.fill(":@L {@k: coalesce(@i, 0)})", " {@k: 1})")
			clauses = append(clauses, g.pick("CREATE (", "MERGE (")+g.declare(&g.nodes)+pattern+g.order())
		default:
			clauses = append(clauses, g.filledWrite(depth))
		}
	}
	return strings.Join(clauses, gap)
}

func (g mixer) part() string {
	*g.generator = generator{Rand: g.Rand}
	text := fmt.Sprintf(g.pick("CREATE (%s {x: 1})", "MATCH (%s:A {id: 3})", "WITH $node AS %s", "MATCH (%s:B) WITH * ORDER BY %[1]s LIMIT 3",
		"MATCH (%s) WITH * ORDER BY %[1]s LIMIT 1"), g.declare(&g.nodes))
	text += gap + g.pick("UNWIND [1, 2] AS ", "UNWIND [2, 1, 2] AS ", "WITH *, 1 AS ") + g.declare(&g.scalars)
	text += gap + g.clauses(2, 2+g.IntN(4))
	return text + gap + "RETURN [" + strings.Join(g.scalars, ", ") + "] AS a, " + g.value() + " AS b" + g.rarely(" LIMIT 1", " LIMIT 0")
}

// statement returns text with a gap between its clauses.
func (g mixer) statement() string {
	if g.oneIn(8) {
		return g.part() + g.pick(" UNION ", " UNION ALL ") + g.part()
	}
	return g.part()
}
