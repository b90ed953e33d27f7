package function

import (
	"time"
	"unsafe"

	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// Env is what one run of a statement lends to functions. They only read it, so goroutines may share one.
type Env struct {
	Tx      *storage.Tx
	Notices *proc.Notices
	// Memory is the statement's budget in bytes, of which one value may take half; 0 means no bound.
	Memory int64
	// Now is when the statement began.
	Now time.Time
}

// MaxValueDepth is how deeply lists and maps may nest.
const MaxValueDepth = 1000

const (
	valueBytes = int64(unsafe.Sizeof(value.Value{}))
	fieldBytes = int64(unsafe.Sizeof(value.Field{}))
)

// room returns the most bytes that one value may take.
func (env *Env) room() int64 {
	if env.Memory <= 0 {
		return 1 << 40
	}
	return env.Memory / 2
}

// reserve refuses to make a value of count items of the given size that would not fit.
func (env *Env) reserve(count uint64, itemBytes int64) error {
	if count > uint64(env.room()/itemBytes) {
		return env.tooLarge()
	}
	return nil
}

func (env *Env) tooLarge() error {
	return diag.New(diag.Limit, "", "a value would take more than %d MB, half of the memory budget", env.room()>>20).
		WithHint("work on rows rather than one large list or string, or raise the budget")
}

// Admit returns the bytes that v refers to, or an error if it is too large or nests too deeply. A part that occurs
// twice counts twice, since comparing or printing visits it twice. Call it on each new list or map that holds lists
// or maps: repeating [x, x] would otherwise build a value that takes no memory and forever to read.
func (env *Env) Admit(v value.Value) (int64, error) {
	m := measure{room: env.room()}
	m.add(v, 0)
	switch {
	case m.tooDeep:
		return 0, diag.New(diag.Limit, "", "lists and maps may nest at most %d deep", MaxValueDepth)
	case m.bytes > m.room:
		return 0, env.tooLarge()
	}
	return m.bytes, nil
}

type measure struct {
	bytes, room int64
	tooDeep     bool
}

func (m *measure) add(v value.Value, depth int) {
	if v.Kind().HasContents() { // kept this short so that a list of numbers is measured without calls
		m.addParts(v, depth)
	}
}

func (m *measure) addParts(v value.Value, depth int) {
	if m.tooDeep || m.bytes > m.room {
		return
	}
	m.tooDeep = depth >= MaxValueDepth && (v.Kind() == value.KindList || v.Kind() == value.KindMap)
	m.bytes += int64(len(v.Text())) + int64(len(v.List()))*valueBytes + int64(len(v.Fields()))*fieldBytes
	for _, item := range v.List() {
		m.add(item, depth+1)
	}
	for _, field := range v.Fields() {
		m.add(field.Value, depth+1)
	}
}
