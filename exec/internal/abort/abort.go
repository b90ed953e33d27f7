// Package abort ends a run early, on an error or on cancellation. The error travels as a panic from [Throw] to [Catch],
// which keeps error checks out of the operators' loops.
package abort

// thrown carries an error to [Catch].
type thrown struct{ err error }

// Throw ends the work of the nearest [Catch] with an error.
func Throw(err error) { panic(thrown{err}) }

// Catch returns the error that work throws.
func Catch(work func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case thrown:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	work()
	return nil
}
