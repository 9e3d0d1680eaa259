package rig

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	hashA = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
	hashB = "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb"
)

func teamSpec() Spec {
	return Spec{
		Branch: "main", Land: LandAsk, Rounds: 2, Checks: []string{"test"},
		Seats: []Seat{
			{Name: "owner", Role: RoleOwner, Harness: HarnessCodex},
			{Name: "owner-2", Role: RoleOwner, Harness: HarnessCodex},
			{Name: "twin", Role: RoleChecker, Harness: HarnessCodex},
			{Name: "checker", Role: RoleChecker, Harness: HarnessClaude},
		},
	}
}

func verdictOn(hash string, decision Decision) Verdict {
	v := Verdict{Candidate: hash, Decision: decision, Summary: "looked"}
	if decision == Reject {
		v.Findings = []Finding{{Kind: Defect, Text: "wrong", Evidence: "ran it"}}
	}
	return v
}

// walk takes one task through the pipeline by hand.
type walk struct {
	t    *testing.T
	spec Spec
	Task
}

func newWalk(t *testing.T) *walk {
	w := &walk{t: t, spec: teamSpec(), Task: Task{ID: 1, Level: DefaultLevel}}
	w.do(Created{})
	return w
}

func (w *walk) try(event Event) error {
	out, err := Step(w.spec, w.Task, event, time.Unix(1, 0))
	w.Task = out.Task
	return err
}

func (w *walk) do(event Event) {
	w.t.Helper()
	if err := w.try(event); err != nil {
		w.t.Fatalf("%#v in %s: %v", event, w.State, err)
	}
}

func (w *walk) effect(action Action) int {
	w.t.Helper()
	i := slices.IndexFunc(w.Pending, func(e Effect) bool { return e.Do == action })
	if i < 0 {
		w.t.Fatalf("no %s among %+v in %s", action, w.Pending, w.State)
	}
	return w.Pending[i].ID
}

func (w *walk) brief(seat string) {
	w.t.Helper()
	if w.Open[0].Seat == "" {
		w.do(Assigned{Assignment: w.Open[0].ID, Seat: seat})
	}
	w.do(Briefed{Effect: w.effect(DoBrief), Base: "base"})
}

func (w *walk) check(passed bool, onBase ...string) {
	w.t.Helper()
	w.do(Checked{w.effect(DoCheck), []Check{{Command: "test", Candidate: w.Candidate, Passed: passed}}, onBase})
}

func (w *walk) write(hash string) {
	w.t.Helper()
	w.brief("owner")
	w.do(Submitted{Seat: "owner", Work: "work", Message: "message"})
	w.do(Committed{Effect: w.effect(DoCommit), Candidate: hash})
}

func (w *walk) toReview(hash string) {
	w.t.Helper()
	w.write(hash)
	w.check(true)
	w.brief("checker")
}

// toMovedBranch has an approved task find, as it lands, that its branch has moved.
func (w *walk) toMovedBranch() {
	w.t.Helper()
	w.toReview(hashA)
	w.do(Judged{"checker", verdictOn(hashA, Approve)})
	w.do(LandRequested{})
	w.do(TurnToLand{})
	w.do(Moved{w.effect(DoLand)})
}

func (w *walk) want(state State, round int) {
	w.t.Helper()
	if w.State != state || w.Round != round {
		w.t.Fatalf("want %s in round %d, got %s in round %d (%s)", state, round, w.State, w.Round, w.Reason())
	}
}

func TestRefusals(t *testing.T) {
	noEvidence := verdictOn(hashA, Reject)
	noEvidence.Findings[0].Evidence = " "
	approvedDefect := verdictOn(hashA, Reject)
	approvedDefect.Decision = Approve
	for name, c := range map[string]struct {
		event Event
		says  string
	}{
		"verdict on another commit":  {Judged{"checker", verdictOn(hashB, Approve)}, "another commit"},
		"verdict on no commit":       {Judged{"checker", verdictOn("", Approve)}, "another commit"},
		"verdict from the owner":     {Judged{"owner", verdictOn(hashA, Approve)}, "You wrote part"},
		"verdict from a bystander":   {Judged{"twin", verdictOn(hashA, Approve)}, "no open review"},
		"submit from the reviewer":   {Submitted{Seat: "checker", Work: "work", Message: "m"}, "not yours"},
		"submit during the review":   {Submitted{Seat: "owner", Work: "work", Message: "m"}, "not yours"},
		"rejection with no defect":   {Judged{"checker", Verdict{Candidate: hashA, Decision: Reject, Summary: "no"}}, "needs a finding"},
		"defect without evidence":    {Judged{"checker", noEvidence}, "without evidence"},
		"approval with a defect":     {Judged{"checker", approvedDefect}, "cannot list a defect"},
		"landing before an approval": {LandRequested{}, "not ready"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWalk(t)
			w.toReview(hashA)
			if err := w.try(c.event); err == nil || !strings.Contains(err.Error(), c.says) {
				t.Fatalf("want a refusal that says %q, got %v", c.says, err)
			}
			w.want(Reviewing, 0)
		})
	}
}

func TestFailuresShareTheRoundsAndThenAskTheUser(t *testing.T) {
	w := newWalk(t)
	w.write(hashA)
	w.check(false)
	w.want(Implementing, 1)
	w.toReview(hashB)
	w.do(Judged{"checker", verdictOn(hashB, Reject)})
	w.want(Implementing, 2)
	w.write(hashA)
	w.check(false)
	w.want(NeedsYou, 2)
	if w.Hold.Need != NeedRounds || len(w.Seats()) != 0 {
		t.Fatalf("want the rounds in the inbox and the owner free, got %+v and %v", w.Hold, w.Seats())
	}
	w.do(Retried{})
	w.want(Queued, 3)
}

func TestACheckThatFailsOnTheBaseUsesNoRound(t *testing.T) {
	w := newWalk(t)
	w.write(hashA)
	w.check(false, "test")
	w.want(NeedsYou, 0)
	w.do(Retried{})
	w.do(Rebased{Effect: w.effect(DoRebase), Base: "base"})
	w.check(false, "test")
	w.want(Queued, 0)
	w.write(hashB)
	w.check(false, "test")
	w.want(Implementing, 1)
}

func TestAnApprovalCarriesOverOnlyToTheSameChange(t *testing.T) {
	w := newWalk(t)
	w.toMovedBranch()
	w.do(Rebased{Effect: w.effect(DoRebase), Base: "tip", Commit: hashB, Same: true})
	w.check(true)
	w.do(Merged{w.effect(DoLand)})
	if w.want(Landed, 0); w.Landed != hashB || w.Approval.Reviewed != hashA {
		t.Fatalf("want both hashes on record, got %s and %+v", w.Landed, w.Approval)
	}

	w = newWalk(t)
	w.toMovedBranch()
	w.do(Rebased{Effect: w.effect(DoRebase), Base: "tip", Commit: hashB})
	if w.want(Queued, 0); w.Approval != nil {
		t.Fatal("a changed diff kept its approval")
	}
}

func TestChecksAddedAfterTheReviewRunBeforeLanding(t *testing.T) {
	w := newWalk(t)
	w.toReview(hashA)
	w.do(Judged{"checker", verdictOn(hashA, Approve)})
	w.spec.Checks = []string{"test", "lint"}
	w.do(LandRequested{Candidate: hashA[:8]})
	w.do(TurnToLand{})
	if w.Doing(DoLand) || !w.Doing(DoCheck) {
		t.Fatalf("want a check, got %+v", w.Pending)
	}
}

func TestSilenceGetsTwoRemindersAndNoRound(t *testing.T) {
	w := newWalk(t)
	w.toReview(hashA)
	for _, cut := range []bool{true, false, true, false} {
		ended := TurnEnded{Brief: w.Open[0].Brief, Cut: cut}
		w.do(ended)
		w.brief("checker")
		if err := w.try(ended); !errors.Is(err, ErrStale) {
			t.Fatalf("the same turn ended twice: %v", err)
		}
	}
	w.do(TurnEnded{Brief: w.Open[0].Brief})
	if w.want(NeedsYou, 0); w.Hold.Need != NeedSilent || len(w.Reviews) != 0 {
		t.Fatalf("got %+v and %+v", w.Hold, w.Reviews)
	}
}

func TestScheduleOrder(t *testing.T) {
	task := func(id TaskID, kind Kind, after ...TaskID) Task {
		return Task{ID: id, State: Queued, LastOwner: "owner-2", Vendor: HarnessCodex, After: after, Open: []Assignment{{ID: 1, Kind: kind}}}
	}
	tasks := []Task{task(1, KindImplement, 9), task(2, KindImplement), task(3, KindImplement), task(4, KindFix), task(5, KindReview)}
	got := Schedule(teamSpec(), tasks, []string{"owner", "owner-2", "twin", "checker"}, func(id TaskID) *Task { return &Task{ID: id, State: Reviewing} })
	want := []Move{{5, Assigned{1, "checker", ""}}, {4, Assigned{1, "owner-2", ""}}, {2, Assigned{1, "owner", ""}}}
	if !slices.Equal(got, want) {
		t.Fatalf("want the other vendor's review, the fix by its own owner, then the oldest free task; got %+v", got)
	}
}

func TestLevelThreeKeepsAnotherVendorEvenWithOneReview(t *testing.T) {
	spec := teamSpec()
	spec.Seats = append(spec.Seats, Seat{Name: "planner", Role: RolePlanner, Harness: HarnessCodex})
	for i, seat := range spec.Seats {
		spec.Seats[i].Group = seat.Name
	}
	task := Task{Level: MaxLevel, Vendor: HarnessCodex, Authors: []string{"owner"}}
	claude := Slot{RoleChecker, "checker"}
	if panel := task.panel(spec); len(panel) != 3 || !slices.Contains(panel, claude) {
		t.Fatalf("want the planner and both kinds of checker, got %v", panel)
	}
	if task.NoAudit = true; !slices.Equal(task.panel(spec), []Slot{claude}) {
		t.Fatalf("want only the other vendor, got %v", task.panel(spec))
	}
}
