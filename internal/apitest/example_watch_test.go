package apitest

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/cgdb/cgdb"
)

func Example_watch() {
	db, err := cgdb.OpenTemporary()
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	for _, statement := range []string{
		"CREATE (:Account {id: 'ann'})-[:PAID]->(:Account {id: 'bob'}), (:Account {id: 'cy'})",
		"CALL components.write('ring', {live: true})",
		"MATCH (a {id: 'ann'}), (c {id: 'cy'}) CREATE (a)-[:PAID]->(c)",
	} {
		if _, err := db.Exec(ctx, statement, nil); err != nil {
			log.Fatal(err)
		}
	}
	if err := printJoiners(ctx, db, cancel); !errors.Is(err, context.Canceled) {
		log.Fatal(err)
	}
	// Output: 2 merge 0 cy
}

func printJoiners(ctx context.Context, db *cgdb.DB, handled func()) error {
	events, err := db.Watch(ctx, "ring", cgdb.WatchOptions{Since: 1})
	if err != nil {
		return err
	}
	for event, err := range events {
		if err != nil {
			return err
		}
		for _, member := range event.Joined {
			fmt.Println(event.Version, event.Kind, event.Community, member.ID)
		}
		handled()
	}
	return nil
}
