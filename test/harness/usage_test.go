package harness_test

import (
	"cmp"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"rig/rig"
	"rig/rig/store"
	"rig/test/model"
)

// ledger compares what a rig has stored with the calls that its model has answered.
type ledger struct {
	*stage
	store  *store.Store
	booked int // calls
	want   map[rig.TaskID]int64
}

func (s *stage) ledger() *ledger {
	s.t.Helper()
	db, err := store.Open(filepath.Join(s.Seat("owner").Dir, "..", "..", "rig.db"))
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = db.Close() })
	return &ledger{stage: s, store: db, want: map[rig.TaskID]int64{}}
}

// answered leaves out the calls that a harness makes for itself, which it reports nowhere.
func (l *ledger) answered(unanswered int) int {
	return l.model.Calls() - l.model.SideCalls() - unanswered
}

// book puts the calls since the last time down to a task, and checks every task. It does not wait.
func (l *ledger) book(when string, task rig.TaskID, unanswered int) {
	l.t.Helper()
	calls := l.answered(unanswered)
	l.want[task] += int64(calls - l.booked)
	l.booked = calls
	all := map[rig.TaskID][]rig.Usage{}
	next, err := l.store.NextTaskID()
	for id := range next {
		if used, failed := l.store.Usage(id); failed != nil || len(used) > 0 {
			all[id], err = used, cmp.Or(err, failed)
		}
	}
	if err != nil || len(all) != len(l.want) {
		l.t.Fatalf("%s: stored %v for the calls %v: %v", when, all, l.want, err)
	}
	for id, n := range l.want {
		want := rig.Usage{Seat: "owner", Input: n * model.InputTokens, Output: n * model.OutputTokens}
		if len(all[id]) == 1 {
			want.Cost = all[id][0].Cost // which is reported later
		}
		if len(all[id]) != 1 || all[id][0] != want {
			l.t.Errorf("%s: task %d used %v, want %v", when, id, all[id], want)
		}
	}
}

func TestEveryTokenIsCountedOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, h harness) {
		s := newStage(t)
		s.install(h)
		s.Up(s.soloRig(h, "", ""))
		dir, l := s.Seat("owner").Dir, s.ledger()

		s.ask("owner", "before-any-task")
		l.book("before any task", 0, 0)

		lastWord := make(chan struct{})
		s.on("Implement T1", model.WriteFile(dir+"/b.txt", "b\n"), submit("Add b"), model.Say("done").After(lastWord))
		s.Rig("send", "Add b")
		s.heard("Implement T1", 2)
		if h.name == codex.name { // it tells of a reply's tokens only as it makes the next request
			s.Await("the tokens of submit", func() bool {
				used, _ := l.store.Usage(1)
				return len(used) > 0 && used[0].Output >= int64(l.answered(1)-l.booked)*model.OutputTokens
			})
		}
		l.book("when submit has returned", 1, 1)
		s.AwaitTask("T1", rig.Ready)
		close(lastWord)
		s.rest("owner")
		l.book("at the end of the turn", 1, 0)

		// A fresh conversation, whose turn ends while there is no daemon to hear of it.
		thinking := make(chan struct{})
		s.on("Implement T2", model.WriteFile(dir+"/c.txt", "c\n"), submit("Add c"), model.Say("said-unheard").After(thinking))
		s.Rig("send", "Add c")
		s.heard("Implement T2", 2)
		s.AwaitTask("T2", rig.Ready)
		pane := s.Pane("owner")
		s.freezeDaemon()
		close(thinking)
		s.AwaitScreen(pane, "said-unheard")
		s.killDaemon()
		s.rest("owner")
		l.book("after the daemon was killed", 2, 0)

		s.down()
		s.Rig("up", "-d")
		s.rest("owner")
		l.book("after a restart", 2, 0)
		s.ask("owner", "after-the-restart")
		l.book("in the resumed conversation", 0, 0)

		pane = s.Pane("owner")
		s.AwaitScreen(pane, "after-the-restart")
		s.clearConversation("owner", "after-the-restart")
		l.book("after /clear", 0, 0)
	})
}

// freezeDaemon stops it from hearing anything more before it is killed.
func (s *stage) freezeDaemon() {
	s.t.Helper()
	for _, p := range s.Processes() {
		if slices.Contains(p.Argv, "daemon") && slices.Contains(p.Argv, "--serve") && syscall.Kill(p.PID, syscall.SIGSTOP) == nil {
			return
		}
	}
	s.t.Fatal("no daemon is running")
}
