package apitest

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/cgdb/cgdb"
)

func TestAProcedureFailsOnlyItsStatement(t *testing.T) {
	db, own := open(t), errors.New("own")
	for name, body := range map[string]func(context.Context, *cgdb.Call) error{
		"panics":   func(context.Context, *cgdb.Call) error { panic("boom") },
		"fails":    func(context.Context, *cgdb.Call) error { return own },
		"mistypes": func(_ context.Context, call *cgdb.Call) error { return call.Yield("text") },
		"commits":  func(_ context.Context, call *cgdb.Call) error { return call.Tx.Commit() },
		"sneaks": func(ctx context.Context, call *cgdb.Call) error {
			_, err := call.Tx.Exec(ctx, "CREATE ()", nil)
			return err
		},
	} {
		check(t, db.RegisterProcedure(cgdb.Procedure{Name: name, Columns: []cgdb.Column{{Name: "x", Type: cgdb.TypeInt}}, Run: body}))
	}
	check(t, db.Update(t.Context(), func(tx *cgdb.Tx) error {
		run(t, tx, "CREATE ()")
		for name, want := range map[string]error{
			"panics": cgdb.ErrInternal, "fails": own, "mistypes": cgdb.ErrProcedure, "commits": cgdb.ErrTransaction, "sneaks": cgdb.ErrReadOnly,
		} {
			fail(t, tx, "CREATE (n) WITH n CALL "+name+"() YIELD x RETURN x", want)
			wantError(t, db.QueryRow(t.Context(), "CALL "+name, nil).Scan(new(int)), want)
		}
		return nil
	}))
	equal(t, one[int](t, db, countNodes), 1)
}

func TestAProcedureWritesInItsCallersTransaction(t *testing.T) {
	db := open(t)
	fail(t, db, "CALL my.grow", cgdb.ErrProcedure)
	grow := cgdb.Procedure{
		Name: "my.grow", Writes: true,
		Params:  []cgdb.Param{{Name: "count", Type: cgdb.TypeInt, Optional: true, Default: 2}},
		Columns: []cgdb.Column{{Name: "node"}},
		Run: func(ctx context.Context, call *cgdb.Call) error {
			for i := range call.Args[0].(int64) {
				var node cgdb.Node
				if err := call.Tx.QueryRow(ctx, "CREATE (n {i: $i}) RETURN n", cgdb.Params{"i": i}).Scan(&node); err != nil {
					return err
				}
				if err := call.Yield(node); err != nil {
					return err
				}
			}
			return nil
		},
	}
	check(t, db.RegisterProcedure(grow))
	wantError(t, db.RegisterProcedure(grow), cgdb.ErrProcedure)
	equal(t, one[[]int](t, db, "CALL my.grow() YIELD node RETURN collect(node.i)"), []int{0, 1})
	fail(t, db, "CALL my.grow(5) YIELD node RETURN 1 / node.i", cgdb.ErrArithmetic)
	equal(t, one[int](t, db, countNodes), 2)
	equal(t, slices.ContainsFunc(db.Procedures(), func(p cgdb.Procedure) bool { return p.Signature() == "my.grow(count = 2)" }), true)
}
