package transfer

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/storage"
)

func expectStop(t *testing.T, tx *storage.Tx, o input.Options, hint string, paths ...string) {
	t.Helper()
	before := tx.Freeze()
	if _, err := tryLoad(t, tx, o, paths...); !errors.Is(err, diag.Input) || !strings.Contains(err.Error(), hint) {
		t.Errorf("want a stop with %q, but got %v", hint, err)
	}
	tx.Restore(before)
}

func TestAPropertyKeepsOneType(t *testing.T) {
	const numbers, codes = "id,phone\n1,5550101\n", "id,phone\n2,5550101\n3,+44123\n"
	want := []string{"(:Node{id: 1, phone: '5550101'})", "(:Node{id: 2, phone: '5550101'})", "(:Node{id: 3, phone: '+44123'})"}
	tx := emptyTx(t)
	loadText(t, tx, plain, "a.csv", numbers)
	expectStop(t, tx, plain, "--text phone", writeFile(t, "b.csv", codes))
	loadText(t, tx, input.Options{Text: []string{"phone"}}, "b.csv", codes)
	expectNodes(t, tx, want...)

	tx = emptyTx(t)
	loadText(t, tx, plain, "b.csv", codes)
	loadText(t, tx, plain, "a.csv", numbers)
	loadText(t, tx, input.Options{Label: "Other"}, "a.csv", numbers)
	expectNodes(t, tx, want[1], want[2], want[0], "(:Other{id: 1, phone: 5550101})")

	expectStop(t, emptyTx(t), plain, "--text phone", writeFile(t, "a.csv", numbers), writeFile(t, "b.csv", codes))
}

func TestARelationshipPropertyKeepsOneType(t *testing.T) {
	const codes = "source,target,code\n2,3,007\n"
	tx := emptyTx(t)
	loadText(t, tx, plain, "a.csv", "source,target,code\n1,2,7\n")
	expectStop(t, tx, plain, "--text code", writeFile(t, "b.csv", codes))
	loadText(t, tx, input.Options{Text: []string{"code"}}, "b.csv", codes)
	if key, _ := tx.Key("code"); tx.RelProperty(0, key).Text() != "7" || tx.RelProperty(1, key).Text() != "007" {
		t.Errorf("got %v and %v", tx.RelProperty(0, key), tx.RelProperty(1, key))
	}
}

func TestIDsKeepOneType(t *testing.T) {
	asText := input.Options{Text: []string{"id"}}
	tx := emptyTx(t)
	must(tryLoad(t, tx, asText, writeFile(t, "a.csv", "id\n10\n9\n"), writeFile(t, "b.txt", "9 8\n")))
	loadText(t, tx, plain, "c.txt", "10 7\n")
	expectNodes(t, tx, "(:Node{id: '10'})", "(:Node{id: '8'})", "(:Node{id: '9'})", "(:Node{id: '7'})")

	tx = emptyTx(t)
	loadText(t, tx, plain, "c.txt", "10 7\n")
	loadText(t, tx, asText, "a.csv", "id\n10\n9\n")
	expectNodes(t, tx, "(:Node{id: 7})", "(:Node{id: 10})", "(:Node{id: 9})")
}

func TestEdgesThatNameNodesByAnotherColumn(t *testing.T) {
	nodes := writeFile(t, "entities.csv", "id,number,title\nu1,0,RED\nu2,1,GREEN\nu3,2,BLUE\n")
	edges := writeFile(t, "links.csv", "id,source,target\nr1,RED,GREEN\nr2,GREEN,BLUE\n")
	for _, c := range []struct {
		first, then []string
		hint        string
		options     input.Options
	}{
		{nil, []string{nodes, edges}, "--id title", input.Options{ID: "title"}},
		{[]string{edges}, []string{nodes}, "--id title", input.Options{ID: "title"}},
		{[]string{nodes}, []string{edges}, "--id-property title", input.Options{IDProperty: "title"}},
	} {
		tx := emptyTx(t)
		if c.first != nil {
			must(tryLoad(t, tx, plain, c.first...))
		}
		expectStop(t, tx, plain, c.hint, c.then...)
		must(tryLoad(t, tx, c.options, c.then...))
		if tx.NodeCount() != 3 || tx.RelCount() != 2 {
			t.Errorf("%s gives %d nodes and %d relationships", c.hint, tx.NodeCount(), tx.RelCount())
		}
	}
}

func TestNewNodesMayReferToStoredOnes(t *testing.T) {
	tx := emptyTx(t)
	loadText(t, tx, plain, "a.csv", "id,age,referrer\nann,30,\nbob,2,ann\n")
	loadText(t, tx, plain, "b.csv", "id,age,referrer\ncy,40,bob\n")
	if loaded := loadText(t, tx, plain, "c.txt", "30 40\n"); loaded.Nodes != 2 {
		t.Errorf("%+v", loaded)
	}
}

func TestTwoFilesMustAgreeAboutANode(t *testing.T) {
	users, films := writeFile(t, "users.csv", "id,name\n1,ann\n"), writeFile(t, "films.csv", "id,name\n1,Heat\n")
	expectStop(t, emptyTx(t), plain, "--label", users, films)
}

func TestFlagsByNumberLeaveANodeTableAlone(t *testing.T) {
	tx := emptyTx(t)
	must(tryLoad(t, tx, input.Options{Source: "2", Target: "3"}, writeFile(t, "a.csv", "id,x,y\n1,5,6\n"), writeFile(t, "b.txt", "20 1 2\n")))
	expectNodes(t, tx, "(:Node{id: 1, x: 5, y: 6})", "(:Node{id: 2})")
}

func TestAFlagMustFitSomeFile(t *testing.T) {
	flights, airports := writeFile(t, "a.csv", "origin,destination\nAB,CD\n"), writeFile(t, "b.csv", "code,height\nAB,7\n")
	tx := emptyTx(t)
	expectStop(t, tx, input.Options{ID: "code", Source: "orign"}, `"orign"`, flights, airports)
	must(tryLoad(t, tx, input.Options{ID: "code"}, flights, airports))
	expectNodes(t, tx, "(:Node{height: 7, id: 'AB'})", "(:Node{id: 'CD'})")
}

func TestStoredTextMeetsTimes(t *testing.T) {
	const header = "source,target,at\n"
	asText, asTimes := input.Options{Text: []string{"at"}}, input.Options{Times: []string{"at"}}
	for _, c := range []struct {
		stored, daily string
		first, second input.Options
		want          string // the two values, or a piece of the error
	}{
		{"2024-03-30", "2024-03-31", asText, plain, "--times at to make"},
		{"2024-03-30", "2024-03-31", asText, asText, "'2024-03-30' '2024-03-31'"},
		{"30/03/2024", "2024-03-31", asText, asTimes, "date('2024-03-30') date('2024-03-31')"},
		{"2024-03-30T10:00:00.000000000Z", "2024-03-31 10:00:00+00", asText, asTimes, "datetime('2024-03-30T10:00Z') datetime('2024-03-31T10:00Z')"},
		{"03/04/2024", "2024-03-31", asText, asTimes, "--date-order"},
		{"soon", "2024-03-31", asText, asTimes, `include "soon"`},
		{"2024-03-30 10:00", "2024-03-31", plain, plain, "localdatetime('2024-03-30T10:00') localdatetime('2024-03-31T00:00')"},
		{"2024-03-30", "2024-03-31 10:00", plain, plain, "--times at to make"},
		{"2024-03-30", "2024-03-31 10:00", plain, asTimes, "localdatetime('2024-03-30T00:00') localdatetime('2024-03-31T10:00')"},
		{"2024-03-30 10:00Z", "2024-03-31 10:00", plain, plain, "--zone UTC"},
		{"2024-03-30 10:00Z", "2024-03-31", plain, input.Options{Zone: "UTC"}, "datetime('2024-03-30T10:00Z') datetime('2024-03-31T00:00Z')"},
		{"2024-03-30 10:00", "2024-03-31 10:00Z", plain, asTimes, "add --zone UTC"},
		{"2024-03-30 10:00", "2024-03-31 10:00Z", plain, input.Options{Times: asTimes.Times, Zone: "+01:00"}, "datetime('2024-03-30T10:00+01:00') datetime('2024-03-31T10:00Z')"},
		{"1 day", "04:05:06", plain, plain, "duration('PT24H') duration('PT4H5M6S')"},
		{"00:05:00", "26:05:00", plain, asTimes, "duration('PT5M') duration('PT26H5M')"},
		{"00:05:00", "26:05:00", asText, asTimes, "duration('PT5M') duration('PT26H5M')"},
		{"2:30 PM", "26:05:00", asText, asTimes, `include "2:30 PM"`},
		{"1700000000", "1700000060", plain, asTimes, "datetime('2023-11-14T22:13:20Z') datetime('2023-11-14T22:14:20Z')"},
		{"1700000000", "1700000060000", plain, input.Options{Times: asTimes.Times, TimeUnit: "ms"}, "do not look like"},
		{"1700000000", "1700000060", plain, input.Options{Times: asTimes.Times, TimeUnit: "s"}, "datetime('2023-11-14T22:13:20Z') datetime"},
		{"1700000000", "1700000060", asTimes, plain, "--times at to make"},
		{"2024-03-31 02:30", "2024-03-31 10:00Z", plain, input.Options{Times: asTimes.Times, Zone: "Europe/Paris"}, "clocks skip"},
		{"2024-03-30", "14:30", plain, asTimes, "stored values read as date"},
		{"2024-03-30", "soon", plain, plain, "is string here, where it has 'soon'"},
	} {
		tx := emptyTx(t)
		loadText(t, tx, c.first, "stored.csv", header+"1,2,"+c.stored+"\n")
		_, err := tryLoad(t, tx, c.second, writeFile(t, "daily.csv", header+"1,2,"+c.daily+"\n"))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(tx.RelProperty(0, tx.MakeKey("at")), " ", tx.RelProperty(1, tx.MakeKey("at")))
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s, then %s: got %s, want %s", c.stored, c.daily, got, c.want)
		}
	}
}
