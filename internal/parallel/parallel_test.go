package parallel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
)

func TestRangesCoverEachItemOnce(t *testing.T) {
	visits := make([]int, 1001)
	err := Ranges(t.Context(), 4, len(visits), 64, func(_, from, to int) error {
		for i := from; i < to; i++ {
			visits[i]++
		}
		return nil
	})
	if err != nil || slices.Min(visits) != 1 || slices.Max(visits) != 1 {
		t.Errorf("visits %v, error %v", visits, err)
	}
}

func TestForStops(t *testing.T) {
	if err := For(t.Context(), 4, 100, func(_, task int) error { return fmt.Errorf("task %d", task) }); err.Error() != "task 0" {
		t.Errorf("got %v, want the lowest task's error", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if err := For(ctx, 4, 100, func(_, _ int) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancellation", err)
	}
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("recovered %v", cause)
		}
	}()
	_ = For(t.Context(), 4, 100, func(_, _ int) error { panic("broken") })
}
