package harness_test

import (
	"strings"
	"syscall"
	"testing"

	"rig/rig"
	"rig/rig/api"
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

func TestASeatThatLosesRigsToolsIsRestarted(t *testing.T) {
	onBoth(t, func(t *testing.T, h harness) {
		s, pane := owner(t, h)
		dir := s.Seat("owner").Dir

		// In mid-turn, before it could submit.
		s.act("Implement T1", func(r model.Request) model.Step {
			if strings.Count(said(r), "Implement T1") > 1 {
				return model.Sequence(r, submit("Add b"))
			}
			return model.Sequence(r, model.WriteFile(dir+"/b.txt", "b\n"), model.Say("").After(make(chan struct{})))
		})
		s.Rig("send", "Add b")
		s.heard("Implement T1", 1)
		s.kill("seat mcp")
		s.AwaitTask("T1", rig.Ready)
		contains(t, "the log", s.Rig("log"), "lost rig's tools", "resumed")
		contains(t, "the diff", s.Rig("diff", "T1"), "+b")
		s.rest("owner")

		// Under a draft, and under a daemon that did not see the server start.
		s.AwaitScreen(pane, "done")
		s.draft(pane, "unsent words")
		s.killDaemon()
		s.kill("seat mcp")
		contains(t, "the inbox", s.AwaitItem(rig.NeedInput).Text, "lost rig's tools", "draft")
		if told := s.tell("owner", "sent-without-tools"); told.State.Taken() {
			t.Errorf("with no tools: %s", told)
		}
		contains(t, "the screen", s.Screen(pane), "unsent words")
		s.on("sent-without-tools", model.Tool("task", api.TaskArgs{ID: "T1"}))

		// The turn that the draft starts outlasts rig's patience, and is left to finish.
		s.on("unsent words", model.Shell("sleep 4"), model.Say("their-turn-is-over"))
		s.Tmux("send-keys", "-t", pane, "Enter")
		request := s.heard("sent-without-tools", 1)
		contains(t, "the tool's result", request.Results[0], "Add b")
		contains(t, "the conversation", request.Body, "unsent words", "their-turn-is-over")

		// When tmux ends, the server can go before its harness does. On a slow machine rig's own restart may come first.
		s.rest("owner")
		restarts := func() int { return strings.Count(s.Rig("log"), " crashed ") }
		before := restarts()
		s.kill("seat mcp")
		s.Tmux("kill-server")
		s.AwaitSeat("checker", rig.SeatExited)
		if up := s.Try("up", "-d"); up.Exit != 0 && restarts() == before {
			t.Errorf("rig up: %+v", up)
		}
	})
}
