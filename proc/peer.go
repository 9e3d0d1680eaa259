package proc

import (
	"errors"
	"net"
)

// Peer returns the pid at the other end of a unix socket.
func Peer(conn *net.UnixConn) (pid int, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, err
	}
	failed := raw.Control(func(fd uintptr) { pid, err = peer(int(fd)) })
	return pid, errors.Join(failed, err)
}
