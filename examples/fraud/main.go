// Command fraud finds rings of accounts that share devices, and keeps them up to date as logins arrive.
//
//	go run ./examples/fraud
package main

import (
	"context"
	_ "embed"
	"fmt"
	"log"
	"strings"

	"github.com/cgdb/cgdb"
)

//go:embed logins.csv
var pastLogins string

type login struct{ account, device string }

var newLogins = []login{{"acct-08", "phone-5"}, {"acct-06", "phone-2"}, {"acct-04", "laptop-1"}}

// suspicious is the number of accounts that makes a ring worth a look.
const suspicious = 3

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	db, err := cgdb.OpenTemporary() // cgdb.Open("fraud.db") would keep the rings, live, across restarts
	if err != nil {
		return err
	}
	defer db.Close()

	_, err = db.Import(ctx, []string{"-"}, cgdb.ImportOptions{
		Stdin:  strings.NewReader(pastLogins),
		Source: "account", SourceLabel: "Account", Target: "device", TargetLabel: "Device", Type: "USED",
	})
	if err != nil {
		return err
	}
	// From now on, every commit updates the property ring.
	if _, err := db.Exec(ctx, "CALL components.write('ring', {live: true})", nil); err != nil {
		return err
	}
	if err := listRings(ctx, db); err != nil {
		return err
	}
	for _, l := range newLogins {
		if err := screen(ctx, db, l); err != nil {
			return err
		}
	}
	return listRings(ctx, db)
}

// screen records a login, and flags it if its account is then in a large ring.
func screen(ctx context.Context, db *cgdb.DB, l login) error {
	params := cgdb.Params{"account": l.account, "device": l.device}
	_, err := db.Exec(ctx, "MERGE (a:Account {id: $account}) MERGE (d:Device {id: $device}) MERGE (a)-[:USED]->(d)", params)
	if err != nil {
		return err
	}
	var ring, accounts int
	err = db.QueryRow(ctx, `
		MATCH (a:Account {id: $account})
		MATCH (other:Account {ring: a.ring})
		RETURN a.ring, count(other)`, params).Scan(&ring, &accounts)
	if err != nil {
		return err
	}
	if accounts >= suspicious {
		fmt.Printf("%s on %s: flagged, ring %d has %d accounts\n", l.account, l.device, ring, accounts)
	} else {
		fmt.Printf("%s on %s: ok\n", l.account, l.device)
	}
	return nil
}

func listRings(ctx context.Context, db *cgdb.DB) error {
	rows, err := db.Query(ctx, `
		MATCH (a:Account) WITH a ORDER BY a.id
		WITH a.ring AS ring, collect(a.id) AS accounts WHERE size(accounts) >= $suspicious
		RETURN ring, accounts ORDER BY ring`, cgdb.Params{"suspicious": suspicious})
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var (
			ring     int
			accounts []string
		)
		if err := rows.Scan(&ring, &accounts); err != nil {
			return err
		}
		fmt.Printf("ring %d: %s\n", ring, strings.Join(accounts, ", "))
	}
	return rows.Err()
}
