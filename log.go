package cgdb

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cgdb/cgdb/query"
)

// DefaultSlowThreshold is the time from which a statement is logged as slow, unless [WithSlowThreshold] sets another.
const DefaultSlowThreshold = time.Second

// WithLogger reports slow statements, idle transactions, recoveries, vacuums, failed commits, damage and panics to logger. No record holds
// a parameter's value, or a string or number from a statement's text. By default, and with nil, nothing is logged.
// Given to a session, it takes that session's statements.
func WithLogger(logger *slog.Logger) Option { return func(s *settings) { s.logger = logger } }

// WithSlowThreshold has the logger report each statement that takes this long, from the call until its last row is
// read. 0 reports none.
func WithSlowThreshold(threshold time.Duration) Option {
	return func(s *settings) { s.slowThreshold = threshold }
}

// trace follows one statement, for the counters and the log.
type trace struct {
	db    *DB
	text  string
	began time.Time // set only if there is a logger, since a look at the clock is a part of a lookup's time
}

func (db *DB) startTrace(text string) trace {
	db.statements.Add(1)
	t := trace{db: db, text: text}
	if db.logger != nil {
		t.began = time.Now()
	}
	return t
}

// end notes how the statement ended.
func (t trace) end(ctx context.Context, err error) {
	db := t.db
	if err != nil {
		db.failedStatements.Add(1)
	}
	if db.logger == nil {
		return
	}
	took := time.Since(t.began)
	level, message := slog.LevelWarn, "slow statement"
	if errors.Is(err, ErrInternal) || errors.Is(err, ErrDamaged) {
		level, message = slog.LevelError, "statement failed"
	} else if db.slowThreshold <= 0 || took < db.slowThreshold {
		return
	}
	attributes := []slog.Attr{slog.String("statement", withoutValues(t.text)), slog.Duration("duration", took)}
	if err != nil {
		attributes = append(attributes, slog.String("error", errorKind(err)))
	}
	db.logger.LogAttrs(ctx, level, message, attributes...)
}

// errorKind names an error without its message, which may quote values.
func errorKind(err error) string {
	if known, ours := errors.AsType[*Error](err); ours {
		return string(known.Class)
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return "Cancelled"
	}
	return "SystemError"
}

// withoutValues returns the start of a statement on one line, with no comments, and ? for each string and number.
func withoutValues(text string) string {
	const longest = 2000
	var kept strings.Builder
	end := 0
	for token := range query.Tokens(text) {
		if token.Kind == query.Comment {
			continue
		}
		if token.Offset > end && kept.Len() > 0 {
			kept.WriteByte(' ')
		}
		end = token.Offset + len(token.Text)
		shown := token.Text
		if token.Kind == query.String || token.Kind == query.Number || token.Kind == query.Unfinished || !utf8.ValidString(shown) {
			shown = "?"
		}
		if kept.Len()+len(shown) > longest {
			return kept.String() + "..."
		}
		kept.WriteString(shown)
	}
	return kept.String()
}
