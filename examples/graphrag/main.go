// Command graphrag keeps a hierarchy of small communities over the entities of some documents. As more documents
// arrive, it writes again only the summaries of the communities whose members have changed.
//
//	go run ./examples/graphrag
package main

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/cgdb/cgdb"
)

// A document is the entities that it mentions. Each batch arrives at once.
var batches = [][][]string{
	{
		{"sun", "planet", "orbit"}, {"rocket", "fuel", "engine"}, {"rocket", "orbit", "planet"}, {"fuel", "orbit"},
		{"flour", "yeast", "bread"}, {"oven", "heat", "timer"}, {"oven", "bread", "yeast"}, {"heat", "bread"},
		{"river", "rain", "cloud"}, {"rain", "cloud", "storm"}, {"cloud", "sun"}, {"heat", "fuel"},
	},
	{{"yeast", "flour", "dough"}},
	{{"storm", "wind"}, {"wind", "sail", "boat"}},
}

const maxCommunitySize = 4

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	db, err := cgdb.OpenTemporary()
	if err != nil {
		return err
	}
	defer db.Close()

	if _, err := db.Exec(ctx, "CREATE CONSTRAINT FOR (e:Entity) REQUIRE e.name IS UNIQUE", nil); err != nil {
		return err
	}
	_, err = db.Exec(ctx, "CALL leiden.write('topic', {nodeLabels: 'Entity', maxCommunitySize: $max, live: true})",
		cgdb.Params{"max": maxCommunitySize})
	if err != nil {
		return err
	}
	summaries := map[string]string{} // by fingerprint
	for i, documents := range batches {
		fmt.Printf("batch %d\n", i+1)
		// Two entities are tied by the number of documents that they share. The commit updates the hierarchy.
		_, err := db.Exec(ctx, `
			UNWIND $documents AS names
			UNWIND names AS x MERGE (a:Entity {name: x}) WITH names, a
			UNWIND [name IN names WHERE name > a.name] AS y MERGE (b:Entity {name: y})
			MERGE (a)-[r:WITH]->(b) SET r.weight = coalesce(r.weight, 0) + 1`, cgdb.Params{"documents": documents})
		if err != nil {
			return err
		}
		if summaries, err = refresh(ctx, db, summaries); err != nil {
			return err
		}
	}
	return nil
}

// refresh returns a summary for each community of each level, and writes only those that it does not have.
func refresh(ctx context.Context, db *cgdb.DB, old map[string]string) (map[string]string, error) {
	rows, err := db.Query(ctx, `
		CALL community.hierarchy('topic', {members: true}) YIELD level, community, parent, fingerprint, members
		RETURN level, community, parent, fingerprint, [e IN members | e.name]`, nil)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	summaries, written := map[string]string{}, 0
	for rows.Next() {
		var (
			level, community int
			parent           any // nil at the top
			fingerprint      string
			members          []string
		)
		if err := rows.Scan(&level, &community, &parent, &fingerprint, &members); err != nil {
			return nil, err
		}
		if summary, known := old[fingerprint]; known {
			summaries[fingerprint] = summary
		} else if summaries[fingerprint] == "" { // a community that was not split is at several levels
			summaries[fingerprint] = summarize(members)
			written++
			fmt.Printf("  level %d, community %d, parent %s: %s\n", level, community, cgdb.Format(parent), summaries[fingerprint])
		}
	}
	fmt.Printf("  wrote %d of %d summaries\n", written, len(summaries))
	return summaries, rows.Err()
}

// summarize is where a language model would be called.
func summarize(members []string) string { return strings.Join(members, ", ") }
