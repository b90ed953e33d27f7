// Command fraud finds rings of accounts that shared a device in the last 30 days, and raises an alert when rings merge.
//
//	go run ./examples/fraud
package main

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/cgdb/cgdb"
)

// day is one day of a device, with the accounts that used it.
type day struct {
	date, device string
	accounts     []string
}

var (
	past = []day{
		{"2024-03-01", "phone-1", []string{"acct-01", "acct-02"}},
		{"2024-03-18", "laptop-1", []string{"acct-02", "acct-03"}},
		{"2024-03-20", "phone-2", []string{"acct-04", "acct-05"}},
		{"2024-03-21", "office", []string{"acct-01", "acct-04", "acct-06", "acct-07", "acct-08"}},
	}
	feed = []day{
		{"2024-03-25", "office", []string{"acct-09"}},
		{"2024-03-26", "phone-2", []string{"acct-06"}},
		{"2024-03-28", "laptop-1", []string{"acct-04"}},
		{"2024-04-05", "phone-3", []string{"acct-07"}},
	}
)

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

	for _, d := range past {
		if _, err := db.Exec(ctx, recordLogins, d.params()); err != nil {
			return err
		}
	}
	// From now on, every commit updates the accounts' property ring. A device of more than four accounts links none.
	_, err = db.Exec(ctx, `CALL components.write('ring', {
		live: true, memberLabels: 'Account', maxDegree: 4, window: {property: 'on', from: date('2024-03-01')}})`, nil)
	if err != nil {
		return err
	}
	if err := listRings(ctx, db); err != nil {
		return err
	}
	for _, d := range feed {
		_, err := db.Exec(ctx, recordLogins+" WITH count(*) AS logins CALL clustering.window('ring', date($date) - duration('P30D'), null)", d.params())
		if err != nil {
			return err
		}
	}
	if err := alert(ctx, db); err != nil {
		return err
	}
	return listRings(ctx, db)
}

const recordLogins = `
	MERGE (d:Device {id: $device})
	WITH d UNWIND $accounts AS account
	MERGE (a:Account {id: account})
	CREATE (a)-[:USED {on: date($date)}]->(d)`

func (d day) params() cgdb.Params {
	return cgdb.Params{"date": d.date, "device": d.device, "accounts": d.accounts}
}

// alert reports each merge that made a large ring. A service would do this in a goroutine of its own, and never stop.
func alert(ctx context.Context, db *cgdb.DB) error {
	var latest int64
	if err := db.QueryRow(ctx, "CALL community.events('ring') YIELD version RETURN max(version)", nil).Scan(&latest); err != nil {
		return err
	}
	events, err := db.Watch(ctx, "ring", cgdb.WatchOptions{Since: 1})
	if err != nil {
		return err
	}
	for e, err := range events {
		if err != nil {
			return err
		}
		if e.Kind == "merge" && e.Size >= suspicious {
			var joined []string
			for _, member := range e.Joined {
				joined = append(joined, fmt.Sprint(member.ID))
			}
			fmt.Printf("alert: ring %d grew from %d to %d accounts with %s\n", e.Community, e.SizeBefore, e.Size, strings.Join(joined, ", "))
		}
		if e.Last && e.Version == latest {
			break
		}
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
