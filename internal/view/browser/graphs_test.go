package browser

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/server"
	"github.com/cgdb/cgdb/server/explorer"
)

const (
	markup  = `</script></text><img src=x onerror=alert(1)>&{{script}}`
	formula = `=HYPERLINK("x", "y")`
	chinese = "北京大学图书馆"
	family  = "👩‍👩‍👧‍👦"
)

// graph is a database, and how to draw it.
type graph struct {
	t *testing.T
	*cgdb.DB
	cgdb.DrawOptions
}

// newGraph makes accounts whose ids are their numbers and whose names are "node 0" and so on, in communities of a size.
func newGraph(t *testing.T, communities, size int, edges [][2]int) *graph {
	t.Helper()
	g := &graph{t, must(cgdb.Open(t.TempDir())), cgdb.DrawOptions{By: []string{"team"}}}
	t.Cleanup(func() { g.Close() })
	g.run(`UNWIND range(0, $nodes - 1) AS i CREATE (:Account {id: i, name: 'node ' + toString(i), team: 'c' + toString(i / $size)})`,
		cgdb.Params{"nodes": communities * size, "size": size})
	g.run(`MATCH (n) WITH n ORDER BY n.id WITH collect(n) AS nodes UNWIND $edges AS e WITH nodes[e[0]] AS a, nodes[e[1]] AS b CREATE (a)-[:EDGE]->(b)`,
		cgdb.Params{"edges": edges})
	return g
}

func (g *graph) run(statement string, params cgdb.Params) {
	g.t.Helper()
	if _, err := g.Exec(g.t.Context(), statement, params); err != nil {
		g.t.Fatal(err)
	}
}

func (g *graph) rename(id int, name string) {
	g.run(`MATCH (n {id: $id}) SET n.name = $name`, cgdb.Params{"id": id, "name": name})
}

// value returns what a query gives, as text.
func (g *graph) value(query string) string {
	var v any
	check(g.QueryRow(g.t.Context(), query, nil).Scan(&v))
	return fmt.Sprint(v)
}

// ring joins cliques of six, each to the next by one edge. In "circles", each clique also has the first node of the next.
func ring(t *testing.T, cliques int) *graph {
	const size = 6
	var edges [][2]int
	for v := range cliques * size {
		for u := v - v%size; u < v; u++ {
			edges = append(edges, [2]int{u, v})
		}
		if v%size == size-1 {
			edges = append(edges, [2]int{v, (v + 1) % (cliques * size)})
		}
	}
	g := newGraph(t, cliques, size, edges)
	g.run(`MATCH (n) WITH n, n.id / 6 AS c
		SET n.circles = [o IN CASE n.id % 6 WHEN 0 THEN [c, (c + $cliques - 1) % $cliques] ELSE [c] END | 'o' + toString(o)]`, cgdb.Params{"cliques": cliques})
	g.By = []string{"team", "circles"}
	return g
}

// stars is drawn as ten discs, each a star of 150 nodes. c0 has i edges to each of c1 to c6,
// but all of those have far more to c7, c8 and c9.
func stars(t *testing.T) *graph {
	const size = 150
	var edges [][2]int
	join := func(a, b, count int) {
		for i := 1; i <= count; i++ {
			edges = append(edges, [2]int{a*size + i, b*size + i})
		}
	}
	for v := range 10 * size {
		if v%size != 0 {
			edges = append(edges, [2]int{v - v%size, v})
		}
	}
	for c := 1; c <= 6; c++ {
		join(0, c, c)
		for far := 7; far <= 9; far++ {
			join(c, far, 20)
		}
	}
	g := newGraph(t, 10, size, edges)
	g.MaxNodes = 100
	return g
}

// file draws the page, and returns its address.
func (g *graph) file() string {
	path := filepath.Join(g.t.TempDir(), "page.html")
	must(g.Draw(g.t.Context(), path, g.DrawOptions))
	return "file://" + path
}

// startServer starts what cgdb explore does, and shares the database with it.
func (g *graph) startServer() *explorer.Server {
	shared := must(server.Start(g.DB, server.Options{}))
	g.t.Cleanup(func() { shared.Close() })
	options := g.DrawOptions
	options.Properties = nil // a server gives all
	s := must(explorer.Start(g.t.Context(), g.Dir(), explorer.Options{Draw: options}))
	g.t.Cleanup(func() { s.Close() })
	return s
}

func (g *graph) serve() string { return g.startServer().URL() }

// fromBoth runs a test on the file and on the server, which must behave alike.
func (g *graph) fromBoth(test func(t *testing.T, address string)) {
	file, served := g.file(), g.serve()
	g.t.Run("file", func(t *testing.T) { test(t, file) })
	g.t.Run("server", func(t *testing.T) { test(t, served) })
}
