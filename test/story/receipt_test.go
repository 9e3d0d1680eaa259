package story

import (
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"rig/rig"
)

// The message is longer than a pipe, so the test chooses when its printing ends.
func TestAMessagePrintedWhileTheDaemonIsAwayIsNotPrintedAgain(t *testing.T) {
	u := begin(t)
	gate, aide := u.Fifo("gate"), u.Puppet("aide")
	u.Up(lonePuppet)
	pid := u.Seat("aide").PID
	u.Write(filepath.Join(u.Root, "long"), strings.Repeat("long ", 100_000))
	u.Rig("send", "aide", "--file", filepath.Join(u.Root, "long"))
	printed := aide.Start("rig seat next | { head -c1 > ~/begun; head -n1 ~/gate; tail -c 7; }")
	u.Await("the printing to begin", func() bool { return homeFile(u, "begun") != "" })
	kill(t, u, daemonParent, daemonProper)
	fmt.Fprintln(gate)
	has(t, printed().Stdout, `"}`)

	must(t, syscall.Kill(pid, syscall.SIGKILL))
	u.Rig("up", "-d")
	u.Rig("send", "aide", "The next one")
	equal(t, "the message", rig.Title(aide.Next(rig.KindMessage).Text), "The next one")
}
