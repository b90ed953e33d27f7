package apitest

import (
	"context"
	"database/sql"
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/cgdb/cgdb"
)

type login struct {
	At      time.Time
	Until   *time.Time
	Took    time.Duration
	Day     cgdb.Date
	Clock   cgdb.LocalTime
	Opens   cgdb.OffsetTime
	Wall    cgdb.LocalDateTime
	Term    cgdb.Duration
	Earlier []time.Time
}

func sampleLogin(t *testing.T) login {
	paris, err := time.LoadLocation("Europe/Paris")
	check(t, err)
	day, clock := cgdb.Date{Year: 2024, Month: time.March, Day: 31}, cgdb.LocalTime{Hour: 14, Minute: 30, Nanosecond: 5}
	return login{
		At: time.Date(2024, time.July, 1, 9, 0, 0, 7, paris), Took: -1500 * time.Millisecond, Day: day, Clock: clock,
		Opens: cgdb.OffsetTime{Time: clock, Offset: -3600}, Wall: cgdb.LocalDateTime{Date: day, Time: clock},
		Term: cgdb.Duration{Months: 14, Days: -2}, Earlier: []time.Time{{}, time.Unix(5, 0).In(time.FixedZone("", 19800))},
	}
}

func TestTimesAreStoredAndScanned(t *testing.T) {
	db, want := open(t), sampleLogin(t)
	_, err := db.Exec(t.Context(), "CREATE (n:Login) SET n = $login", cgdb.Params{"login": want})
	check(t, err)
	var got, decoded login
	var text string
	check(t, db.QueryRow(t.Context(), "MATCH (n:Login) WHERE n.At = $at RETURN n, toString(n.At)", cgdb.Params{"at": &want.At}).Scan(&got, &text))
	if cgdb.Format(got) != cgdb.Format(want) || !got.At.Equal(want.At) || got.Took != want.Took || got.Earlier[0] != (time.Time{}) {
		t.Errorf("got %v, want %v", got, want)
	}
	if text != "2024-07-01T09:00:00.000000007+02:00[Europe/Paris]" {
		t.Errorf("the time is stored as %s", text)
	}
	encoded, err := json.Marshal(want)
	check(t, err)
	check(t, json.Unmarshal(encoded, &decoded))
	if decoded.Day != want.Day || decoded.Clock != want.Clock || decoded.Opens != want.Opens || decoded.Wall != want.Wall || decoded.Term != want.Term {
		t.Errorf("%s is decoded as %v", encoded, decoded)
	}
}

func TestTimesScanOnlyWhereTheyFit(t *testing.T) {
	db, midnight := open(t), time.Date(2024, time.March, 31, 0, 0, 0, 0, time.UTC)
	for expression, want := range map[string]any{
		"date('2024-03-31')": midnight, "localdatetime('2024-03-31')": midnight, "duration('P1DT1H')": 25 * time.Hour, "5": time.Duration(5),
		"datetime('2024-03-31')": sql.NullTime{Time: midnight, Valid: true}, "date('2024-091')": sql.NullTime{Time: midnight, Valid: true},
	} {
		got := reflect.New(reflect.TypeOf(want))
		if err := db.QueryRow(t.Context(), "RETURN "+expression, nil).Scan(got.Interface()); err != nil || got.Elem().Interface() != want {
			t.Errorf("%s is scanned as %v: %v", expression, got.Elem(), err)
		}
	}
	for expression, dest := range map[string]any{
		"duration('P1M')": new(time.Duration), "duration('P200000D')": new(time.Duration), "duration('PT1S')": new(int64),
		"datetime()": new(cgdb.Date), "localtime()": new(time.Time), "{year: 2024, month: 13, day: 1}": new(time.Time),
	} {
		if db.QueryRow(t.Context(), "RETURN "+expression, nil).Scan(dest) == nil {
			t.Errorf("%s was scanned into %T", expression, dest)
		}
	}
	if _, err := db.Exec(t.Context(), "RETURN $d", cgdb.Params{"d": cgdb.Date{Year: 2023, Month: time.February, Day: 29}}); err == nil {
		t.Error("a day that does not exist was accepted")
	}
}

func TestProceduresTakeAndGiveTimes(t *testing.T) {
	db := open(t)
	check(t, db.RegisterProcedure(cgdb.Procedure{
		Name: "since", Params: []cgdb.Param{{Name: "at", Type: cgdb.TypeDateTime}}, Columns: []cgdb.Column{{Name: "age", Type: cgdb.TypeDuration}},
		Run: func(_ context.Context, call *cgdb.Call) error {
			return call.Yield(call.Args[0].(time.Time).Sub(time.Unix(0, 0)))
		},
	}))
	var age cgdb.Duration
	check(t, db.QueryRow(t.Context(), "CALL since(datetime('1970-01-02T01:00+01:00'))", nil).Scan(&age))
	if age.String() != "PT24H" {
		t.Errorf("got %s", age)
	}
}
