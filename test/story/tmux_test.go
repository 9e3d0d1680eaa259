package story

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"

	"rig/rig"
	"rig/test/user"
)

const detachKey = "\x02d"

// onTerminal runs a program on a terminal, and returns its keyboard and a wait for its end.
func onTerminal(t *testing.T, u *user.User, argv ...string) (keyboard io.Writer, wait func() error) {
	t.Helper()
	cmd := u.Command(argv...)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 30, Cols: 100})
	must(t, err)
	t.Cleanup(func() { _ = terminal.Close() })
	go func() { _, _ = io.Copy(io.Discard, terminal) }()
	return terminal, cmd.Wait
}

func press(t *testing.T, keyboard io.Writer, keys string) {
	t.Helper()
	_, err := io.WriteString(keyboard, keys)
	must(t, err)
}

// awaitViewers waits until the sessions that people are attached to are exactly these.
func awaitViewers(u *user.User, sessions ...string) {
	slices.Sort(sessions)
	u.Await("clients on "+strings.Join(sessions, ", "), func() bool {
		attached := strings.Fields(u.Tmux("list-clients", "-F", "#{?client_control_mode,,#{session_name}}"))
		slices.Sort(attached)
		return slices.Equal(attached, sessions)
	})
}

func TestAttachFromOutsideTmuxLeavesWithTheDetachKey(t *testing.T) {
	u := begin(t)
	u.Up(terminalSeat(bash))
	seat := u.Seat("aide")
	u.Refused(1, "needs a terminal", "attach", "aide")
	keyboard, wait := onTerminal(t, u, "rig", "attach", "aide")
	awaitViewers(u, seat.Session)
	press(t, keyboard, detachKey)
	must(t, wait())
	equal(t, "pid", u.Seat("aide").PID, seat.PID)
}

func TestAttachFromTheSameServerReturnsToWhereTheUserWas(t *testing.T) {
	u := begin(t)
	u.Up(terminalSeat(bash))
	keyboard, _ := onTerminal(t, u, "tmux", "new-session", "-s", "mine", bash)
	u.AwaitScreen("=mine:", "$")
	for range 2 {
		u.Tmux("send-keys", "-t", "=mine:", "rig attach aide", "Enter")
		awaitViewers(u, u.Seat("aide").Session)
		press(t, keyboard, detachKey)
		awaitViewers(u, "mine")
	}
}

func TestAttachFromAnotherServerNestsAndMovesNobodyElse(t *testing.T) {
	u := begin(t)
	u.Up(terminalSeat(bash))
	onTerminal(t, u, "tmux", "new-session", "-s", "bystander", bash)
	awaitViewers(u, "bystander")
	u.Tmux("-L", "other", "new-session", "-d", "-s", "mine", "rig attach aide; echo $? > ~/back; cat")
	awaitViewers(u, "bystander", u.Seat("aide").Session)
	u.Tmux("-L", "other", "send-keys", "-t", "=mine:", "C-b", "d")
	awaitViewers(u, "bystander")
	u.Await("the user's shell to go on", func() bool { return homeFile(u, "back") == "0\n" })
}

func TestTheUsersTmuxConfigurationNeitherMattersNorChanges(t *testing.T) {
	u := begin(t)
	u.Write(filepath.Join(u.Home, ".tmux.conf"), "set -g base-index 1\nset -gw pane-base-index 1\nset -g destroy-unattached on\nset -g default-command 'exit 1'\n"+
		"set-hook -g after-new-window 'command-prompt -p name: \"rename-window %%\"'\n")
	u.Up(terminalSeat("exec cat"))
	equal(t, "a crash in the log", strings.Contains(u.Rig("log"), "crashed"), false)
	u.Rig("send", "aide", "hello")
	u.AwaitScreen(u.Pane("aide"), "hello\nhello")
	equal(t, "index", u.Tmux("display-message", "-p", "-t", u.Pane("aide"), "#I.#P"), "1.1")
	equal(t, "global option", u.Tmux("show-options", "-gv", "destroy-unattached"), "on")
	equal(t, "global option", u.Tmux("show-options", "-gv", "mouse"), "off")
}

func TestFoldersWithDotsColonsAndFormatsGetSafeUniqueSessions(t *testing.T) {
	u := begin(t)
	sessions := map[string]bool{}
	for _, folder := range []string{"a.b", "a:b", "a_b", "#(touch ran)#[x]#{pid};"} {
		u.Repo = filepath.Join(u.Root, folder)
		u.Up(terminalSeat("pwd; exec cat"))
		seat := u.Seat("aide")
		sessions[seat.Session] = true
		u.AwaitScreen(u.Pane("aide"), seat.Dir)
	}
	equal(t, "sessions", len(sessions), 4)
	equal(t, "sessions in tmux", len(strings.Fields(u.Tmux("list-sessions", "-F", "#S"))), 4)
	equal(t, "files made by the name", u.Run("find", u.Root, "-name", "ran").Stdout, "")
}

func TestASeatNameWithADotOrColonIsRefusedBeforeAnythingIsCreated(t *testing.T) {
	u := begin(t)
	u.InitRepo(nil)
	for _, name := range []string{"a.b", "a:b"} {
		u.Write("rig.yaml", "seats:\n  '"+name+"': {harness: terminal, role: none}\n")
		u.Refused(2, "rig.yaml:2", "up", "-d")
	}
	equal(t, "state folder made", exists(stateRoot(u)), false)
}

func TestAKilledTmuxServerShowsSeatsAsExitedAndUpRestoresThem(t *testing.T) {
	u := begin(t)
	owner, _ := puppets(u, "")
	assign(u, owner)
	owner.Do("echo half > b.txt")
	u.Tmux("kill-server")
	u.AwaitSeat("owner", rig.SeatExited)
	u.AwaitSeat("checker", rig.SeatExited)
	has(t, u.AwaitItem(rig.NeedRestart).Text, "rig up")
	u.Refused(1, "rig up", "capture", "owner")
	// The new server hands out the same pane ids, to the user first.
	u.Tmux("new-session", "-d", "-s", "mine", "cat")
	mine := u.Tmux("display-message", "-p", "-t", "=mine:", "#{pane_pid}")
	u.Rig("up", "-d")
	equal(t, "task", owner.Next(rig.KindImplement).Task, 1)
	equal(t, "edit", owner.Do("cat b.txt"), "half")
	equal(t, "the user's pane", u.Tmux("display-message", "-p", "-t", "=mine:", "#{pane_pid}"), mine)
	equal(t, "inbox", len(u.Inbox()), 0)
}

func TestAWindowThatTheUserAddsToASeatGetsNoMessages(t *testing.T) {
	u := begin(t)
	u.Up(terminalSeat("exec cat > ~/got"))
	u.Tmux("new-window", "-t", u.Pane("aide"), "cat > ~/wrong")
	u.Rig("send", "aide", "hello")
	u.Await("the message", func() bool { return homeFile(u, "got") == "hello\n" })
	wrong, _ := os.ReadFile(filepath.Join(u.Home, "wrong"))
	equal(t, "the other window's input", string(wrong), "")
}
