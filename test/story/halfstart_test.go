package story

import (
	"fmt"
	"strings"
	"testing"

	"rig/rig"
)

func TestAPaneThatAKilledDaemonNeverRecordedIsNotLeftBehind(t *testing.T) {
	for name, victims := range map[string][]string{"alone": {daemonProper}, "with its parent": {daemonParent, daemonProper}} {
		t.Run(name, func(t *testing.T) {
			u := begin(t)
			gate := u.Fifo("gate")
			wrapTmux(t, u, `"$tmux" "$@" || exit
case $* in *new-session*) [ -e ~/opened ] || { echo yes > ~/opened; read -r go < ~/gate; } ;; esac`)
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
