package bolt

import (
	"slices"
	"time"

	"github.com/cgdb/cgdb"
)

// result is a statement whose rows the client has yet to take.
type result struct {
	rows      *cgdb.Rows
	statement string
	access    cgdb.Access
	available time.Time
}

// As the number of rows of PULL and DISCARD, and as the number of their result.
const (
	allRows      = -1
	latestResult = -1
)

// pull sends some rows of a result or, for DISCARD, drops them.
func (c *connection) pull(extra dictionary, send bool) (dictionary, error) {
	tx := c.tx
	if tx == nil {
		return nil, violation("there is no result to take rows from")
	}
	count, _ := extra["n"].(int64)
	number, given := extra["qid"].(int64)
	if !given || number == latestResult {
		number = tx.runs - 1
	}
	r := tx.results[number]
	switch {
	case r == nil:
		return nil, refusal(codeInvalid, "there is no open result with the qid %d", number)
	case count <= 0 && count != allRows:
		return nil, refusal(codeInvalid, "n must be a number of rows, or -1 for all")
	case tx.explicit && tx.ctx.Err() != nil:
		return nil, tx.ctx.Err()
	}
	// To discard all that is left stops a read. A write has run to its end already.
	if send || count != allRows {
		if more, err := c.stream(r.rows, count, send); more || err != nil {
			return dictionary{"has_more": true}, err
		}
	}
	if err := r.rows.Close(); err != nil {
		return nil, err
	}
	delete(tx.results, number)
	summary := r.summary(tx)
	if !tx.explicit {
		summary["bookmark"] = c.conclude()
	}
	return summary, nil
}

// stream reports whether there may be more rows. To be sure, it would have to wait for one that nobody has asked for.
func (c *connection) stream(rows *cgdb.Rows, count int64, send bool) (more bool, err error) {
	for taken := int64(0); taken != count; taken++ {
		if !rows.Next() {
			return false, nil
		}
		if !send {
			continue
		}
		row, err := rows.Values()
		if err == nil {
			err = c.wire.send(tagRecord, row)
		}
		if err == nil && c.wire.full() {
			err = c.wire.flush()
		}
		if err != nil {
			return false, err
		}
	}
	return true, nil
}

func (r *result) summary(tx *transaction) dictionary {
	outcome := r.rows.Result()
	summary := dictionary{"type": r.kind(outcome), "db": tx.database, "t_last": time.Since(r.available).Milliseconds()}
	if r.access.Writes {
		summary["stats"] = r.counters(outcome)
	}
	if len(outcome.Notices) > 0 && tx.notices.passes() {
		summary["notifications"] = asNotifications(outcome.Notices)
	}
	return summary
}

// kind is Neo4j's type of query: read, read and write, schema, or write.
func (r *result) kind(outcome cgdb.Result) string {
	switch {
	case !r.access.Writes:
		return "r"
	case r.access.Returns:
		return "rw"
	case outcome.IndexesAdded+outcome.IndexesRemoved > 0:
		return "s"
	}
	return "w"
}

// counters has only those that are not zero.
func (r *result) counters(outcome cgdb.Result) dictionary {
	stats := dictionary{}
	add := func(name string, count int) {
		if count > 0 {
			stats[name], stats["contains-updates"] = count, true
		}
	}
	add("nodes-created", outcome.NodesCreated)
	add("nodes-deleted", outcome.NodesDeleted)
	add("relationships-created", outcome.RelationshipsCreated)
	add("relationships-deleted", outcome.RelationshipsDeleted)
	add("properties-set", outcome.PropertiesSet)
	add("labels-added", outcome.LabelsAdded)
	add("labels-removed", outcome.LabelsRemoved)
	indexes := "indexes"
	if word(r.statement, 1) == "CONSTRAINT" { // which cgdb counts as an index
		indexes = "constraints"
	}
	add(indexes+"-added", outcome.IndexesAdded)
	add(indexes+"-removed", outcome.IndexesRemoved)
	return stats
}

// Notices are all of one kind.
const (
	noticeSeverity = "WARNING"
	noticeCategory = "GENERIC"
)

func asNotifications(notices []string) (list []any) {
	for _, notice := range notices {
		list = append(list, dictionary{
			"code": "cgdb.Notice", "title": "A notice from cgdb", "description": notice, "severity": noticeSeverity, "category": noticeCategory,
		})
	}
	return list
}

// noticeFilter tells whether a client has turned notices off, by their severity or by their category.
type noticeFilter struct{ bySeverity, byCategory bool }

// with applies the settings in a HELLO, BEGIN or RUN. One that is absent stays as it was.
func (f noticeFilter) with(extra dictionary) noticeFilter {
	if least, given := extra["notifications_minimum_severity"].(string); given {
		f.bySeverity = least == "OFF" // none is more severe than a warning
	}
	if disabled, given := extra["notifications_disabled_categories"].([]any); given {
		f.byCategory = slices.Contains(disabled, any(noticeCategory))
	}
	return f
}

func (f noticeFilter) passes() bool { return !f.bySeverity && !f.byCategory }
