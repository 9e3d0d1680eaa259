//go:build chaos

package daemon

import (
	"fmt"
	"io"
	"net"
	"os"
)

// boundary tells test/chaos where an effect stands, and waits while that kills what it likes.
func (j job) boundary(side string) {
	conn, err := net.Dial("unix", os.Getenv("RIG_CHAOS_SOCKET"))
	if err != nil {
		return
	}
	defer conn.Close()
	fmt.Fprintln(conn, side, j.Do)
	_, _ = io.Copy(io.Discard, conn)
}
