package story

import (
	"context"
	"net"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"rig/proc"
	"rig/rig"
	"rig/rig/api"
	"rig/test/user"
)

// killDaemons kills the daemon and its parent, so that nothing brings it back.
func killDaemons(t *testing.T, u *user.User) {
	t.Helper()
	u.Await("the daemons to die", func() bool {
		daemons := running(u, " daemon ")
		for _, signal := range []syscall.Signal{syscall.SIGSTOP, syscall.SIGKILL} {
			for _, p := range daemons {
				_ = syscall.Kill(p.PID, signal)
			}
		}
		return len(daemons) == 0
	})
}

// standing is all that tmux knows of how a session is set up.
func standing(u *user.User, pane string) string {
	return u.Tmux("list-panes", "-s", "-t", pane, "-F", "#{pane_id} #{pane_pid} #{pane_dead} #{pane_width}x#{pane_height} #{pane_pipe}",
		";", "show-options", "-t", pane, ";", "show-options", "-w", "-t", pane, ";", "show-options", "-p", "-t", pane, ";", "list-buffers")
}

func TestAnAdoptedSessionStaysTheUsers(t *testing.T) {
	u := begin(t)
	const name = "my 'notes'; x"
	pane := u.Tmux("new-session", "-d", "-P", "-F", "#{pane_id}", "-s", name, "-x", "77", "-y", "21", "cat", "-")
	u.Tmux("pipe-pane", "-t", pane, "exec cat >> ~/pane.log")
	before := standing(u, pane)
	untouched := func(after string) {
		t.Helper()
		equal(t, "the session after "+after, standing(u, pane), before)
	}
	u.Up(u.Pair(user.Writer, user.Approver, "name: shop"))
	found := u.Rig("discover")
	has(t, found, name, "cat")
	lacks(t, found, "owner")
	u.Refused(2, "no session", "adopt", u.Seat("owner").Session)
	u.Rig("adopt", "--bind", "notes="+name)
	has(t, u.Rig("discover"), "notes@shop")
	u.Refused(2, "already", "adopt", pane)
	u.Tmux("rename-session", "-t", pane, "renamed")

	u.Tmux("send-keys", "-t", pane, "a draft")
	u.AwaitScreen(pane, "a draft")
	has(t, u.Rig("send", "notes", "first"), "unsent text")
	u.Tmux("send-keys", "-t", pane, "C-u")
	u.Await("the message, in the user's own log", func() bool { return strings.Count(homeFile(u, "pane.log"), "first") == 2 })

	// All that rig does to a session of its own: preview it, step in, label it, restart it.
	socket := api.Home(filepath.Dir(filepath.Dir(u.Seat("owner").Dir))).Socket()
	client := api.Client{Dial: func(ctx context.Context, _ api.Class, _ int) (net.Conn, error) { return api.Connect(ctx, socket) }}
	watching, seen := context.WithCancel(t.Context())
	defer seen()
	_ = api.Output.Stream(watching, client, api.OutputParams{Seat: "notes", Width: 40, Height: 10}, func(s api.Screen) error {
		if text := strings.Join(s.Rows, "\n"); strings.Contains(text, "watched") {
			seen()
		} else {
			u.Tmux("send-keys", "-t", pane, "watched", "Enter")
		}
		return nil
	})
	_, err := api.Locate.Call(t.Context(), client, "notes")
	must(t, err)
	ready(u, "One")
	u.Await("the label", func() bool {
		return strings.Contains(u.Tmux("show-options", "-t", u.Pane("owner"), "status-left"), "1 ready")
	})
	u.Refused(1, "never restarts", "restart", "notes")
	u.Rig("up", "-d", "--fresh", "owner")
	untouched("use")

	killDaemons(t, u)
	u.Rig("send", "notes", "after a crash")
	u.AwaitScreen(pane, "after a crash")
	u.Rig("release", "notes")
	u.Refused(2, "no seat", "send", "notes", "x")
	u.Refused(2, "rig's own seat", "release", "owner")
	untouched("a crash and a release")

	u.Write("rig.yaml", "seats:\n  a: "+catSeat+"\n  dev-b: "+catSeat+"\n")
	u.Rig("adopt", "rig.yaml", "--bind", "dev.b=renamed")
	equal(t, "the session in the file's seat", u.Seat("dev-b").Session, "renamed")
	u.Write("rig.yaml", "seats:\n  a: "+catSeat+"\n")
	u.Rig("up", "-d")
	lacks(t, u.Rig("ps"), "dev-b")
	u.Rig("adopt", "renamed")
	has(t, u.Rig("down"), "renamed is released")
	untouched("down")
	equal(t, "sessions", u.Tmux("list-sessions", "-F", "#{session_name}"), "renamed")
	lacks(t, u.Rig("up", "-d"), "renamed")
}

func TestWordsForAnAdoptedProgramNeverReachTheShellBehindIt(t *testing.T) {
	u := begin(t)
	u.InitRepo(map[string]string{"rig.yaml": "name: shop\nseats:\n  a: " + catSeat + "\n"})
	pane := u.Tmux("new-session", "-d", "-P", "-F", "#{pane_id}", "-s", "mine", "sh", "-i")
	runs := func(program string) {
		u.Await(program, func() bool { return u.Tmux("display-message", "-p", "-t", pane, "#{pane_current_command}") == program })
	}
	u.Tmux("send-keys", "-t", pane, "cat", "Enter")
	runs("cat")
	u.Rig("adopt", "mine")
	u.Tmux("send-keys", "-t", pane, "C-d")
	runs("sh")
	has(t, u.Rig("send", "mine", "touch ran"), "it runs sh now")
	u.Tmux("send-keys", "-t", pane, "rig whoami", "Enter")
	lacks(t, u.AwaitScreen(pane, "mine@shop"), "touch ran")

	shell, _ := proc.Identify(u.Seat("mine").PID)
	u.Tmux("kill-session", "-t", pane)
	must(t, shell.Wait(t.Context()))
	has(t, u.AwaitItem(rig.NeedRestart).Text, "has ended", "rig release mine")
	lacks(t, u.Tmux("list-sessions"), "mine")
	lacks(t, u.Rig("up", "-d"), "mine")
}
