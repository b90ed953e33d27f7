package option

import (
	"fmt"
	"math"
	"time"

	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
)

// History is the write option that bounds a clustering's past.
var History = Option{
	Name: "history", Type: value.TypeInt | value.TypeDuration | value.TypeMap,
	Wants: "a number of versions, a duration, or a map with any of versions, age (a duration) and megabytes, each above 0",
	Summary: fmt.Sprintf("How much of the past to keep: a number of versions, a duration, or a map of versions, age and megabytes. "+
		"By default, what the clustering keeps already, which at first is %d megabytes.", stored.DefaultHistoryBytes/megabyte),
	Allows: func(v value.Value) bool {
		_, valid := parseRetention(v)
		return valid
	},
}

const megabyte = 1_000_000

// Retention returns the limits that the option [History] sets.
func (c Config) Retention() stored.Retention {
	limits, _ := parseRetention(c.Value(History.Name))
	return limits
}

// HistoryOf spells some limits as the option [History].
func HistoryOf(limits stored.Retention) value.Value {
	fields := []value.Field{{Key: "megabytes", Value: value.Float(float64(limits.Bytes) / megabyte)}}
	if limits.Versions > 0 {
		fields = append(fields, value.Field{Key: "versions", Value: value.Int(limits.Versions)})
	}
	if limits.Age > 0 {
		const day = 24 * time.Hour
		age := temporal.Duration{Days: int64(limits.Age / day), Seconds: int64(limits.Age % day / time.Second)}
		fields = append(fields, value.Field{Key: "age", Value: value.Duration(age)})
	}
	return value.Map(fields)
}

func parseRetention(v value.Value) (limits stored.Retention, valid bool) {
	fields := v.Fields()
	switch v.Kind() {
	case value.KindInt:
		fields = []value.Field{{Key: "versions", Value: v}}
	case value.KindDuration:
		fields = []value.Field{{Key: "age", Value: v}}
	}
	// Larger limits than these would overflow, and are never reached.
	const longestSeconds, mostBytes = math.MaxInt64/int64(time.Second) - 1, 1 << 60
	limits.Bytes = stored.DefaultHistoryBytes
	for _, field := range fields {
		given := field.Value
		switch {
		case field.Key == "versions" && given.Kind() == value.KindInt && given.Int() > 0:
			limits.Versions = given.Int()
		case field.Key == "age" && given.Kind() == value.KindDuration && given.Duration().AverageSeconds() > 0:
			limits.Age = time.Duration(min(given.Duration().AverageSeconds(), longestSeconds)) * time.Second
		case field.Key == "megabytes" && value.TypeNumber.Accepts(given.Kind()) && given.Float() > 0:
			limits.Bytes = int64(min(given.Float()*megabyte, mostBytes))
		default:
			return limits, false
		}
	}
	return limits, true
}
