package apitest

import (
	"database/sql"
	"database/sql/driver"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cgdb/cgdb"
)

type Audit struct {
	CreatedBy string `cgdb:"created_by"`
	Note      string `cgdb:"note,omitempty"`
}

type Secret struct{ Token string }

type payment struct {
	*Audit
	Secret    `cgdb:"-"`
	AccountID int64
	Amount    float64  `cgdb:"amount,omitempty"`
	Tags      []string `cgdb:",omitempty"`
	Note      string   `cgdb:"note,omitzero"` // hides that of Audit
	Dash      *int     `cgdb:"-,"`
}

type colour int

func (c colour) Value() (driver.Value, error) { return []string{"red", "green"}[c], nil }

type cents struct{ Count int }

func (c *cents) Value() (driver.Value, error) { return float64(c.Count) / 100, nil }

func wantMessage(t *testing.T, err error, class error, part string) {
	t.Helper()
	wantError(t, err, class)
	if err != nil && !strings.Contains(err.Error(), part) {
		t.Errorf("%q does not say %q", err, part)
	}
}

func TestStructsAsParameters(t *testing.T) {
	db := open(t)
	evaluate := func(expression string, v any) (got any, err error) {
		err = db.QueryRow(t.Context(), "RETURN "+expression, cgdb.Params{"v": v}).Scan(&got)
		return got, err
	}
	type named struct {
		Audit `cgdb:"audit"`
	}
	type locked struct {
		sync.Mutex
		N int
	}
	for want, v := range map[string]any{
		"{`-`: null, AccountID: 0}": payment{Tags: []string{}, Secret: Secret{"x"}},
		"{`-`: null, AccountID: 7, Tags: ['a'], amount: 2.5, created_by: 'ann', note: 'outer'}": payment{
			Audit: &Audit{"ann", "inner"}, AccountID: 7, Amount: 2.5, Tags: []string{"a"}, Note: "outer",
		},
		"{audit: {created_by: 'ann'}}": named{Audit{CreatedBy: "ann"}},
		"{N: 1}":                       &locked{N: 1},
		"['green', 2.5, null]":         []any{colour(1), &cents{250}, (*cents)(nil)},
	} {
		got, err := evaluate("$v", v)
		check(t, err)
		equal(t, cgdb.Format(got), want)
	}
	type other struct{ Token string }
	for want, v := range map[string]any{
		`unknown option "omitemtpy"`: struct {
			A int `cgdb:"a,omitemtpy"`
		}{},
		"both have the key B": struct {
			A int `cgdb:"B"`
			B int
		}{},
		"both have the key Token": struct {
			Secret
			other
		}{},
		"not exported": struct {
			a int `cgdb:"a"`
		}{},
	} {
		_, err := evaluate("$v", v)
		wantMessage(t, err, cgdb.ErrArgument, want)
	}
	year, failure := evaluate("$v.Time.year + $v.A", struct {
		time.Time
		A int
	}{time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC), 1})
	check(t, failure)
	equal(t, cgdb.Format(year), "2021")
	for _, misspelt := range []string{"$v[0].account_id", "$v[0]['accountId']", "[p IN $v | p {.accountid}]"} {
		_, err := evaluate(misspelt, []payment{{AccountID: 7}})
		wantMessage(t, err, cgdb.ErrArgument, "has the key AccountID")
	}
	_, err := db.Exec(t.Context(), "UNWIND $v AS p WITH p AS row CREATE ({id: row.account_id})", cgdb.Params{"v": []payment{{}}})
	wantMessage(t, err, cgdb.ErrArgument, "has the key AccountID")
	for _, right := range []string{"{account_id: $v.AccountID}.account_id", "{amount: 1, account_id: 7}.account_id + $v.amount"} {
		got, err := evaluate("toInteger("+right+")", payment{AccountID: 7, Amount: 0.5})
		check(t, err)
		equal(t, got, int64(7))
	}
}

func TestScanningStructs(t *testing.T) {
	db := open(t)
	equal(t, one[payment](t, db, "CREATE (n {account_id: 7, amount: 2.5, createdBy: 'ann', note: 'a', token: 'x', community: 1}) RETURN n"),
		payment{Audit: &Audit{CreatedBy: "ann"}, AccountID: 7, Amount: 2.5, Note: "a"})
	type sparse struct {
		ID   int
		Name sql.NullString
		Age  *int
		Rank int `cgdb:",omitempty"`
	}
	reused := sparse{Name: sql.NullString{Valid: true}, Age: new(1), Rank: 1}
	check(t, db.QueryRow(t.Context(), "CREATE (n {ID: 1, id: 2}) RETURN n", nil).Scan(&reused))
	equal(t, reused, sparse{ID: 1})
	equal(t, one[Secret](t, db, "RETURN {token: 'x', unwanted: 1}"), Secret{"x"})

	type forJSON struct {
		Who string `json:"name,omitempty"`
	}
	equal(t, one[forJSON](t, db, "CREATE (n {name: 'x'}) RETURN n"), forJSON{"x"})

	type twins struct{ ID, Id int }
	type hidden struct{ A int }
	type outer struct{ *hidden }
	type badTag struct {
		A int `cgdb:"a,string"`
	}
	for _, c := range []struct {
		expression string
		dest       any
		want       string
	}{
		{"{id: 1}", new(twins), "the fields ID and Id both match the key id"},
		{"{id: 1, i_d: 2}", new(sparse), "the keys i_d and id both match the field ID"},
		{"{tokn: 'x'}", new(Secret), "the key tokn matches no field"},
		{"{id: 1, name: 'a', aeg: 3}", new(sparse), "the field Age matches no key, and the key aeg matches no field"},
		{"{a: 1}", new(outer), "not exported"},
		{"{a: 1}", new(badTag), "unknown option"},
		{"{a: 1}", new(time.Time), "no exported fields"},
	} {
		wantMessage(t, db.QueryRow(t.Context(), "RETURN "+c.expression, nil).Scan(c.dest), cgdb.ErrType, c.want)
	}
}
