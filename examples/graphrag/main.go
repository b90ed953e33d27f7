// Command graphrag keeps a hierarchy of small communities over the entities of some documents. As more documents
// arrive, it stores a summary on each new community, and writes again only those whose members have changed.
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
		if err := refresh(ctx, db); err != nil {
			return err
		}
	}
	return nil
}

// refresh writes a summary for each community that has none, or whose members have changed since it got one.
func refresh(ctx context.Context, db *cgdb.DB) error {
	// A community that is not split is at several levels, and has one summary for all of them.
	rows, err := db.Query(ctx, `
		CALL community.hierarchy('topic', {members: true}) YIELD level, community, fingerprint, members, properties, stale
		WITH fingerprint, collect({level: level, community: community, members: members, properties: properties, stale: stale})[0] AS c
		RETURN c.level AS level, c.community AS community, [e IN c.members | e.name], c.properties.summary IS NULL, c.stale
		ORDER BY level, community`, nil)
	if err != nil {
		return err
	}
	defer rows.Close()
	var written []map[string]any
	total := 0
	for rows.Next() {
		var (
			level, community int
			members          []string
			missing, stale   bool
		)
		if err := rows.Scan(&level, &community, &members, &missing, &stale); err != nil {
			return err
		}
		total++
		if missing || stale {
			summary := summarize(members)
			written = append(written, map[string]any{"level": level, "community": community, "summary": summary})
			fmt.Printf("  level %d, community %d (%s): %s\n", level, community, reason(stale), summary)
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	fmt.Printf("  wrote %d of %d summaries\n", len(written), total)
	_, err = db.Exec(ctx, `
		UNWIND $written AS w
		CALL community.set('topic', w.community, {summary: w.summary}, {level: w.level})`, cgdb.Params{"written": written})
	return err
}

func reason(stale bool) string {
	if stale {
		return "stale"
	}
	return "new"
}

// summarize is where a language model would be called.
func summarize(members []string) string { return strings.Join(members, ", ") }
