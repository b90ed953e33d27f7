package exec

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
)

// Packed columns, their bounds, remembered results and indexes must give what a row at a time does.
func TestTimesInBulkAgreeWithPlainPlans(t *testing.T) {
	setup := []string{
		"CREATE INDEX FOR (n:N) ON (n.mixed)",
		`UNWIND range(0, 8999) AS i
		WITH i, datetime('2024-03-01T00:00Z') + duration({hours: i}) AS utc
		WITH i, utc, datetime({datetime: utc, timezone: 'Europe/Paris'}) AS paris, utc - duration({hours: i % 4}) AS repeated
		CREATE (:N {i: i, utc: utc, paris: paris, day: date(paris), clock: time(paris), took: duration({days: i % 3, minutes: i % 100}),
			mixed: datetime({datetime: repeated, timezone: ['-05:00', 'Z', 'Europe/London', 'Asia/Kolkata'][i % 4]}),
			far: localdatetime({year: i % 90 * 100, month: i % 12 + 1}),
			either: CASE WHEN i < 4096 THEN 19800 + i % 50 ELSE date('2024-03-18') + duration({days: i % 50}) END})`,
		"MATCH (a:N), (b:N {i: 7}) WHERE a.i % 3 = 0 CREATE (a)-[:T {at: a.paris + duration({milliseconds: a.i})}]->(b)",
		"MATCH (n:N {i: 8000}) SET n.paris = datetime('1500-01-01T00:00+03:00'), n.took = duration('PT9999999999S'), n.day = null",
	}
	fast := newTestDB(t, setup...).with(plan.Settings{AlwaysParallel: true})
	slow := fast.with(plain)
	statements := []string{
		"MATCH (n:N) WHERE n.utc >= datetime('2024-12-01') - duration('P30D') RETURN count(*), min(n.utc), max(n.paris)",
		"MATCH (n:N) WHERE n.paris < datetime('2024-03-01T00:00Z') OR n.day = date('2024-10-27') RETURN count(*)",
		"MATCH (n:N) WHERE n.utc > 5 OR n.day > datetime('2024') OR n.took > duration('PT1M') RETURN count(*)",
		"MATCH (n:N) WHERE n.utc < n.paris RETURN count(*), sum(n.took), avg(n.took), max(n.took)",
		"MATCH (n:N) WHERE n.far > localdatetime('2000') AND n.clock < time('12:00Z') RETURN count(*), min(n.far)",
		"MATCH (n:N) RETURN count(DISTINCT n.either), count(DISTINCT n.day), count(DISTINCT n.mixed), count(DISTINCT n.took)",
		"MATCH (n:N) RETURN n.mixed ORDER BY n.mixed DESC LIMIT 20",
		"MATCH ()-[r]->() WHERE r.at.month = 10 RETURN r.at.hour AS h, count(*), max(r.at) ORDER BY h",
	}
	for _, key := range []string{
		"n.either", "n.day", "date(n.paris)", "date(n.far)", "n.mixed.dayOfWeek", "n.far.year", "n.clock.hour", "n.took.minutes",
		"datetime.truncate('day', n.paris)", "datetime.truncate('hour', n.mixed)", "date.truncate('month', n.day)", "n.day + n.took",
	} {
		statements = append(statements, "MATCH (n:N) RETURN "+key+" AS k, count(*), sum(n.i) ORDER BY k")
	}
	for _, op := range []string{"=", "<>", "<", "<=", ">", ">="} {
		for _, property := range []string{"mixed", "utc", "paris"} {
			for _, bound := range []string{"2024-03-01T00:00Z", "2024-03-01T09:00+01:00[Europe/Paris]", "2025-03-09T00:00Z[Europe/London]"} {
				statements = append(statements, "MATCH (n:N) WHERE n."+property+op+"datetime('"+bound+"') RETURN count(*), sum(n.i)")
			}
		}
	}
	for _, text := range statements {
		fast.expect(text, strings.Join(slow.rows(text), "; "))
	}
}

func TestTheClockIsReadOnceForEachRun(t *testing.T) {
	db := newTestDB(t)
	db.expect("UNWIND range(1, 2000) AS i RETURN count(DISTINCT datetime()), min(datetime().epochMillis) = timestamp()", "1, true")
	program, err := db.compile("RETURN datetime() - duration('PT0S'), datetime.transaction()")
	db.check(err)
	tx, err := db.store.Read()
	db.check(err)
	defer tx.Rollback()
	for range 3 {
		before := time.Now()
		_, err := program.Run(t.Context(), Request{Tx: tx, Yield: func(row []value.Value) error {
			now, began := row[0].Moment().Go(), row[1].Moment().Go()
			if now.Before(before) || now.After(time.Now()) || !began.Equal(tx.Began()) {
				t.Errorf("a run that began at %v saw %v", before, row)
			}
			return nil
		}})
		db.check(err)
	}
}

func TestTemporalErrorsNameTheCause(t *testing.T) {
	db := newTestDB(t)
	for expression, want := range map[string]string{
		"date('2024-13-01')":                               "the month must be from 1 to 12, not 13",
		"date({year: 2023, month: 2, day: 29})":            "February 2023 has no day 29",
		"date('31/03/2024')":                               "write it as in 2024-03-31",
		"date('2024-03-31T10:00')":                         "date(localdatetime(...))",
		"date({year: 2024, day: 3})":                       "the day cannot be given without the month",
		"date({year: 2024, month: 1, week: 3})":            "the week cannot be given with the month",
		"date({year: 2024, mnth: 3})":                      "did you mean month?",
		"date({year: '2024'})":                             "the year must be an integer",
		"date({year: 2021, week: 53})":                     "from 1 to 52",
		"date(localtime())":                                "cannot make a date from a localtime",
		"datetime(1700000000)":                             "epochSeconds",
		"localtime('24:00')":                               "from 0 to 23",
		"time('10:00+19:00')":                              "at most 18 hours",
		"datetime({timezone: 'Europe/Pariss'})":            "did you mean Europe/Paris?",
		"datetime({timezone: 'new york'})":                 "did you mean America/New_York?",
		"datetime({timezone: 'PST'})":                      "such as Europe/Paris",
		"datetime({timezone: 'Local'})":                    "no time zone named",
		"datetime('2024-07-01T10:00+01:00[Europe/Paris]')": "at that time is +02:00",
		"date('+999999999-12-31') + duration('P1D')":       "outside the years",
		"datetime.fromEpoch(9223372036854775807, 0)":       "outside the years",
		"duration({years: 9223372036854775807})":           "longer than",
		"duration({days: 1e300})":                          "longer than",
		"duration({day: 1})":                               "did you mean days?",
		"duration('30 days')":                              "P30D",
		"duration('P1D') / 0":                              "by zero",
		"duration('P1D') * (0 / 0.0)":                      "NaN",
		"duration('PT99999999999S').nanoseconds":           "does not fit",
		"date() - date()":                                  "duration.between",
		"date() + 1":                                       "duration({days: 1})",
		"date().hour":                                      "a date has no component named hour",
		"date.truncate('hour', datetime())":                "a date has no hour",
		"date.truncate('weeks', date())":                   "did you mean week?",
	} {
		_, err := db.try(t.Context(), "RETURN "+expression)
		if err == nil || errors.Is(err, diag.Internal) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", expression, err, want)
		}
	}
}

func TestTimesBeyondTheKit(t *testing.T) {
	db := newTestDB(t)
	for expression, want := range map[string]string{
		"datetime(' 2024-03-31 14:30:05,5 UTC ')":                                     "2024-03-31T14:30:05.500Z",
		"datetime('2024-3-1t9:05[europe/paris]')":                                     "2024-03-01T09:05+01:00[Europe/Paris]",
		"datetime({year: 2024, timezone: 'UTC'}) = datetime('2024')":                  "true",
		"datetime(date('2024-03-31'))":                                                "2024-03-31T00:00Z",
		"datetime({epochMillis: -1, timezone: 'Asia/Tokyo'})":                         "1970-01-01T08:59:59.999+09:00[Asia/Tokyo]",
		"date({epochSeconds: 86400})":                                                 "1970-01-02",
		"date({date: date('2024-01-31'), month: 2})":                                  "2024-02-29",
		"date({year: 2024, month: null}) IS NULL":                                     "true",
		"datetime.truncate('hour', datetime('2024-10-27T02:30+01:00[Europe/Paris]'))": "2024-10-27T02:00+01:00[Europe/Paris]",
		"datetime.truncate('day', datetime('2024-11-03T12:00[America/Havana]'))":      "2024-11-03T00:00-04:00[America/Havana]",
		"date('2024-03-02') - duration('PT23H59M59.5S')":                              "2024-03-02",
		"duration({seconds: 0.3})":                                                    "PT0.3S",
		"duration({weeks: 0.5, days: 0.5})":                                           "P4D",
		"-duration('-P1DT-0.5S') * 3":                                                 "P3DT-1.5S",
		"'on ' + date('2024')":                                                        "on 2024-01-01",
		"(duration('P1D') < duration('P2D')) IS NULL":                                 "true",
	} {
		db.expect("RETURN toString("+expression+")", "'"+want+"'")
	}
	db.expect("UNWIND [duration('P1D'), null, duration('P2D')] AS d RETURN sum(d), avg(d)", "duration('P3D'), duration('P1DT12H')")
	if _, err := db.try(t.Context(), "UNWIND [duration('P1D'), 1] AS d RETURN sum(d)"); !errors.Is(err, diag.Type) {
		t.Errorf("the sum of a duration and a number: %v", err)
	}
}
