// Package socket makes and finds the socket of a shared database. It is in a folder that only its owner can enter, inside
// the database's directory, and each end checks that the other belongs to the same user.
package socket

import (
	"errors"
	"net"
	"os"
	"path/filepath"

	"github.com/cgdb/cgdb/internal/wholefile"
)

const (
	folderName = "CGDB.share"
	socketName = "socket"
	// longestAddress fits every system. macOS allows the least.
	longestAddress = 103
)

// ErrOtherUser is the error for a socket whose other end belongs to another user.
var ErrOtherUser = errors.New("the process at the other end belongs to another user")

// Listen makes the socket of the database in dir, which the caller has open. Closing the listener removes it.
func Listen(dir string) (net.Listener, error) {
	if conn, err := Dial(dir); err == nil {
		_ = conn.Close()
		return nil, errors.New("it is shared already")
	}
	folder := filepath.Join(dir, folderName)
	if err := os.RemoveAll(folder); err != nil { // a holder that was killed left it
		return nil, err
	}
	if err := makePrivate(folder); err != nil {
		return nil, err
	}
	address, release, err := shortPath(dir)
	if err != nil {
		return nil, errors.Join(err, os.Remove(folder))
	}
	defer release()
	inner, err := net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: address})
	if err != nil {
		return nil, errors.Join(err, os.Remove(folder))
	}
	inner.SetUnlinkOnClose(false) // the address may go through a link that is gone by then
	return &listener{inner, folder}, nil
}

type listener struct {
	*net.UnixListener
	folder string
}

// Accept turns away other users, who get this far only if they are root or can tamper with the directory.
func (l *listener) Accept() (net.Conn, error) {
	for {
		conn, err := l.AcceptUnix()
		if err != nil {
			return nil, err
		}
		if checkPeer(conn, l.folder) == nil {
			return conn, nil
		}
		_ = conn.Close()
	}
}

func (l *listener) Close() error { return errors.Join(os.RemoveAll(l.folder), l.UnixListener.Close()) }

// Dial connects to the socket of the database in dir. It sends nothing to a process of another user.
func Dial(dir string) (*net.UnixConn, error) {
	address, release, err := shortPath(dir)
	if err != nil {
		return nil, err
	}
	defer release()
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Net: "unix", Name: address})
	if err != nil {
		return nil, err
	}
	if err := checkPeer(conn, filepath.Dir(address)); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

// Path returns that of the socket of the database in dir.
func Path(dir string) string { return filepath.Join(dir, folderName, socketName) }

// shortPath returns an absolute path to the socket of the database in dir that is short enough to be an address. It may
// go through a link in a temporary folder, which lasts until release is called.
func shortPath(dir string) (address string, release func(), err error) {
	if dir, err = wholefile.Locate(dir); err != nil {
		return "", nil, err
	}
	folder := filepath.Join(dir, folderName)
	if _, err := os.Lstat(folder); err != nil {
		return "", nil, err
	}
	if address = Path(dir); len(address) <= longestAddress {
		return address, func() {}, nil
	}
	temporary, err := os.MkdirTemp(shortTempDir(), "cgdb-")
	if err != nil {
		return "", nil, err
	}
	release = func() { _ = os.RemoveAll(temporary) }
	link := filepath.Join(temporary, "db")
	if err := os.Symlink(folder, link); err != nil {
		release()
		return "", nil, err
	}
	return filepath.Join(link, socketName), release, nil
}

func shortTempDir() string {
	if dir := os.TempDir(); filepath.IsAbs(dir) && len(dir+"/cgdb-4294967295/db/"+socketName) <= longestAddress {
		return dir
	}
	return "/tmp"
}
