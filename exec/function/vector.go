package function

import (
	"math"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// vectorFunctions compare two lists of numbers. Each gives a similarity from 0 to 1.
func vectorFunctions() []*Function {
	return []*Function{ofVectors("vector.similarity.cosine", cosineSimilarity), ofVectors("vector.similarity.euclidean", euclideanSimilarity)}
}

func ofVectors(name string, apply func(a, b []value.Value) value.Value) *Function {
	return scalar(name, float, func(_ *Env, args []value.Value) (value.Value, error) {
		a, b := args[0].List(), args[1].List()
		if len(a) != len(b) {
			return value.Null, diag.BadOption("%s() expects lists of one length, but got %d and %d items", name, len(a), len(b))
		}
		for i := range a {
			if !a[i].IsNumber() || !b[i].IsNumber() {
				return value.Null, diag.BadOption("%s() expects lists of numbers, but got %s and %s at position %d", name, a[i].Kind(), b[i].Kind(), i)
			}
		}
		return apply(a, b), nil
	}, list, list)
}

// cosineSimilarity is (1 + the cosine) / 2, or null if a vector is zero and so has no direction.
func cosineSimilarity(a, b []value.Value) value.Value {
	var product, aSquared, bSquared float64
	for i := range a {
		x, y := a[i].Float(), b[i].Float()
		product += x * y
		aSquared += x * x
		bSquared += y * y
	}
	if aSquared == 0 || bSquared == 0 {
		return value.Null
	}
	cosine := product / (math.Sqrt(aSquared) * math.Sqrt(bSquared))
	return value.Float((1 + max(-1, min(cosine, 1))) / 2)
}

// euclideanSimilarity is 1 / (1 + the squared distance).
func euclideanSimilarity(a, b []value.Value) value.Value {
	var squared float64
	for i := range a {
		gap := a[i].Float() - b[i].Float()
		squared += gap * gap
	}
	return value.Float(1 / (1 + squared))
}
