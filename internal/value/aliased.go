package value

// Aliased reports whether a is a copy of b that refers to the very same memory. It implies [Identical], and takes
// constant time.
func Aliased(a, b Value) bool { return a.bits == b.bits && a.ptr == b.ptr && a.tag == b.tag }
