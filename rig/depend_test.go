package rig

import (
	"reflect"
	"slices"
	"testing"
)

func TestWhatADependantStandsOn(t *testing.T) {
	ready := Task{ID: 1, State: Ready, Candidate: hashA}
	thirdAfter := func(after ...TaskID) Task {
		return Task{ID: 3, State: Queued, After: after, Open: []Assignment{{ID: 1, Kind: KindImplement}}}
	}
	inPR := func(id TaskID) Task { return Task{ID: id, State: Done, URL: "address", Candidate: hashA} }
	dependency := func(after ...TaskID) Event { return Stranded{1, Hold{Need: NeedDependency, After: after}} }
	for name, c := range map[string]struct {
		tasks []Task
		want  []Move
	}{
		"what a finished report came after": {
			[]Task{ready, {ID: 2, State: Done, After: []TaskID{1}}, thirdAfter(2)},
			[]Move{{3, Assigned{1, "owner", hashA}}},
		},
		"what a cancelled task came after, if the user says so": {
			[]Task{ready, {ID: 2, State: Cancelled, After: []TaskID{1}}, thirdAfter(2)},
			[]Move{{3, dependency(1)}},
		},
		"not one of several pull requests": {
			[]Task{inPR(1), inPR(2), thirdAfter(1, 2)},
			[]Move{{3, dependency()}},
		},
		"not a version that was withdrawn": {
			[]Task{{ID: 1, State: Landed, Landed: hashB}, {ID: 2, State: Ready, After: []TaskID{1}, Base: hashA, Onto: hashA}, thirdAfter(1, 2)},
			[]Move{{2, Stacked{}}},
		},
		"the branch, if it has stopped at a check of a base that has landed since": {
			[]Task{{ID: 1, State: Landed, Landed: hashA}, {ID: 2, State: NeedsYou, After: []TaskID{1}, Base: hashA, Onto: hashA, Hold: &Hold{Need: NeedBaseCheck}}},
			[]Move{{2, Refooted{}}},
		},
		"where it is, while its own landing waits for the user": {
			[]Task{inPR(1), {ID: 2, State: Ready, After: []TaskID{1}, Base: hashB, Hold: &Hold{Need: NeedLanding}}},
			nil,
		},
	} {
		got := Schedule(teamSpec(), c.tasks, []string{"owner"}, func(id TaskID) *Task { return &c.tasks[id-1] })
		for i, move := range got {
			if stranded, ok := move.Event.(Stranded); ok {
				stranded.Hold.Text = ""
				got[i].Event = stranded
			}
		}
		if !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestRulingsDoNotFollowARebaseBeforeTheyAreAnApproval(t *testing.T) {
	w := newWalk(t)
	w.toReview(hashA)
	w.spec.Checks = []string{"test", "lint"} // added during the review
	w.do(Judged{"checker", verdictOn(hashA, Approve)})
	results := func(lint bool) []Check {
		return []Check{{Command: "test", Candidate: w.Candidate, Passed: true}, {Command: "lint", Candidate: w.Candidate, Passed: lint}}
	}
	w.do(Checked{w.effect(DoCheck), results(false), []string{"lint"}})
	w.do(Retried{})
	w.do(Rebased{Effect: w.effect(DoRebase), Base: "mended", Commit: hashB})
	w.do(Checked{w.effect(DoCheck), results(true), nil})
	w.want(Reviewing, 0)
}

func TestTheLeadsAnswerLeavesThePlanBinding(t *testing.T) {
	w := &walk{t: t, spec: teamSpec(), Task: Task{ID: 1, Level: DefaultLevel, Plan: &Plan{Status: PlanLocked, Files: []string{"a", "a_test"}}}}
	w.spec.Seats = append(w.spec.Seats, Seat{Name: "lead", Role: RoleLead})
	w.do(Created{})
	w.brief("owner")
	w.do(Asked{"owner", NeedQuestion, "Tabs?"})
	w.do(Released{Effect: w.effect(DoRelease)})
	w.brief("lead")
	w.do(Advised{"lead", "Yes."})
	w.brief("owner")
	w.do(Submitted{Seat: "owner"})
	w.do(Committed{w.effect(DoCommit), hashA, []Change{{Path: "a"}}})
	if w.want(Implementing, 1); !slices.Equal(w.Survey.Missing, []string{"a_test"}) {
		t.Fatalf("missing: %v", w.Survey.Missing)
	}
}

func TestAPassLooksAtEachDependencyOnlyAFewTimes(t *testing.T) {
	const count = 20
	for _, state := range []State{Ready, Done, Cancelled} {
		// Each comes after all before it, so there are a million ways down from the last.
		tasks := []Task{{ID: 1, State: Ready, Candidate: hashA}}
		for id := TaskID(2); id <= count; id++ {
			tasks = append(tasks, Task{ID: id, State: state, After: append(slices.Clone(tasks[id-2].After), id-1)})
		}
		last := &tasks[count-1]
		last.State, last.Open = Queued, []Assignment{{ID: 1, Kind: KindImplement}}
		looks := 0
		moves := Schedule(teamSpec(), tasks[count-1:], []string{"owner"}, func(id TaskID) *Task {
			looks++
			return &tasks[id-1]
		})
		if links := count * count / 2; len(moves) != 1 || looks > 5*links {
			t.Errorf("with those between %s: %d looks for %d links, and the moves %+v", state, looks, links, moves)
		}
	}
}
