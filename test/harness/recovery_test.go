package harness_test

import (
	"strings"
	"syscall"
	"testing"

	"rig/rig"
	"rig/test/model"
)

func TestATurnOutlivesItsHarnessTmuxAndItsContext(t *testing.T) {
	onBoth(t, func(t *testing.T, h harness) {
		s := newStage(t)
		s.install(h)
		s.Up(s.soloRig(h, "", ""))
		dir := s.Seat("owner").Dir
		// briefed waits for a turn on T1 in a conversation that holds its brief so many times.
		briefed := func(times int, text string) model.Request {
			t.Helper()
			r := s.model.Await(t, func(r model.Request) bool {
				return strings.Count(said(r), "Implement T1") == times && strings.Contains(r.Prompt, text) && len(r.Results) == 1
			})
			s.AwaitSeat("owner", rig.SeatWorking)
			return r
		}
		s.on("Implement T1", model.WriteFile(dir+"/b.txt", "half done\n"), model.Say("").After(make(chan struct{})))
		s.Rig("send", "Add the-second-file")
		briefed(1, "")

		if err := syscall.Kill(s.Seat("owner").PID, syscall.SIGKILL); err != nil {
			t.Fatal(err)
		}
		briefed(2, "")
		contains(t, "the log", s.Rig("log"), "crashed", "resumed")

		s.Tmux("kill-server")
		contains(t, "the inbox", s.AwaitItem(rig.NeedRestart).Text, "tmux session")
		contains(t, "the diff", s.Rig("diff", "T1"), "+half done")
		contains(t, "rig up", s.Rig("up", "-d"), "owner: ready, resumed", "checker: ready, afresh")
		briefed(3, "")

		contains(t, "rig up", s.Rig("up", "-d", "--fresh", "owner"), "owner: ready, afresh", "checker: ready, running")
		contains(t, "the brief", briefed(1, "The work so far").Prompt, "+half done")

		s.Rig("interrupt", "owner")
		s.AwaitItem(rig.NeedResume)
		pane := s.Pane("owner")
		s.AwaitScreen(pane, "nterrupted")
		s.on("", model.Say("a-summary"))
		for _, command := range [][2]string{{"/compact", "ompacted"}, {"/clear", ""}} {
			s.draft(pane, command[0])
			s.Tmux("send-keys", "-t", pane, "Enter")
			s.Await("the end of "+command[0], func() bool {
				screen := s.Screen(pane)
				return strings.Contains(screen, command[1]) && (command[1] != "" || !strings.Contains(screen, "ompacted"))
			})
			s.rest("owner")
			s.AwaitItem(rig.NeedResume)
			// The turn hangs, so that no reminder brings the brief.
			s.on("after-"+command[0], model.Say("").After(make(chan struct{})))
			s.tell("owner", "after-"+command[0])
			r := s.heard("after-"+command[0], 0)
			contains(t, "the context after "+command[0], r.System+said(r), "You are an owner", "is still open", "Add the-second-file")
			s.AwaitSeat("owner", rig.SeatWorking)
			s.Rig("interrupt", "owner")
			s.AwaitItem(rig.NeedResume)
		}
	})
}
