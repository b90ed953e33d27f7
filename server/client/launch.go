package client

import (
	"errors"
	"io"

	"github.com/cgdb/cgdb/internal/filesystem"
	"github.com/cgdb/cgdb/internal/wholefile"
	"github.com/cgdb/cgdb/server/internal/lend"
	"github.com/cgdb/cgdb/server/internal/socket"
	"github.com/cgdb/cgdb/server/internal/wire"
)

// announcement is the line that tells a client in another language where to connect.
type announcement struct {
	Dir    string      `json:"dir"`
	Socket string      `json:"socket"`
	Error  *wire.Error `json:"error"`
}

func (a announcement) writeTo(w io.Writer) error {
	line, err := wire.Marshal(a)
	if err == nil {
		_, err = w.Write(append(line, '\n'))
	}
	return err
}

// Announce writes the path of the socket of the shared database in dir.
func Announce(w io.Writer, dir string) error {
	dir, err := wholefile.Locate(dir)
	if err != nil {
		return err
	}
	return announcement{Dir: dir, Socket: socket.Path(dir)}.writeTo(w)
}

// AnnounceFailure writes why there is no address.
func AnnounceFailure(w io.Writer, reason error) {
	_ = announcement{Error: wire.NewError(reason)}.writeTo(w)
}

// LendFiles answers the File frames of one request, which a client in another language passes on, until they end.
// If within is not empty, only the files in that folder are lent, for reading.
func LendFiles(questions io.Reader, answers io.Writer, within string) error {
	var files filesystem.System = filesystem.Own{}
	var refusal error
	if within != "" {
		files, refusal = filesystem.Within(within)
	}
	lender := lend.NewLender(files)
	defer lender.Close()
	in := wire.NewReader(questions, 0)
	var room []byte
	for {
		f, err := in.Read()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case refusal != nil:
			f = wire.Refusal(refusal)
		default:
			f = lender.Answer(f)
		}
		room = f.Append(room[:0])
		if _, err := answers.Write(room); err != nil {
			return err
		}
	}
}
