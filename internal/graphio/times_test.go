package graphio

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/cgdb/cgdb/internal/graphio/input"
)

// timed makes an edge list whose column t has the cells between bars.
func timed(cells string) string {
	return "source,target,t\n1,2,\"" + strings.ReplaceAll(cells, "|", "\"\n1,2,\"") + "\"\n"
}

func expectTimes(t *testing.T, text string, o input.Options, want string) {
	t.Helper()
	g, err := readText(text, o)
	if err != nil {
		t.Errorf("%.200q: %v", text, err)
		return
	}
	column := g.Edges[0].Find("t")
	got := column.Kinds.String()
	for _, v := range column.All() {
		got += " " + v.Plain()
	}
	if got != want {
		t.Errorf("%.200q:\n got %s\nwant %s", text, got, want)
	}
}

func TestTimesAsProgramsAndPeopleWriteThem(t *testing.T) {
	for cells, want := range map[string]string{
		"2024-03-31|NA||0000-00-00|NaT|nan":                     "date 2024-03-31",
		"2024-03-31 14:30:05.250000|2024-03-31T14:30":           "localdatetime 2024-03-31T14:30:05.250 2024-03-31T14:30",
		"2024-03-31|2024-03-31 01:00:00":                        "localdatetime 2024-03-31T00:00 2024-03-31T01:00",
		"2024-03-31 14:30:05+00|2024-03-31 14:30:05.5+05:30":    "datetime 2024-03-31T14:30:05Z 2024-03-31T14:30:05.500+05:30",
		"2024-03-31 14:30:05 UTC|2024-03-31 14:30:05 -0700 PDT": "datetime 2024-03-31T14:30:05Z 2024-03-31T14:30:05-07:00",
		"2024-03-31 14:30:00 Europe/Paris":                      "datetime 2024-03-31T14:30+02:00[Europe/Paris]",
		"2024/3/4|2024-3-4|2024.03.04":                          "date 2024-03-04 2024-03-04 2024-03-04",
		"03/04/2024|13/04/2024":                                 "date 2024-04-03 2024-04-13",
		"03.04.2024 9:05|13.04.2024 10:00":                      "localdatetime 2024-04-03T09:05 2024-04-13T10:00",
		"3/4/2024 12:05 AM|3/14/2024 12:05:09 pm":               "localdatetime 2024-03-04T00:05 2024-03-14T12:05:09",
		"04/04/2024": "date 2024-04-04",
		"4 Mar 2024|04-MAR-2024|March 4, 2024|04MAR2024":          "date 2024-03-04 2024-03-04 2024-03-04 2024-03-04",
		"Mon, 14 May 2001 16:39:00 -0700 (PDT)":                   "datetime 2001-05-14T16:39-07:00",
		"Wed Oct 10 20:19:24 +0000 2018|10/Oct/2018:20:19:24 GMT": "datetime 2018-10-10T20:19:24Z 2018-10-10T20:19:24Z",
		"Mon Mar  4 14:30:00 2024":                                "localdatetime 2024-03-04T14:30",
		"14:30|9:30:05|2:30 PM":                                   "localtime 14:30 09:30:05 14:30",
		"14:30:00+02":                                             "time 14:30+02:00",
		"P1M|PT0.5S":                                              "duration P1M PT0.5S",
		"0 days 00:01:30.500000|-1 days +23:00:00|2 days":         "duration PT1M30.5S PT-1H PT48H",
		"04:05:06|1 year 2 mons -3 days -00:00:01|26:00:00":       "duration PT4H5M6S P1Y2M-3DT-1S PT26H",
		"1 day, 2:03:04":                                          "duration PT26H3M4S",
		"20240331":                                                "integer 20240331",
	} {
		expectTimes(t, timed(cells), input.Options{}, want)
	}
}

func TestWhatOnlyLooksLikeTimesIsText(t *testing.T) {
	for _, cells := range []string{
		"1.2.3", "1.2.10", "10.4.11", "2024.1.2", "1-2-10", "10.0.0.1", "2024-03", "3:16", "555-12-1234", "20-45-45", "1/2", "P1", "PMD", "May", "Mar 2024",
		"2024-03-31-001", "2024-03-31 14:30 CST", "2024-02-30", "2024-03-31|soon", "2024-03-31|14:30", "14:30|14:30Z", "3 weeks ago", "12/34/5678",
	} {
		expectTimes(t, timed(cells), input.Options{}, "string "+strings.ReplaceAll(cells, "|", " "))
	}
	expectGraphs(t, []reads{{text: "source,target\n2024-03-31,03/04/2024\n", want: "03/04/2024 2024-03-31 | 2024-03-31>03/04/2024"}})
}

func TestDoubtfulTimesAsk(t *testing.T) {
	stray := timed(strings.Repeat("2024-03-31|", 30) + "2024-02-30")
	expectErrors(t, []reads{
		{text: timed("04/04/2024|03/04/2024"), want: `:3:|"t"|"03/04/2024"|--date-order dmy|--text t`},
		{text: timed("13/04/24"), want: `"t"|two digits|--date-order|1969`},
		{text: timed("13/04/2024|04/13/2024"), want: `"13/04/2024" (line 2)|"04/13/2024" (line 3)`},
		{text: timed("2024-03-31T10:00Z|2024-03-31"), want: `:3:|"t"|--zone`},
		{text: timed("13/04/2024"), options: input.Options{DateOrder: "mdy"}, want: `:2:|order mdy`},
		{text: stray, want: `:32:|"2024-02-30"|--text t|--skip-bad-rows`},
		{text: timed(strings.Repeat("2024-03-31|", 3000) + "14:30"), want: `:3002:|"14:30"`},
		{text: timed("2024-03-31|soon"), options: input.Options{Times: []string{"t"}}, want: `:3:|"soon"`},
		{text: stray, options: input.Options{Times: []string{"when"}}, want: `--times|"when"`},
		{text: stray, options: input.Options{DateOrder: "ydm"}, want: "--date-order"},
		{text: stray, options: input.Options{Zone: "Paris"}, want: "Europe/Paris"},
		{text: "source,target,t:date\n1,2,03/04/2024\n", want: ":2:|--date-order"},
		{text: "source,target,t:datetime{timezone:Mars}\n1,2,2024-03-31\n", want: "time zone"},
		{text: `{"edges": [{"source": 1, "target": 2, "t": "03/04/2024"}]}`, want: `"t"|--date-order`},
	})
	expectTimes(t, stray, input.Options{SkipBadRows: true}, "date"+strings.Repeat(" 2024-03-31", 30))
	expectTimes(t, timed("03/04/2024"), input.Options{Text: []string{"t"}}, "string 03/04/2024")
	for order, want := range map[string]string{"dmy": "2005-04-03", "mdy": "2005-03-04", "YMD": "2003-04-05"} {
		expectTimes(t, timed("03/04/05|1999-12-31"), input.Options{DateOrder: order}, "date "+want+" 1999-12-31")
	}
	expectTimes(t, timed("04-MAR-69"), input.Options{DateOrder: "dmy"}, "date 1969-03-04")
	expectTimes(t, timed("2024-03-31T10:00Z|2024-03-31 10:00"), input.Options{Zone: "Europe/Paris"}, "datetime 2024-03-31T10:00Z 2024-03-31T10:00+02:00[Europe/Paris]")
	expectTimes(t, "source,target,t,u\n1,2,03/04/2024,04/13/2024\n", input.Options{}, "date 2024-03-04")
}

func TestTimesThatTheClocksSkip(t *testing.T) {
	paris := input.Options{Zone: "Europe/Paris"}
	expectErrors(t, []reads{
		{text: timed("2024-03-31 03:30|2024-03-31 02:30"), options: paris, want: ":3:|02:30|skip in Europe/Paris"},
		{text: timed("13/03/2024 02:30|03/10/2024 02:30|10/03/2024 02:30"), options: input.Options{Zone: "America/New_York"}, want: ":4:|skip"},
		{text: "source,target,t:datetime\n1,2,2024-03-31T02:30\n", options: paris, want: ":2:|skip"},
		{text: "source,target,t:localdatetime\n1,2,2024-03-31T02:30\n", options: paris, want: "no time in the zone"},
		{text: `{"edges": [{"source": 1, "target": 2, "t": "2024-03-31T02:30"}]}`, options: paris, want: "skip"},
	})
}

func TestNumbersAsTimes(t *testing.T) {
	asTimes := input.Options{Times: []string{"t"}}
	for cells, want := range map[string]string{
		"1082040961|1700000000": "datetime 2004-04-15T14:56:01Z 2023-11-14T22:13:20Z",
		"1700000000.123|NA":     "datetime 2023-11-14T22:13:20.123Z",
		"1700000000123":         "datetime 2023-11-14T22:13:20.123Z",
		"1700000000123456789":   "datetime 2023-11-14T22:13:20.123456789Z",
		"20240304|19991231":     "date 2024-03-04 1999-12-31",
		"20240304103005":        "localdatetime 2024-03-04T10:30:05",
	} {
		expectTimes(t, timed(cells), asTimes, want)
	}
	expectTimes(t, timed("0|-1500"), input.Options{Times: asTimes.Times, TimeUnit: "ms"}, "datetime 1970-01-01T00:00Z 1969-12-31T23:59:58.500Z")
	for _, cells := range []string{"5", "20240304|20240230", "2024030410", "1700000000|1700000000123"} {
		expectErrors(t, []reads{{text: timed(cells), options: asTimes, want: "--time-unit"}})
	}
}

func TestDeclaredTimes(t *testing.T) {
	for text, want := range map[string]string{
		"source,target,t:date\n1,2,20240331\n1,2,2024-W01-1\n1,2,04/13/2024\n":     "date 2024-03-31 2024-01-01 2024-04-13",
		"source,target,t:datetime\n1,2,2024-03-31T10:00\n":                         "datetime 2024-03-31T10:00Z",
		"source,target,t:datetime{timezone:Asia/Tokyo}\n1,2,2024-03-31T10:00\n":    "datetime 2024-03-31T10:00+09:00[Asia/Tokyo]",
		"source,target,t:duration[]\n1,2,P1D;PT1H\n":                               "list [duration('P1D'), duration('PT1H')]",
		"source,target,t:string\n1,2,2024-03-31\n":                                 "string 2024-03-31",
		"1 2 {'t': '2024-03-31'}\n":                                                "date 2024-03-31",
		`{"edges": [{"source": 1, "target": 2, "t": "2024-03-31T10:00:00.000Z"}]}`: "datetime 2024-03-31T10:00Z",
		`graph [ node [ id 1 ] edge [ source 1 target 1 t "2024-03-31" ] ]`:        "date 2024-03-31",
		fmt.Sprintf(graphMLWithType, "string"):                                     "string 2024-03-31",
		fmt.Sprintf(graphMLWithType, "date"):                                       "date 2024-03-31",
	} {
		expectTimes(t, text, input.Options{}, want)
	}
	expectTimes(t, fmt.Sprintf(graphMLWithType, "string"), input.Options{Times: []string{"t"}}, "date 2024-03-31")
	expectTimes(t, fmt.Sprintf(graphMLWithType, "date"), input.Options{Text: []string{"t"}}, "string 2024-03-31")
	expectGraphs(t, []reads{{
		text: `<gexf><graph timeformat="date"><nodes><node id="1" start="2024-03-31"/></nodes></graph></gexf>`,
		want: "1{start: date('2024-03-31')} |",
	}})
}

const graphMLWithType = `<graphml><key id="t" for="edge" attr.type="%s"/><graph><edge source="1" target="2"><data key="t">2024-03-31</data></edge></graph></graphml>`

// The file has many pieces, and each row must keep its own offset.
func TestTimesAgreeWithGo(t *testing.T) {
	const rows = 100_000
	layouts := []string{time.RFC3339, time.RFC1123Z, time.RubyDate, "2006-01-02 15:04:05 -0700", "1/2/2006 3:04:05 PM -07:00"}
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	text.WriteString("source,target,unix,offset,t\n")
	for i := range rows {
		unix, offset := random.Int64N(2e10)-1e10, (random.IntN(96)-48)*900
		spelt := time.Unix(unix, 0).In(time.FixedZone("", offset)).Format(layouts[i%len(layouts)])
		fmt.Fprintf(&text, "%d,%d,%d,%d,%q\n", random.IntN(1000), random.IntN(1000), unix, offset, spelt)
	}
	g, err := readText(text.String(), input.Options{})
	if err != nil {
		t.Fatal(err)
	}
	unix, offset, times := g.Edges[0].Find("unix"), g.Edges[0].Find("offset"), g.Edges[0].Find("t")
	for row := range rows {
		m := times.At(row).Moment()
		if seconds, _ := m.Epoch(); seconds != unix.At(row).Int() || int64(m.Zone.Offset) != offset.At(row).Int() {
			t.Fatalf("%v at the offset %v is read as %v", unix.At(row), offset.At(row), m)
		}
	}
}
