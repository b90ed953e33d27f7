package function

import (
	"cmp"
	"strings"
	"time"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
)

func temporalFunctions() []*Function {
	declared := []*Function{
		scalar("datetime.fromEpoch", value.TypeDateTime, fromEpoch, integer, integer).withOptional(1),
		scalar("datetime.fromEpochMillis", value.TypeDateTime, func(_ *Env, args []value.Value) (value.Value, error) {
			return asMoment(temporal.FromEpoch(args[0].Int()/1000, args[0].Int()%1000*1e6, temporal.Zone{}))
		}, integer),
		scalar("duration", duration, newDuration, text|value.TypeMap|duration),
		between("duration.between", temporal.Span.InAllUnits),
		between("duration.inMonths", temporal.Span.InMonths),
		between("duration.inDays", temporal.Span.InDays),
		between("duration.inSeconds", temporal.Span.InSeconds),
	}
	for kind := range value.Kinds() {
		if !kind.IsMoment() {
			continue
		}
		maker := momentMaker{kind.Moment()}
		realtime := maker.clock("realtime", func(*Env) time.Time { return time.Now() })
		realtime.Volatile = true
		// A number is taken only so that its error can say what to write.
		construct := scalar(kind.String(), kind.Type(), maker.construct, text|value.TypeMap|moment|number).withOptional(1)
		if kind == value.KindDate {
			construct.kernel = dateKernel
		}
		declared = append(declared, construct,
			scalar(kind.String()+".truncate", kind.Type(), maker.truncate, text, moment, value.TypeMap).withOptional(1).withKernel(maker.truncateKernel),
			maker.clock("statement", func(env *Env) time.Time { return env.Now }),
			maker.clock("transaction", func(env *Env) time.Time { return env.Tx.Began() }),
			realtime)
	}
	return declared
}

func asMoment(m temporal.Moment, err error) (value.Value, error) {
	if err != nil {
		return value.Null, err
	}
	return value.Moment(m), nil
}

func fromEpoch(_ *Env, args []value.Value) (value.Value, error) {
	var nanos int64
	if len(args) > 1 {
		nanos = args[1].Int()
	}
	return asMoment(temporal.FromEpoch(args[0].Int(), nanos, temporal.Zone{}))
}

func inUTC(t time.Time) temporal.Moment {
	m, _ := temporal.FromGo(t.UTC()) // no clock shows a year that is out of range
	return m
}

// momentMaker has the functions that give one kind of moment.
type momentMaker struct{ kind temporal.Kind }

// clock declares a function that reads a clock, in UTC or in a zone that is given by itself or in a map.
func (k momentMaker) clock(name string, read func(*Env) time.Time) *Function {
	name = k.kind.String() + "." + name
	return scalar(name, value.KindOfMoment(k.kind).Type(), func(env *Env, args []value.Value) (value.Value, error) {
		now := inUTC(read(env))
		if len(args) == 0 {
			return value.Moment(now.As(k.kind)), nil
		}
		given := args[0]
		if fields := given.Fields(); len(fields) == 1 && strings.EqualFold(fields[0].Key, "timezone") {
			given = fields[0].Value
		}
		zone, err := zoneOf(given)
		if err != nil {
			return value.Null, err
		}
		now, err = now.In(zone)
		return asMoment(now.As(k.kind), err)
	}, text|value.TypeMap).withOptional(1)
}

func zoneOf(v value.Value) (temporal.Zone, error) {
	if v.Kind() != value.KindString {
		return temporal.Zone{}, badField("timezone", "a string", v)
	}
	return temporal.ParseZone(v.Text())
}

func badField(name, want string, got value.Value) error {
	return diag.New(diag.Type, "InvalidArgumentValue", "the %.60s must be %s, not %.60s", name, want, got)
}

func (k momentMaker) construct(env *Env, args []value.Value) (value.Value, error) {
	if len(args) == 0 {
		return value.Moment(inUTC(env.Now).As(k.kind)), nil
	}
	switch from := args[0]; {
	case from.Kind().IsMoment():
		return k.convert(from.Moment())
	case from.Kind() == value.KindString:
		return asMoment(temporal.Parse(k.kind, from.Text()))
	case from.IsNumber():
		return value.Null, diag.New(diag.Type, "InvalidArgumentValue", "cannot make a %s from the number %s", k.kind, from).
			WithHint("for a time since 1970, write %s({epochSeconds: ...}) or %[1]s({epochMillis: ...})", k.kind)
	}
	parts, hasNull, err := partsOf(args[0])
	if hasNull || err != nil {
		return value.Null, err
	}
	return asMoment(parts.Build(k.kind, inUTC(env.Now)))
}

func (k momentMaker) convert(m temporal.Moment) (value.Value, error) {
	if !m.Kind.Gives(k.kind) {
		return value.Null, diag.New(diag.Type, "InvalidArgumentValue", "cannot make a %s from a %s", k.kind, m.Kind)
	}
	return value.Moment(m.As(k.kind)), nil
}

func (k momentMaker) truncate(env *Env, args []value.Value) (value.Value, error) {
	unit, m := args[0].Text(), args[1].Moment()
	if len(args) == 2 {
		return asMoment(m.Truncate(k.kind, unit, nil, temporal.Moment{}))
	}
	changes, hasNull, err := partsOf(args[2])
	if hasNull || err != nil {
		return value.Null, err
	}
	return asMoment(m.Truncate(k.kind, unit, &changes, inUTC(env.Now)))
}

// partsOf reads the map from which a moment is made. A null in it makes the moment null.
func partsOf(fields value.Value) (parts temporal.Parts, hasNull bool, err error) {
	for _, field := range fields.Fields() {
		if field.Value.IsNull() {
			return parts, true, nil
		}
		if err := setPart(&parts, field.Key, field.Value); err != nil {
			return parts, false, err
		}
	}
	return parts, false, nil
}

func setPart(parts *temporal.Parts, name string, v value.Value) (err error) {
	has := v.Kind().Moment()
	switch strings.ToLower(name) {
	case "timezone":
		parts.HasZone = true
		parts.Zone, err = zoneOf(v)
	case "date":
		if !has.HasDate() {
			return badField(name, "a value that has a date", v)
		}
		parts.Date = v.Moment()
	case "time":
		if !has.HasClock() {
			return badField(name, "a value that has a time of day", v)
		}
		parts.Time = v.Moment()
	case "datetime":
		if !has.HasDate() || !has.HasClock() {
			return badField(name, "a datetime or a localdatetime", v)
		}
		parts.Date = cmp.Or(parts.Date, v.Moment())
		parts.Time = cmp.Or(parts.Time, v.Moment())
	default:
		err = parts.Set(name, v.Int())
		if err == nil && v.Kind() != value.KindInt {
			return badField(name, "an integer", v)
		}
	}
	return err
}

func newDuration(_ *Env, args []value.Value) (value.Value, error) {
	switch args[0].Kind() {
	case value.KindDuration:
		return args[0], nil
	case value.KindString:
		return value.ParseTemporal(value.KindDuration, args[0].Text())
	}
	var total temporal.Total
	for _, field := range args[0].Fields() {
		length, err := temporal.LengthOf(field.Key)
		if err != nil || field.Value.IsNull() {
			return value.Null, err
		}
		if !field.Value.IsNumber() {
			return value.Null, badField(field.Key, "a number", field.Value)
		}
		if err := addMultiple(&total, length, field.Value); err != nil {
			return value.Null, err
		}
	}
	return asDuration(total.Duration())
}

func between(name string, measure func(temporal.Span) temporal.Duration) *Function {
	return scalar(name, duration, func(_ *Env, args []value.Value) (value.Value, error) {
		span, err := temporal.NewSpan(args[0].Moment(), args[1].Moment())
		return asDuration(measure(span), err)
	}, moment, moment)
}
