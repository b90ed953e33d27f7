package exec

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// generator makes random graphs and random queries that cannot fail on them.
type generator struct {
	*rand.Rand
	nodes, rels, lists, paths, scalars []string // the variables in scope
	names                              int
}

func newGenerator(seed int) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 1))}
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) rarely(choices ...string) string {
	if g.oneIn(8) {
		return g.pick(choices...)
	}
	return ""
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

// graph returns statements that make a small graph with loops, parallel relationships, gaps and mixed types.
func (g *generator) graph() []string {
	const nodes = 12
	var parts []string
	always, id := g.pick("", ":A"), g.pick("%d", "CASE WHEN %[1]d %% 5 > 0 THEN %[1]d END")
	for n := range nodes {
		parts = append(parts, fmt.Sprintf("(n%d%s%s {id: %s, x: %s, s: %s, groups: %s})", n, always, g.pick("", ":A", ":B", ":A:B"),
			fmt.Sprintf(id, n), g.constant(), g.pick("'a'", "'ab'", "'b'", "''", "null"), g.pick("[]", "[0]", "[1, 2]", "[2, 0, 2]", "null")))
	}
	for range 12 + g.IntN(10) {
		parts = append(parts, fmt.Sprintf("(n%d)-[:%s {w: %s}]->(n%d)", g.IntN(nodes), g.pick("S", "T", "T"), g.pick("0", "1", "2", "null"), g.IntN(nodes)))
	}
	return []string{"CREATE " + strings.Join(parts, ", "), "MATCH (n {id: 7}) DETACH DELETE n"}
}

func (g *generator) constant() string {
	return g.pick("0", "1", "1", "2", "2", "3", "4", "1.5", "-1", "'a'", "true", "null", "[1]", "0.0 / 0.0")
}

func (g *generator) declare(kind *[]string) string {
	g.names++
	*kind = append(*kind, fmt.Sprint("v", g.names))
	return (*kind)[len(*kind)-1]
}

func (g *generator) node() string {
	var name string
	if len(g.nodes) > 0 && g.oneIn(3) {
		name = g.pick(g.nodes...)
	} else if len(g.nodes) == 0 || !g.oneIn(5) {
		name = g.declare(&g.nodes)
	}
	return "(" + name + g.pick("", "", "", "", "", ":A", ":A", ":B") + g.rarely(" {x: 1}", " {id: 3}") + ")"
}

func (g *generator) rel() string {
	name, length := "", g.pick("", "", "", "", "", "*0..2", "*1..2", "*..3", "*2..3")
	if g.oneIn(3) && length == "" {
		name = g.declare(&g.rels)
	} else if g.oneIn(4) && length != "" {
		name = g.declare(&g.lists)
	}
	return fmt.Sprintf(g.pick("-[%s]->", "<-[%s]-", "-[%s]-"), name+g.pick("", "", ":S", ":T", ":S|T")+length+g.rarely(" {w: 1}"))
}

func (g *generator) pattern(rels int) string {
	text := g.node()
	for range rels {
		text += g.rel() + g.node()
	}
	if g.oneIn(8) {
		return g.declare(&g.paths) + " = " + text
	}
	return text
}

func (g *generator) scalar() string {
	switch {
	case len(g.scalars) > 0 && g.oneIn(3):
		return g.pick(g.scalars...)
	case len(g.rels) > 0 && g.oneIn(3):
		return g.pick(g.rels...) + ".w"
	case g.oneIn(6):
		return fmt.Sprintf(g.pick("(%s.id %% 3)", "(%s.id / 2 - id(%s))", "coalesce(%s.x, %s.id)", "CASE WHEN %s.id > 0 THEN 12 / %[1]s.id ELSE %s.s END",
			"(%s.s + 'b')", "abs(%s.id * -1.5)")+"%.0[2]s", g.pick(g.nodes...), g.pick(g.nodes...))
	}
	return g.pick(g.nodes...) + g.pick(".id", ".x", ".x", ".s")
}

func (g *generator) condition() string {
	n := g.pick(g.nodes...)
	switch choice := g.IntN(14); {
	case choice < 3:
		return g.scalar() + " = " + g.scalar()
	case choice == 3:
		return fmt.Sprintf("(%s = %s OR %[1]s = %[3]s)", g.scalar(), g.constant(), g.constant())
	case choice < 6:
		return g.scalar() + g.pick(" = ", " = ", " < ", " >= ", " <> ", " > ") + g.pick(g.constant(), "1.0", "2.0")
	case choice == 6:
		return fmt.Sprintf("%s < %s <= %s", g.constant(), g.scalar(), g.constant())
	case choice == 7:
		return g.pick(g.scalar(), "id("+n+")") + g.pick(" IN [1, 2, 1.0, null]", " IN [3, 'a', [1], 5, 6, 7, 8, 9, 10, 11]", " IN []", " = 4")
	case choice == 8:
		return g.pick(g.scalar(), "2") + " IN " + n + ".groups"
	case choice == 9:
		return n + g.pick(".groups = []", ".groups = [1, 2]", ".s STARTS WITH 'a'", ":A", " <> "+g.pick(g.nodes...), ".x IS NULL")
	case choice == 10:
		return fmt.Sprintf(g.pick("(%s)-->(:B)", "NOT (%s)-[*..2]-(%s)", "COUNT { (%s)--() } > 2", "COUNT { (%s)--()--(%s) } = 1",
			"EXISTS { MATCH (z) WHERE z.x = %s.id }", "size([(%s)<--(z) | z.x]) = 1")+"%.0[2]s", n, g.pick(g.nodes...))
	case choice == 11 && len(g.lists) > 0:
		return g.pick("all", "none", "any") + "(e IN " + g.pick(g.lists...) + " WHERE e.w < " + g.pick("2", g.scalar()) + ")"
	case choice == 12 && len(g.paths) > 0:
		return fmt.Sprintf(g.pick("all(e IN nodes(%s) WHERE e.id <> 4)", "none(e IN relationships(%s) WHERE e.w = 0)", "length(%s) > 1", "length(%s) < 2", "2 = length(%s)"), g.pick(g.paths...))
	}
	return "(" + g.scalar() + " > 1 OR NOT " + g.scalar() + " IN [0, 1, 2, 3, 4, 5, 6, 7, 'a'])"
}

func (g *generator) where() string {
	var conditions []string
	for range g.IntN(5) / 2 {
		conditions = append(conditions, g.condition())
	}
	return strings.TrimSuffix(" WHERE "+strings.Join(conditions, " AND "), " WHERE ")
}

func (g *generator) clause() string {
	switch choice := g.IntN(8); {
	case choice == 0:
		return "UNWIND [1, 2, 'a', null] AS " + g.declare(&g.scalars)
	case choice == 1:
		return "WITH " + g.pick("", "DISTINCT ") + "*" + g.where()
	case choice == 2 && len(g.rels) > 0:
		rel := g.pick(g.rels...)
		return "MATCH " + g.node() + g.pick("-["+rel+"]-", "<-["+rel+"]-", "-["+rel+":T]->") + g.node()
	}
	return g.pick("", "", "OPTIONAL ") + "MATCH " + g.pattern(g.IntN(2)) + g.where()
}

// reading begins a query afresh.
func (g *generator) reading() string {
	*g = generator{Rand: g.Rand}
	text := "MATCH " + g.pattern(g.IntN(3))
	if g.oneIn(3) {
		text += ", " + g.pattern(g.IntN(2))
	}
	text += g.where()
	if g.oneIn(2) {
		text += " " + g.clause()
	}
	return text
}

// query returns a statement, and whether its rows have one right order.
func (g *generator) query() (text string, ordered bool) {
	text = g.reading()
	n := g.pick(g.nodes...)
	key := g.pick(n, g.scalar(), g.nodes[0]+".id", g.nodes[0])
	aggregate := g.pick("count(*)", "count(*)", "count("+n+")", "count(DISTINCT "+g.pick(n, g.scalar())+")", "max("+g.scalar()+")", "sum("+n+".id)", "size(collect("+n+".s))")
	switch g.IntN(9) {
	case 5:
		text += " RETURN " + key + " AS a UNION " + g.pick("", "ALL ") + g.reading()
		return text + " RETURN " + g.scalar() + " AS a", false
	case 6:
		text += " WITH " + n + ", " + aggregate + " AS k" + g.pick("", " WHERE k > 1", " ORDER BY k, "+n+" LIMIT 5")
		*g = generator{Rand: g.Rand, nodes: []string{n}, scalars: []string{"k"}, names: g.names}
		return text + " " + g.clause() + " RETURN *", false
	case 7:
		text += " MATCH (y {id: 1}) WHERE " + g.pick("EXISTS {", "2 > COUNT {") + " " + g.clause() + " RETURN DISTINCT " + g.scalar() + " }"
		return text + " RETURN " + key, false
	case 0:
		return text + " RETURN *", false
	case 1:
		return text + " RETURN DISTINCT " + key, false
	case 2:
		return text + " RETURN " + aggregate, true
	case 3:
		return text + " RETURN " + key + " AS a, " + aggregate + " AS b ORDER BY b DESC, a SKIP 1 LIMIT 3", true
	case 4:
		return text + " RETURN " + key + " AS a, " + g.scalar() + " AS b ORDER BY b" + g.pick("", " DESC") + ", a DESC LIMIT 4", true
	}
	return text + " RETURN " + key + " AS a, " + aggregate + " AS b", false
}
