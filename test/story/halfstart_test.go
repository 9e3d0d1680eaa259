package story

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rig/proc"
	"rig/rig"
)

func TestAPaneThatAKilledDaemonNeverRecordedIsNotLeftBehind(t *testing.T) {
	for name, victims := range map[string][]string{"alone": {daemonProper}, "with its parent": {daemonParent, daemonProper}} {
		t.Run(name, func(t *testing.T) {
			u := begin(t)
			gate, slow := u.Fifo("gate"), filepath.Join(u.Root, "slow-tmux")
			tmux, err := os.Readlink(filepath.Join(u.Bin, "tmux"))
			must(t, err)
			u.Write(slow, "#!/bin/sh\n"+proc.Quote(tmux)+` "$@" || exit
case $* in *new-session*) [ -e ~/opened ] || { echo yes > ~/opened; read -r go < ~/gate; } ;; esac`)
			u.Link("tmux", slow)
			u.InitRepo(map[string]string{"rig.yaml": "seats:\n  aide: {harness: terminal, role: none, command: exec cat}\n"})
			up := u.Command("rig", "up", "-d")
			must(t, up.Start())
			u.Await("the session", func() bool { return homeFile(u, "opened") != "" })
			must(t, up.Process.Kill())
			_ = up.Wait()
			kill(t, u, victims...)
			fmt.Fprintln(gate)
			if len(victims) == 1 {
				u.AwaitSeat("aide", rig.SeatIdle)
				equal(t, "panes", len(strings.Fields(u.Tmux("list-panes", "-a", "-F", "#D"))), 1)
			}
			u.Rig("down")
			equal(t, "sessions", u.Run("tmux", "list-sessions").Stdout, "")
		})
	}
}
