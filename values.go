package cgdb

import "github.com/cgdb/cgdb/internal/govalue"

// Node is a copy of a node, which outlives its transaction. Its String method spells it as a pattern.
//
//	type Node struct {
//		ID         int64 // what id() gives, and not the property named id
//		Labels     []string
//		Properties map[string]any
//	}
type Node = govalue.Node

// Relationship is a copy of a relationship. Its String method spells it as the inside of a pattern's arrow.
//
//	type Relationship struct {
//		ID         int64
//		Source     int64 // a Node's ID
//		Target     int64
//		Type       string
//		Properties map[string]any
//	}
type Relationship = govalue.Relationship

// Path is a copy of a path. Its String method spells it as a pattern.
//
//	type Path struct {
//		Nodes         []Node
//		Relationships []Relationship // the one at i joins the nodes at i and i+1, in either direction
//	}
type Path = govalue.Path

// Date is the language's date. Its In method gives the start of the day in a location.
//
// It and the four types that follow are spelt in ISO 8601 by their String and MarshalText methods. The language's
// datetime is a time.Time.
//
//	type Date struct {
//		Year  int
//		Month time.Month
//		Day   int
//	}
type Date = govalue.Date

// LocalTime is the language's localtime: a time of day in no zone.
//
//	type LocalTime struct{ Hour, Minute, Second, Nanosecond int }
type LocalTime = govalue.LocalTime

// OffsetTime is the language's time: a time of day with an offset from UTC.
//
//	type OffsetTime struct {
//		Time   LocalTime
//		Offset int // seconds east of UTC
//	}
type OffsetTime = govalue.OffsetTime

// LocalDateTime is the language's localdatetime. Its In method gives the time at which a location's clocks show it.
//
//	type LocalDateTime struct {
//		Date Date
//		Time LocalTime
//	}
type LocalDateTime = govalue.LocalDateTime

// Duration is the language's duration. Its parts do not convert into each other, since months differ in their days and
// days in their seconds. In a result, Nanoseconds is from 0 up to a second.
//
//	type Duration struct{ Months, Days, Seconds, Nanoseconds int64 }
type Duration = govalue.Duration

// Format spells a value as the language would: 'text', [1, 2.0], (:Node {id: 7}), date('2024-03-31').
func Format(v any) string { return govalue.Format(v) }

// FormatTemporal spells a date, a time or a duration in ISO 8601, as toString() does. It reports false for any other value.
func FormatTemporal(v any) (string, bool) { return govalue.FormatTemporal(v) }
