//go:build unix

package socket

import (
	"cmp"
	"net"
	"os"
)

func makePrivate(folder string) error { return os.Mkdir(folder, 0o700) }

// checkPeer asks the kernel who is at the other end, which no change to the files can falsify.
func checkPeer(conn *net.UnixConn, _ string) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var user int
	failure := raw.Control(func(fd uintptr) { user, err = peerUser(int(fd)) })
	if err = cmp.Or(failure, err); err == nil && user != os.Geteuid() {
		return ErrOtherUser
	}
	return err
}
