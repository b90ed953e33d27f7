package wire

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cgdb/cgdb"
)

// Request is the header of a [Start] frame. Op decides which of the other fields count.
type Request struct {
	Op string `json:"op"`

	// For hello. A limit of 0 is the holder's.
	Version  int     `json:"version"`
	ReadOnly bool    `json:"readOnly"`
	Memory   int64   `json:"memory"`
	Timeout  float64 `json:"timeout"` // in seconds
	Progress bool    `json:"progress"`
	Passive  bool    `json:"passive"` // the connection does not keep the holder running

	// For run and access. The frame's body may hold more parameters, as a PackStream map.
	Text   string         `json:"text"`
	Params map[string]any `json:"params"`
	Tables []string       `json:"tables"` // parameters that are input streams of Arrow
	Format string         `json:"format"`

	// For import, export, draw and backup.
	Paths    []string       `json:"paths"`
	Options  jsontext.Value `json:"options"`
	Keywords bool           `json:"keywords"` // messages are to name options as Python does, and not as flags

	// For events: a cursor or, to make one, the other two.
	Cursor   *cgdb.Cursor `json:"cursor"`
	Property string       `json:"property"`
	Since    int64        `json:"since"`
}

// Outcome is the header of a [Done] or [Failed] frame.
type Outcome struct {
	InTransaction bool           `json:"inTransaction"`
	Result        cgdb.Result    `json:"result"`
	Value         jsontext.Value `json:"value"`
	Text          string         `json:"text"` // the value as the shell prints it
	Error         *Error         `json:"error"`
}

// Greeting is the value of hello.
type Greeting struct {
	Version    int `json:"version"`
	MaxMessage int `json:"maxMessage"`
}

// Events is the value of events.
type Events struct {
	Events []cgdb.Event `json:"events"`
	Cursor cgdb.Cursor  `json:"cursor"`
}

// Heading is the header of a [Columns] frame.
type Heading struct {
	Columns []string `json:"columns"`
}

// Stage is the header of a [Progress] frame.
type Stage struct {
	Stage string `json:"stage"`
	Done  int64  `json:"done"`
	Total int64  `json:"total"`
}

// Stream is the header of an [Input] frame.
type Stream struct {
	Name string `json:"name"`
}
