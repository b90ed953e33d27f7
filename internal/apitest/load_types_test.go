package apitest

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

const (
	feedWrites = "MERGE (a:Account {id: row.account}) MERGE (d:Device {id: row.device}) MERGE (a)-[:USED {at: row.at}]->(d)"
	feedTitles = "account,device,at\n"
	feedState  = "RETURN COLLECT { MATCH (a:Account) RETURN a.id ORDER BY toString(a.id) }, COUNT { ()-->() }"
)

func TestLoadMergesIDsWhoseGuessedTypeChanges(t *testing.T) {
	files := map[string]string{
		"numbers.csv": feedTitles + "1,p,2026-03-02T09:15:00Z\n2,p,2026-03-02T09:40:00Z\n",
		"texts.csv":   feedTitles + "x9,p,2026-03-02T09:50:00Z\n1,p,2026-03-02T09:15:00Z\n2,p,2026-03-02T09:40:00Z\n",
	}
	for _, body := range []string{
		feedWrites,
		"CALL (row) { " + feedWrites + " } IN TRANSACTIONS OF 1 ROW",
		"CALL { WITH row " + feedWrites + " }",
		"WITH DISTINCT row AS r WITH r['account'] AS id, r.at AS at MERGE (a:Account {id: id}) MERGE (d:Device) MERGE (a)-[:USED {at: at}]->(d)",
	} {
		for first, want := range map[string]string{"numbers.csv": `[[1 2 "x9"] 3]`, "texts.csv": `[["1" "2" "x9"] 3]`} {
			for _, setUp := range []string{"RETURN 1", "CREATE CONSTRAINT FOR (a:Account) REQUIRE a.id IS UNIQUE"} {
				f := newFolderDB(t, files)
				run(t, f.DB, setUp)
				for _, day := range []string{first, "numbers.csv", "texts.csv", "numbers.csv"} {
					f.expect(fmt.Sprintf("LOAD FROM '%s' AS row %s", day, body), "")
				}
				f.expect(feedState, want)
				f.expect("LOAD FROM 'texts.csv' AS row MATCH (a:Account {id: row.account}) RETURN count(*)", "[3]")
			}
		}
	}
	f := newFolderDB(t, files)
	f.expect("UNWIND ['numbers.csv', 'texts.csv'] AS day LOAD FROM day AS row "+feedWrites, "")
	f.expect(feedState, `[[1 2 "x9"] 3]`)
	f.expectNotice("LOAD CSV WITH HEADERS FROM 'numbers.csv' AS row MERGE (:Account {id: row.account})", "write toInteger(row.account)")
	f.expect("MERGE (a:Device {id: 7}) MERGE (b:Device {id: '7'}) RETURN a = b", "[false]")
}

func TestLoadStopsAtATypeThatCannotMatch(t *testing.T) {
	for _, c := range []struct{ first, second, hint string }{
		{"2026-03-02T09:15:00Z", "2026-03-02T09:15:00Z\n1,p,2026-03-03T25:40:00Z", "datetime(row.at)"},
		{"2026-03-02T09:15:00Z", "2026-03-02T09:15:00", "datetime(toString(row.at))"},
		{"2026-03-02", "2026-03-02T00:00:00", "date(row.at)"},
		{"2026-03-02T09:15:00Z\n1,p,soon", "2026-03-02T09:15:00Z", "OPTIONS {text: "},
		{"1.5", "1.5\n1,p,soon", "toFloat(row.at)"},
		{"true", "true\n1,p,soon", "toBoolean(row.at)"},
	} {
		f := newFolderDB(t, map[string]string{"a.csv": feedTitles + "1,p," + c.first + "\n", "b.csv": feedTitles + "1,p," + c.second + "\n"})
		f.expect("LOAD FROM 'a.csv' AS row "+feedWrites, "")
		before, _, err := f.run(feedState)
		f.check(err)
		f.expectError("LOAD FROM 'b.csv' AS row CALL (row) { "+feedWrites+" } IN TRANSACTIONS OF 1 ROW", "duplicates", c.hint)
		switch c.hint { // follow the hints that need no change to the file
		case "OPTIONS {text: ":
			f.expect("LOAD FROM 'b.csv' AS row OPTIONS {text: 'at'} "+feedWrites, "")
		case "date(row.at)", "datetime(toString(row.at))":
			f.expect("LOAD FROM 'b.csv' AS row MATCH (a:Account), (d:Device) MERGE (a)-[:USED {at: "+c.hint+"}]->(d)", "")
		}
		f.expect(feedState, before)
	}
}

func TestLoadWidensDatesAndRefusesMissingIDs(t *testing.T) {
	f := newFolderDB(t, map[string]string{
		"times.csv": feedTitles + "1,p,2026-03-02 00:00:00\n1,p,2026-03-02 09:00:00\n",
		"dates.csv": feedTitles + "1,p,2026-03-02\n",
		"gaps.csv":  feedTitles + "1,NA,2026-03-02\n1,p,2026-03-02\n",
	})
	f.expect("LOAD FROM 'times.csv' AS row "+feedWrites, "")
	f.expectNotice("LOAD FROM 'dates.csv' AS row "+feedWrites, "taken as localdatetime")
	f.expectError("LOAD FROM 'gaps.csv' AS row "+feedWrites, "no value", "gaps.csv:2")
	f.expect("LOAD FROM 'gaps.csv' AS row WITH row WHERE row.device <> 'NA' "+feedWrites, "")
	f.expect(feedState, "[[1] 2]")
}

func TestLoadOptions(t *testing.T) {
	f := newFolderDB(t, map[string]string{"a.csv": "id;day;at;sum\n7;12/04/2024;2024-04-12 10:00;1,500\n"})
	f.expectError("LOAD FROM 'a.csv' AS row RETURN row.day", "OPTIONS {dateOrder: 'dmy'} or OPTIONS {dateOrder: 'mdy'}")
	f.expectError("LOAD FROM 'a.csv' AS row RETURN row.sum", "OPTIONS {decimal: ','}")
	f.expect("LOAD FROM 'a.csv' AS row OPTIONS {dateOrder: 'dmy', zone: 'Europe/Paris', decimal: ',', text: ['id'], delimiter: ';', encoding: 'latin1'} "+
		"RETURN row.id, row.day.month, row.at.offset, row.sum", `["7" 4 "+02:00" 1.5]`)
	f.expectError("LOAD FROM 'a.csv' AS row OPTIONS {dateorder: 'dmy'} RETURN 1", "dateOrder")
	f.expectError("LOAD FROM 'a.csv' AS row OPTIONS {dateOrder: 'x'} RETURN 1", "dateOrder", "dmy")
	f.expectError("LOAD FROM 'a.csv' AS row OPTIONS {zone: 1} RETURN 1", "must be a string")
	f.expectError("LOAD FROM 'a.csv' AS row OPTIONS {text: 'ids'} RETURN 1", "no column named ids")
}

func TestLoadReadsNumbersAsTimes(t *testing.T) {
	f := newFolderDB(t, map[string]string{
		"a.csv":    "at,day,count,word\n1712916000,20240412,5,soon\n,20240413,6,later\n",
		"long.csv": "at,n\n" + strings.Repeat("1712916000,1\n", 100_000) + "1712916000000,1\n",
	})
	f.expect("LOAD FROM 'a.csv' AS row OPTIONS {times: ['at', 'day']} RETURN collect(row.at.hour), collect(row.day.day)", "[[10] [12 13]]")
	f.expect("LOAD FROM 'a.csv' AS row OPTIONS {times: 'count', timeUnit: 'ms'} RETURN collect(row.count.millisecond)", "[[5 6]]")
	f.expectError("LOAD FROM 'a.csv' AS row OPTIONS {times: 'count'} RETURN row.count", "OPTIONS {timeUnit: 's'}, ms")
	f.expectError("LOAD FROM 'a.csv' AS row OPTIONS {times: 'word'} RETURN row.word", "a.csv:2", "is not a date")
	f.expectError("LOAD FROM 'a.csv' AS row OPTIONS {times: 'when'} RETURN 1", "no column named when")
	f.expectError("LOAD FROM 'a.csv' AS row OPTIONS {timeUnit: 's'} RETURN 1", "needs OPTIONS {times:")
	f.expectError("LOAD FROM 'long.csv' AS row OPTIONS {times: 'at'} RETURN count(row.at)", "both 1712916000 and 1712916000000")
}

func TestLoadCSVKeepsSpacesAndEmptyStrings(t *testing.T) {
	f := newFolderDB(t, map[string]string{"a.csv": " a ,\"\",,\"\"\r\n"})
	f.expect("LOAD CSV FROM 'a.csv' AS row RETURN row[0], row[1], row[2] IS NULL, row[3]", `[" a " "" true ""]`)
}

func TestNoticesOfComputedAndRenamedTimes(t *testing.T) {
	f := newFolderDB(t, nil)
	run(t, f.DB, "CREATE (p {born: date('1990-01-02')})-[:R {since: datetime('2020-01-01T10:00Z')}]->(p)")
	for condition, advice := range map[string]string{
		"WHERE date(r.since) = '2020-01-01'":                            "write date('2020-01-01')",
		"WHERE p.born STARTS WITH '1990'":                               "write toString(p.born)",
		"WITH p.born AS b WHERE b > '1980-01-01'":                       "write date('1980-01-01')",
		"WHERE duration.between(r.since, datetime()) > duration('P1D')": "compare the times",
		"MATCH ()-[{since: '2020'}]->()":                                "the property since holds",
	} {
		f.expectNotice("MATCH (p)-[r]->() "+condition+" RETURN 1", advice)
	}
	equal(t, len(noticesOf(t, f.DB, "MATCH (p)-[r]->() WHERE date(r.since) > p.born AND r.since + duration('P1D') < datetime() RETURN 1")), 0)
}

func TestSmallSlipsAreNamed(t *testing.T) {
	_, err := cgdb.OpenTemporary(cgdb.WithFiles(filepath.Join(t.TempDir(), "nope")))
	wantMessage(t, err, cgdb.ErrArgument, "no such folder")
	f := newFolderDB(t, nil)
	run(t, f.DB, "CREATE (:Person)")
	f.expectNotice("CREATE INDEX FOR (p:Persn) ON (p.name)", "did you mean Person")
	f.expectError(":param x => 1", ".param x 1")
	var text sql.NullString
	check(t, f.QueryRow(t.Context(), "RETURN duration('PT5M')", nil).Scan(&text))
	equal(t, text.String, "PT5M")
}
