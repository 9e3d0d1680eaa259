package harness_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"rig/rig"
	"rig/test/model"
	"rig/test/sandbox"
	"rig/test/user"
)

func TestAFallbackTakesOverAtALimitAndHandsBack(t *testing.T) {
	onBoth(t, func(t *testing.T, h harness) {
		other := map[string]harness{"claude": codex, "codex": claude}[h.name]
		s := newStage(t)
		s.install(claude, sandbox.Subscription)
		s.install(codex)
		s.Up(fmt.Sprintf("seats:\n  owner: {harness: %s, fallback: {harness: %s, model: %s}}\n  checker: {harness: %[2]s}\n", h.name, other.name, other.model))
		dir := s.Seat("owner").Dir
		s.act("Review T", func(r model.Request) model.Step {
			return model.Sequence(r, model.Tool("verdict", rig.Verdict{Candidate: field(r.Prompt, "Candidate"), Decision: rig.Approve, Summary: "Fine."}))
		})

		var reset atomic.Int64
		finish := make(chan struct{})
		s.act("Implement T1", func(r model.Request) model.Step {
			if string(r.Vendor) == other.name {
				return model.Sequence(r, model.WriteFile(dir+"/second.txt", "second half\n").After(finish), submit("Add both halves"))
			}
			reset.Store(time.Now().Add(3 * time.Second).Unix())
			return model.Sequence(r, model.WriteFile(dir+"/first.txt", "first half\n"), model.UsageLimit(time.Unix(reset.Load(), 0)))
		})
		s.Rig("send", "Write two halves")
		taken := s.model.Await(t, func(r model.Request) bool {
			return string(r.Vendor) == other.name && strings.Contains(r.Prompt, "Implement T1")
		})
		contains(t, "the brief", taken.Prompt, "Write two halves", "The work so far", "+first half")
		seat := s.AwaitSeat("owner", rig.SeatWorking)
		if string(seat.Harness) != other.name || string(seat.FallbackFor) != h.name || seat.ResetsAt.Unix() < reset.Load() || taken.Model != other.model {
			t.Errorf("the seat is %+v, with the model %s", seat, taken.Model)
		}
		// Neither a new daemon nor the reset takes the task from the fallback.
		s.killDaemon()
		s.Await("the reset", func() bool { return time.Now().After(seat.ResetsAt) })
		if now := s.AwaitSeat("owner", rig.SeatWorking); now.PID != seat.PID {
			t.Errorf("the seat was %+v and is %+v", seat, now)
		}
		close(finish)
		task := s.AwaitTask("T1", rig.Ready)
		if task.Round != 0 || !slices.Equal(task.Harnesses, []rig.Harness{rig.Harness(h.name), rig.Harness(other.name)}) {
			t.Errorf("round %d, by %v", task.Round, task.Harnesses)
		}
		contains(t, "the report", s.Rig("report", "T1"), fmt.Sprintf("owner (%s, then %s)", h.name, other.name), "No other vendor reviewed it")
		s.Rig("land", "T1")
		contains(t, "the commit", s.Git("show", "--notes=rig"), "+first half", "+second half", `"harnesses"`)

		s.on("Implement T2", model.WriteFile(dir+"/third.txt", "third\n"), submit("Add a third"))
		s.Rig("send", "Write a third")
		if task = s.AwaitTask("T2", rig.Ready); string(s.heard("Implement T2", 0).Vendor) != h.name || len(task.Harnesses) != 1 || len(task.Remarks()) > 0 {
			t.Errorf("T2 was written by %v, with the remarks %q", task.Harnesses, task.Remarks())
		}

		// The messages of a turn that is cut short are not lost with its conversation, and come with the assignment.
		going := make(chan struct{})
		s.on("Implement T3", model.Tool("tasks", nil).After(going))
		s.act("a-late-word", func(r model.Request) model.Step {
			switch {
			case string(r.Vendor) == other.name:
				return model.Sequence(r, model.WriteFile(dir+"/fourth.txt", "fourth\n"), submit("Add a fourth"))
			case strings.Contains(r.Body, "a-late-word-two"):
				return model.UsageLimit(time.Now().Add(time.Hour))
			}
			return model.Tool("tasks", nil)
		})
		s.Rig("send", "Write a fourth")
		s.heard("Implement T3", 0)
		s.AwaitSeat("owner", rig.SeatWorking)
		s.tell("owner", "a-late-word-one")
		s.tell("owner", "a-late-word-two")
		close(going)
		contains(t, "the fallback's first request", s.heard("cut the last turn short", 0).Body, "a-late-word-one", "a-late-word-two", "Write a fourth")
		if task = s.AwaitTask("T3", rig.Ready); !slices.Contains(task.Harnesses, rig.Harness(other.name)) {
			t.Errorf("T3 was written by %v", task.Harnesses)
		}
		if log := user.JSON[[]rig.Entry](s.User, "log"); slices.ContainsFunc(log, func(e rig.Entry) bool { return e.Kind == "reminded" || e.Kind == "limit" }) {
			t.Errorf("the log holds %+v", log)
		}
	})
}
