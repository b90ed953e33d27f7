package graphproc

import (
	"context"
	"errors"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/internal/diag"
)

// Classify gives an algorithm's plain error a class. Such an error is about the options or the graph.
func Classify(err error) error {
	var (
		classed  *diag.Error
		tooLarge *algorithms.TooLargeError
	)
	switch {
	case err == nil, errors.As(err, &classed), errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case errors.As(err, &tooLarge):
		return diag.New(diag.Limit, "", "%w", err)
	}
	return diag.New(diag.Argument, "", "%w", err)
}
