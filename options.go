package cgdb

import (
	"cmp"
	"log/slog"
	"time"

	"github.com/cgdb/cgdb/internal/filesystem"
	"github.com/cgdb/cgdb/internal/graphio"
	"github.com/cgdb/cgdb/internal/load"
	"github.com/cgdb/cgdb/internal/memory"
)

// DefaultMemory is what one statement's rows, groups and writes may take, in bytes, unless [WithMemory] is given. It stops
// a runaway statement long before the default budget would.
const DefaultMemory = 1 << 30

type settings struct {
	readOnly    bool
	memory      int64 // 0 unless it was given
	timeout     time.Duration
	idleTimeout time.Duration
	progress    func(stage string, done, total int64)
	files       filesystem.System // those of import, export and draw
	readFile    load.Reader       // nil unless LOAD is allowed
	filesError  error             // why the folder of WithFiles cannot serve

	giveWay func() // set for a stand-in

	logger        *slog.Logger // nil for none
	slowThreshold time.Duration
}

var defaults = settings{files: filesystem.Own{}, slowThreshold: DefaultSlowThreshold}

// Option changes how a database is opened or, given to [DB.Session], how that session alone works.
type Option func(*settings)

// ReadOnly refuses writes, and lets other read-only processes open the database at the same time.
func ReadOnly() Option { return func(s *settings) { s.readOnly = true } }

// WithMemory gives a database a budget of its own, in bytes, which its statements, imports and cache share. Work that
// does not fit fails with [ErrLimit]. With 0, the default, the databases of a process share three quarters of the memory
// that it may use. Given to [DB.Session], it bounds each call of that session, within the database's budget.
func WithMemory(bytes int64) Option { return func(s *settings) { s.memory = max(bytes, 0) } }

// newBudget returns the budget of a database that is opened with the settings.
func (s *settings) newBudget() *memory.Budget {
	if s.memory == 0 {
		return memory.Default()
	}
	return memory.New(s.memory)
}

// MemoryBudget is for package server, which claims the memory of what its clients send. It is not part of the stable API.
func (db *DB) MemoryBudget() *memory.Budget { return db.budget }

// statementMemory bounds a statement's rows, groups and writes, and the methods that can need far more than their graph.
func (db *DB) statementMemory() int64 {
	return min(cmp.Or(db.memory, DefaultMemory), db.budget.Limit())
}

// WithTimeout bounds the time of each statement, import and export, from the call until its last row is read.
// Past it the error matches both [ErrLimit] and [context.DeadlineExceeded]. 0, the default, means no bound.
func WithTimeout(timeout time.Duration) Option { return func(s *settings) { s.timeout = timeout } }

// WithIdleTimeout rolls back a session's write transaction once it has been left unused for this long, so that it does
// not keep other writers waiting. Its statements then fail with an [ErrTransaction] whose detail is "IdleTimeout",
// until COMMIT or ROLLBACK ends it. 0, the default, means no bound.
func WithIdleTimeout(timeout time.Duration) Option {
	return func(s *settings) { s.idleTimeout = timeout }
}

// WithProgress has long work report how far it is. A total of 0 is unknown. Statements that run at the same time
// may call report at the same time.
func WithProgress(report func(stage string, done, total int64)) Option {
	return func(s *settings) { s.progress = report }
}

// WithFiles lets LOAD read the files in a folder, and nothing outside it, not even through a link. A relative path in
// a statement starts at the folder, which must exist. By default, and with an empty dir, LOAD is refused.
func WithFiles(dir string) Option {
	return func(s *settings) {
		s.readFile, s.filesError = nil, nil
		if dir == "" {
			return
		}
		if files, err := filesystem.Within(dir); err != nil {
			s.filesError = err
		} else {
			s.readFile = graphio.Loader(files)
		}
	}
}

// WithAllFiles lets LOAD read any file that the process can, as the shell does. It is only for a program whose user
// writes the statements.
func WithAllFiles() Option {
	return func(s *settings) { s.readFile, s.filesError = graphio.Loader(filesystem.Own{}), nil }
}

// WithFileSystem has the paths of LOAD, imports, exports and pictures lead to the files of another process.
// It is for package server, and not part of the stable API.
func WithFileSystem(files filesystem.System) Option {
	return func(s *settings) { s.files, s.readFile, s.filesError = files, graphio.Loader(files), nil }
}

// AsStandIn has another process's [Open] wait for the database rather than fail. giveWay is then called, and should have
// it closed. It is for the cgdb command, and not part of the stable API.
func AsStandIn(giveWay func()) Option { return func(s *settings) { s.giveWay = giveWay } }

// with returns the settings as the options change them.
func (s settings) with(options []Option) settings {
	for _, option := range options {
		option(&s)
	}
	if s.progress == nil {
		s.progress = func(string, int64, int64) {}
	}
	return s
}
