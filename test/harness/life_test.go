package harness_test

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"rig/proc"
	"rig/rig"
	"rig/test/model"
	"rig/test/sandbox"
)

// trust answers Claude Code's trust dialog with Yes. An Enter in the dialog's first moments
// is refused and soon puts the choice back on No, where one more would exit.
func (s *stage) trust(pane string) {
	s.t.Helper()
	shows := func(text string) bool { return strings.Contains(s.Screen(pane), text) }
	s.Await("the repository to be trusted", func() (trusted bool) {
		s.press(pane, "NPage", "Yes to be chosen", func() bool { return shows("❯ Yes") })
		s.Tmux("send-keys", "-t", pane, "Enter")
		s.Await("the dialog to take or refuse Enter", func() bool {
			trusted = shows("shift+tab to cycle")
			return trusted || shows("❯ No")
		})
		return trusted
	})
}

func TestUntrustedFolderWaitsForTheUser(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.install(claude, sandbox.Untrusted)
	s.InitRepo(map[string]string{"rig.yaml": "seats:\n  solo: {harness: claude, role: none}\n"})
	contains(t, "rig up", s.Rig("up", "-d"), "solo: needs you", "trust this repository", "rig attach solo")
	contains(t, "the inbox", s.AwaitItem(rig.NeedInput).Text, "trust this repository")
	if told := s.tell("solo", "sent-before-trust"); told.State.Taken() {
		t.Errorf("behind the dialog: %s", told)
	}
	pane := s.Pane("solo")
	contains(t, "the screen", s.Screen(pane), "❯ No")
	s.trust(pane)
	s.heard("sent-before-trust", 0)
	s.Await("an empty inbox", func() bool { return len(s.Inbox()) == 0 })
}

func TestLoggedOutThenTheDefaultTeam(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.InitRepo(map[string]string{"Makefile": "test:\n\ttrue\n"})
	s.install(claude, sandbox.LoggedOut)
	s.install(codex, sandbox.LoggedOut, sandbox.Untrusted)
	result := s.Try("up", "-d")
	if result.Exit != 1 {
		t.Errorf("rig up exited %d", result.Exit)
	}
	contains(t, "rig up", result.Stdout, "No rig.yaml", "owner (codex), checker (claude)", "make test",
		"Codex is not logged in. Run `codex login`, then `rig up`.", "Claude Code is not logged in. Run `claude auth login`, then `rig up`.")

	s.install(claude)
	s.install(codex, sandbox.Untrusted)
	configured := s.Read(filepath.Join(s.Home, ".codex", "config.toml"))
	contains(t, "rig up", s.Rig("up", "-d"), "owner: ready", "checker: ready")
	s.ask("owner", "hello-owner")
	s.ask("checker", "hello-checker")
	s.AwaitScreen(s.Pane("owner"), "hello-owner")
	lacks(t, "Codex's configuration", strings.TrimPrefix(s.Read(filepath.Join(s.Home, ".codex", "config.toml")), configured), "trust")
	if items := s.Inbox(); len(items) > 0 {
		t.Errorf("the inbox holds %+v", items)
	}
}

func TestSeatsOutliveTheDaemonAndItsTroubles(t *testing.T) {
	onBoth(t, func(t *testing.T, h harness) {
		s := newStage(t)
		s.install(h, sandbox.Subscription)
		s.Up(s.soloRig(h, "", ""))
		before := s.Seat("owner")

		// The daemon is killed in mid-turn.
		thinking := make(chan struct{})
		s.on("Implement T1", model.WriteFile(before.Dir+"/b.txt", "b\n").After(thinking), submit("Add b"))
		s.Rig("send", "Add b")
		s.heard("Implement T1", 0)
		before = s.AwaitSeat("owner", rig.SeatWorking)
		s.killDaemon()
		if after := s.AwaitSeat("owner", rig.SeatWorking); after.PID != before.PID {
			t.Errorf("the seat was %+v and is %+v", before, after)
		}
		close(thinking)
		s.AwaitTask("T1", rig.Ready)
		s.rest("owner")

		// And again, in a turn that is then interrupted: by rig, which has to find it, or by a key, which it has to notice.
		s.on("Implement T2", model.Say("").After(make(chan struct{})))
		s.Rig("send", "Add c")
		s.heard("Implement T2", 0)
		s.AwaitSeat("owner", rig.SeatWorking)
		s.killDaemon()
		s.AwaitSeat("owner", rig.SeatWorking)
		if h.name == claude.name {
			s.Tmux("send-keys", "-t", s.Pane("owner"), "Escape")
			s.AwaitItem(rig.NeedResume)
		}
		s.Rig("cancel", "T2")
		s.Await("the cancelled task's server to end", func() bool {
			return !slices.ContainsFunc(s.Processes(), func(p sandbox.Process) bool { return slices.Equal(p.Argv, []string{"sleep", "987655"}) })
		})
		s.rest("owner")

		s.down()
		s.Rig("up", "-d")
		if briefs := strings.Count(said(s.ask("owner", "after-the-restart")), "Implement T2"); briefs != 1 {
			t.Errorf("the resumed conversation holds its brief %d times", briefs)
		}

		// A lapsed login.
		s.on("a-lapsed-login", model.Fail(http.StatusUnauthorized))
		s.tell("owner", "a-lapsed-login")
		contains(t, "the inbox", s.AwaitItem(rig.NeedLogin).Text, "not logged in")
		s.Rig("up", "-d")

		// A usage limit that soon lifts.
		var spent atomic.Bool
		s.act("Implement T3", func(r model.Request) model.Step {
			if !spent.Swap(true) {
				return model.UsageLimit(time.Now().Add(6 * time.Second))
			}
			return model.Sequence(r, model.WriteFile(before.Dir+"/d.txt", "d\n"), submit("Add d"))
		})
		s.Rig("send", "Add d")
		s.AwaitTask("T3", rig.Ready)
		contains(t, "the log", s.Rig("log"), "at its usage limit")

		// One that lasts.
		reset := time.Now().Add(3 * time.Hour).Truncate(time.Minute)
		s.on("Implement T4", model.UsageLimit(reset))
		s.Rig("send", "Add e")
		seat := s.AwaitSeat("owner", rig.SeatLimited)
		contains(t, "the inbox", s.AwaitItem(rig.NeedLimit).Text, reset.Format("Mon 15:04"))
		if told := s.tell("owner", "sent-at-the-limit"); told.State.Taken() || seat.Task.String() != "T4" {
			t.Errorf("at the limit: %s, %+v", told, seat)
		}
	})
}

// running lists the stage's processes whose command line holds words.
func (s *stage) running(words string) []sandbox.Process {
	return slices.DeleteFunc(s.Processes(), func(p sandbox.Process) bool { return !strings.Contains(strings.Join(p.Argv, " "), words) })
}

// kill returns once those processes are gone.
func (s *stage) kill(words string) {
	s.t.Helper()
	found := s.running(words)
	if len(found) == 0 {
		s.t.Fatalf("nothing runs %q", words)
	}
	for _, p := range found {
		if id, alive := proc.Identify(p.PID); alive {
			_ = syscall.Kill(id.PID, syscall.SIGKILL)
			_ = id.Wait(s.t.Context())
		}
	}
}

// killDaemon returns once its parent has started another.
func (s *stage) killDaemon() {
	s.t.Helper()
	s.kill("daemon --serve")
	s.Await("a new daemon", func() bool { return len(s.running("daemon --serve")) > 0 })
}

func TestAServerLeftRunningHoldsNothingUp(t *testing.T) {
	onBoth(t, func(t *testing.T, h harness) {
		s := newStage(t)
		s.install(h)
		s.Up(s.soloRig(h, "allow: [sleep]", "checks: ['! grep -q wrong a.txt']"))
		file := s.Seat("owner").Dir + "/a.txt"
		serving := func() bool {
			return slices.ContainsFunc(s.Processes(), func(p sandbox.Process) bool { return slices.Equal(p.Argv, []string{"sleep", "987654"}) })
		}

		s.on("Implement T1", model.Background("sleep 987654"), model.WriteFile(file, "wrong\n"), submit("Change a"))
		s.on("Fix T1", model.WriteFile(file, "right\n"), submit("Change a"))
		s.Rig("send", "Change a")
		s.AwaitTask("T1", rig.Ready)

		s.on("Implement T2", model.Background("sleep 987655"))
		s.Rig("send", "Change it again")
		s.heard("Implement T2", 1)
		if serving() {
			t.Error("the last task's server runs on in the next task's worktree")
		}
		// Claude Code goes on by itself when the command ends, so until it has submitted it is left to wait.
		if h.name == claude.name {
			s.Await("the seat to work in the background", func() bool { return s.Seat("owner").Detail == "in the background" })
		}
		s.Rig("cancel", "T2")
		s.rest("owner")
	})
}
