package bolt

import (
	"testing"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"github.com/cgdb/cgdb"
)

// BenchmarkBolt runs statements on a million nodes in the process, over a bare socket whose replies are not decoded,
// and through Neo4j's driver. bench/suites/bolt.py reports it.
func BenchmarkBolt(b *testing.B) {
	const nodes = 1_000_000
	f := listen(b)
	for _, statement := range []string{
		"CREATE CONSTRAINT FOR (n:Node) REQUIRE n.id IS UNIQUE",
		"UNWIND range(1, $nodes) AS i CREATE (:Node {id: i, community: i % 5000, name: 'account ' + i})",
	} {
		_, err := f.DB.Exec(b.Context(), statement, cgdb.Params{"nodes": nodes})
		check(b, err)
	}
	d := f.driver(b, "bolt", password)
	d.ctx = b.Context()
	session, bare := d.session(neo4j.SessionConfig{}), f.loggedOn(b, password)
	check(b, bare.socket.SetDeadline(time.Time{}))
	routes := []struct {
		name  string
		count func(statement string, params dictionary) int
	}{
		{"embedded", func(statement string, params dictionary) (count int) {
			rows, err := f.DB.Query(d.ctx, statement, params)
			for ; err == nil && rows.Next(); count++ {
				_, err = rows.Values()
			}
			return count
		}},
		{"socket", bare.count},
		{"session.Run", func(statement string, params dictionary) (count int) {
			result, err := session.Run(d.ctx, statement, params)
			for err == nil && result.Next(d.ctx) {
				count++
			}
			return count
		}},
		{"ExecuteQuery", func(statement string, params dictionary) int { return len(d.query(statement, params).Records) }},
	}
	for _, job := range []struct {
		name, statement string
		rows            int
	}{
		{"lookup", "MATCH (n:Node {id: $id}) RETURN n.community", 1},
		{"1M_pairs", "MATCH (n:Node) RETURN n.id, n.community", nodes},
		{"1M_nodes", "MATCH (n:Node) RETURN n", nodes},
	} {
		for _, route := range routes {
			b.Run(job.name+"/"+route.name, func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					if got := route.count(job.statement, dictionary{"id": i*7919%nodes + 1}); got != job.rows {
						b.Fatalf("got %d rows", got)
					}
				}
			})
		}
	}
}

func (c *client) count(statement string, params dictionary) (rows int) {
	_ = c.send(tagRun, statement, params, dictionary{})
	_ = c.send(tagPull, dictionary{"n": allRows})
	_ = c.flush()
	for summaries := 0; summaries < 2; {
		message, err := c.receive(1 << 20)
		switch {
		case err != nil:
			return -1
		case message[1] == tagRecord:
			rows++
		default:
			summaries++
		}
	}
	return rows
}
