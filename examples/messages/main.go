// Command messages follows the circles of friends in a college's made-up messages, month by month.
//
//	go run ./examples/messages
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/cgdb/cgdb"
)

const (
	students, circleSize = 180, 30
	messagesAMonth       = 3000
	first, last          = time.April, time.September
)

func start(month time.Month) time.Time { return time.Date(2004, month, 1, 0, 0, 0, 0, time.UTC) }

// circleOf says whom a student writes to. Two circles become one in June, and another falls in two in August.
func circleOf(student int, month time.Month) (from, size int) {
	switch {
	case month >= time.June && student < 2*circleSize:
		return 0, 2 * circleSize
	case month >= time.August && student >= students-circleSize:
		size = circleSize / 2
	default:
		size = circleSize
	}
	return student / size * size, size
}

// messages returns a table of who wrote to whom, and when. One message in twenty goes to anybody.
func messages() string {
	random := rand.New(rand.NewPCG(1, 1))
	var table strings.Builder
	table.WriteString("source,target,at\n")
	for month := first; month <= last; month++ {
		for range messagesAMonth {
			sender := random.IntN(students)
			from, size := circleOf(sender, month)
			if random.IntN(20) == 0 {
				from, size = 0, students
			}
			at := start(month).Add(time.Duration(random.IntN(30*24)) * time.Hour)
			fmt.Fprintf(&table, "%d,%d,%s\n", sender, from+random.IntN(size), at.Format(time.RFC3339))
		}
	}
	return table.String()
}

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

	if _, err := db.Import(ctx, []string{"-"}, cgdb.ImportOptions{Stdin: strings.NewReader(messages())}); err != nil {
		return err
	}
	for month := first; month <= last; month++ {
		statement := "CALL clustering.window('circle', $from, $to)"
		if month == first {
			statement = "CALL leiden.write('circle', {live: true, window: {property: 'at', from: $from, to: $to}})"
		}
		if _, err := db.Exec(ctx, statement, cgdb.Params{"from": start(month), "to": start(month + 1)}); err != nil {
			return err
		}
	}
	return tellStory(ctx, db)
}

// tellStory prints each version's month, with its merges and splits.
func tellStory(ctx context.Context, db *cgdb.DB) error {
	rows, err := db.Query(ctx, `
		CALL clustering.versions('circle') YIELD version AS v, from, communityCount
		RETURN from, communityCount, COLLECT {
			CALL community.events('circle') YIELD version, event, community, sizeBefore, size
			WHERE version = v AND event IN ['merge', 'split']
			RETURN event + ' of circle ' + toString(community) + ', from ' + toString(sizeBefore) + ' to ' + toString(size)
		} ORDER BY v`, nil)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var (
			from    time.Time
			circles int
			events  []string
		)
		if err := rows.Scan(&from, &circles, &events); err != nil {
			return err
		}
		fmt.Println(strings.Join(append([]string{fmt.Sprintf("%s: %d circles", from.Month(), circles)}, events...), "; "))
	}
	return rows.Err()
}
