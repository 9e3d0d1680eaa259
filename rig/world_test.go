package rig

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// world plays everything around the pipeline, and keeps its own record of what really happened.
type world struct {
	t *rapid.T
	// rapid favours small numbers, which here would mean trouble; a source that it seeds keeps the odds as written.
	odds  *rand.Rand
	spec  Spec
	tasks []Task
	past  []Move // every event ever made, to come again late
	made  int    // commits

	tip     string
	parent  map[string]string
	change  map[string]string   // a commit's diff, which a clean rebase keeps
	writers map[TaskID][]string // seats whose submit was taken
	passed  map[[2]string]bool
	rulings map[string]map[string]Decision // each reviewer's last word on a change
	forced  map[string]bool
	landed  map[TaskID]int
	stable  bool // the team has not changed
	seen    map[string]int
}

func (w *world) chance(percent int) bool { return w.odds.IntN(100) < percent }

func oneOf[T any](w *world, choices ...T) T { return choices[w.odds.IntN(len(choices))] }

func (w *world) find(id TaskID) *Task { return &w.tasks[id-1] }

func (w *world) commit(parent, change string) string {
	w.made++
	hash := fmt.Sprintf("%08x", w.made) + hashA[8:]
	w.parent[hash], w.change[hash] = parent, change
	return hash
}

func (w *world) add(task Task) TaskID {
	task.ID = TaskID(len(w.tasks) + 1)
	w.tasks = append(w.tasks, task)
	w.apply(task.ID, Created{})
	return task.ID
}

func (w *world) apply(id TaskID, event Event) {
	w.past = append(w.past, Move{id, event})
	before := *w.find(id)
	frozen := before.clone()
	out, err := Step(w.spec, before, event, time.Unix(0, 0).UTC())
	if !reflect.DeepEqual(before, frozen) {
		w.t.Fatalf("%#v changed its input", event)
	}
	if err != nil {
		if !reflect.DeepEqual(out, Outcome{Task: before}) {
			w.t.Fatalf("%#v was refused, yet had an outcome", event)
		}
		return
	}
	w.seen[reflect.TypeOf(event).Name()]++
	switch e := event.(type) {
	case Submitted:
		w.writers[id] = append(w.writers[id], e.Seat)
	case Judged:
		change := w.change[e.Verdict.Candidate]
		if before.Rules.Report {
			break // it may be reading another task's commit
		}
		if w.rulings[change] == nil {
			w.rulings[change] = map[string]Decision{}
		}
		w.rulings[change][e.Seat] = e.Verdict.Decision
	case Rebased:
		if e.Base != before.Base && !before.Approved() {
			delete(w.rulings, w.change[before.Candidate]) // it is reviewed anew, and needs every approval again
		}
	case LandRequested:
		w.forced[w.change[before.Candidate]] = w.forced[w.change[before.Candidate]] || e.Force && before.State == NeedsYou
	}
	if *w.find(id) = out.Task; w.chance(10) { // a crash, after which it is read back
		stored, _ := json.Marshal(out.Task)
		*w.find(id) = Task{}
		if err := json.Unmarshal(stored, w.find(id)); err != nil {
			w.t.Fatal(err)
		}
	}
	w.checkInvariants()
}

func (w *world) checkInvariants() {
	holder := map[string]TaskID{}
	for _, task := range w.tasks {
		for _, seat := range task.Seats() {
			if other, ok := holder[seat]; ok && other != task.ID {
				w.t.Fatalf("%s is on both %s and %s", seat, other, task.ID)
			}
			holder[seat] = task.ID
		}
		switch {
		case task.Spent > w.spec.Rounds || task.Plan != nil && task.Plan.Attacks > maxDebate+1:
			w.t.Fatalf("%s is past its rounds: %+v", task.ID, task)
		case task.State == Landed && len(task.Children) == 0 && w.landed[task.ID] != 1:
			w.t.Fatalf("%s is landed, but was merged %d times", task.ID, w.landed[task.ID])
		case task.Owner != "" && task.Plan != nil && task.Plan.Status != PlanLocked:
			w.t.Fatalf("%s is being written on a plan that is %s", task.ID, task.Plan.Status)
		}
	}
}

// merge is the promise itself, judged from the world's record and not from the task's.
func (w *world) merge(task Task) {
	change := w.change[task.Candidate]
	w.landed[task.ID]++
	w.tip = task.Candidate
	if ahead := Lookup(w.find).Ahead(&task); ahead != nil {
		w.t.Fatalf("%s lands before %s", task.ID, ahead.ID)
	}
	if task.Step != nil && (task.Step.Basis != w.reading(task.Base).Basis || task.Head() != "records of "+task.Candidate) {
		w.t.Fatalf("%s lands on a stale contract, or without its records: %+v", task.ID, task.Step)
	}
	if w.forced[change] {
		return
	}
	want := 1
	if w.stable && !task.NoAudit && task.Level > MinLevel && w.spec.Has(RolePlanner) {
		want++
	}
	if w.stable && !task.NoAudit && task.Level == MaxLevel {
		want++ // there are two kinds of checker
	}
	for seat, decision := range w.rulings[change] {
		if decision != Approve || slices.Contains(w.writers[task.ID], seat) {
			w.t.Fatalf("%s lands with %s from %s; it was written by %v", task.ID, decision, seat, w.writers[task.ID])
		}
	}
	if len(w.rulings[change]) < want {
		w.t.Fatalf("%s lands at level %d with the approvals %v", task.ID, task.Level, w.rulings[change])
	}
	for _, command := range w.spec.Checks {
		if !w.passed[[2]string{task.Candidate, command}] {
			w.t.Fatalf("%s lands without having passed %s", task.ID, command)
		}
	}
}

func (w *world) footing(task Task) string {
	if task.Onto != "" {
		return task.Onto
	}
	return w.tip
}

// reading is a STEP whose contract changes with each commit of the user's.
func (w *world) reading(commit string) Reading {
	basis := commit
	for basis != "" && w.change[basis] != "the user's" {
		basis = w.parent[basis]
	}
	return Reading{At: commit, Basis: "of " + basis, Manual: []string{"look"}}
}

func (w *world) carryOut(task Task, effect Effect) Event {
	if w.chance(2) {
		return Failed{effect.ID, "trouble"}
	}
	switch effect.Do {
	case DoAdmit:
		event := Admitted{Effect: effect.ID, Reading: w.reading(cmp.Or(task.Base, w.footing(task))), Plan: oneOf(w, "", "", "its own")}
		if w.chance(10) {
			event.Causes = []string{"a question is open"}
		}
		return event
	case DoRecord:
		return Recorded{effect.ID, "records of " + task.Candidate}
	case DoBrief:
		if task.Step != nil && !task.Step.Same(w.reading(cmp.Or(task.Base, w.footing(task)))) {
			return Reread{effect.ID}
		}
		if task.Base != "" {
			return Briefed{Effect: effect.ID, Base: task.Base}
		}
		return Briefed{Effect: effect.ID, Base: w.footing(task)}
	case DoRelease:
		return Released{Effect: effect.ID}
	case DoCommit:
		if w.chance(5) {
			return HookRefused{effect.ID, "no"}
		}
		changes := []Change{{Path: oneOf(w, "a", "a", "a", "b"), Added: oneOf(w, 1, 100)}}
		return Committed{effect.ID, w.commit(task.Base, fmt.Sprint("change ", w.made)), changes}
	case DoCheck:
		return w.check(task, effect)
	case DoProve:
		return Proved{effect.ID, "so"}
	case DoRebase:
		return w.rebase(task, effect)
	case DoSpawn:
		return w.spawn(task, effect)
	default:
	}
	switch {
	case effect.Do == DoPublish:
		tip := w.tip
		w.merge(task)
		w.tip = tip
		return Published{effect.ID, "address"}
	case w.parent[task.Candidate] != w.tip:
		return Moved{effect.ID}
	case w.chance(5):
		return Obstructed{effect.ID, "edits"}
	}
	w.merge(task)
	return Merged{effect.ID}
}

func (w *world) check(task Task, effect Effect) Event {
	event := Checked{Effect: effect.ID}
	for _, command := range effect.Commands {
		added := strings.HasPrefix(command, "added") // such a one often finds the base wanting
		passed := !w.chance(8) && (!added || w.chance(70))
		w.passed[[2]string{task.Candidate, command}] = passed
		event.Results = append(event.Results, Check{Command: command, Candidate: task.Candidate, Passed: passed})
		if !passed && (added || w.chance(20)) {
			event.OnBase = append(event.OnBase, command)
		}
	}
	return event
}

func (w *world) rebase(task Task, effect Effect) Event {
	event := Rebased{Effect: effect.ID, Base: w.footing(task), Same: !w.chance(20)}
	change := w.change[task.Candidate]
	if !event.Same {
		if change = fmt.Sprint("rebased ", w.made); w.chance(50) {
			event.Problem = &Back{Cause: CauseConflict}
		}
	}
	event.Commit = w.commit(event.Base, change)
	return event
}

func (w *world) spawn(task Task, effect Effect) Event {
	event := Spawned{Effect: effect.ID}
	if task.Rules.Report {
		return Spawned{effect.ID, []TaskID{w.add(Task{Level: MinLevel})}}
	}
	for _, part := range task.Parts {
		child := Task{Level: part.Level, Parent: task.ID, After: slices.Clone(task.After)}
		for _, n := range part.After {
			child.After = append(child.After, event.Tasks[n-1])
		}
		event.Tasks = append(event.Tasks, w.add(child))
	}
	return event
}

func (w *world) rules() Rules {
	return oneOf(w, Rules{}, Rules{}, Rules{}, Rules{Proof: ProveTests}, Rules{Report: true, Readers: 2, Fix: "code"})
}

func (w *world) turn(task Task, a Assignment) Event {
	switch {
	case w.chance(8):
		return TurnEnded{Brief: a.Brief}
	case w.chance(3):
		return Asked{a.Seat, NeedQuestion, "which?"}
	}
	switch a.Kind {
	case KindTriage:
		event := Triaged{Seat: a.Seat, Whole: Part{Level: oneOf(w, 1, 2, 3), Rules: w.rules()}}
		for range oneOf(w, 0, 2, 3) {
			event.Parts = append(event.Parts, Part{Level: oneOf(w, 1, 1, 2), After: oneOf(w, nil, nil, []int{1}, []int{2}, []int{1, 2})})
		}
		return event
	case KindQuestion:
		return Advised{a.Seat, "this"}
	case KindSummary:
		return Concluded{a.Seat, "all there"}
	case KindPlan:
		return Planned{a.Seat, fmt.Sprint("plan ", len(w.past)), []string{"a"}}
	case KindImplement, KindFix:
		if a.Kind == KindFix && w.chance(20) {
			return Disputed{a.Seat, Dispute{oneOf(w, "F1", PlanFinding), "no"}}
		}
		return Submitted{Seat: a.Seat, Work: "work", Message: "message", Tree: oneOf(w, "x", "y")}
	default:
		verdict := verdictOn(task.Subject(a), Approve)
		if w.chance(15) {
			verdict = verdictOn(task.Subject(a), Reject)
			verdict.Findings[0].Text, verdict.Findings[0].Severity = oneOf(w, "p", "q", "r"), oneOf(w, "", "high")
		} else if a.Cross {
			verdict.Rulings = []Ruling{{ID: "F1", Ruling: oneOf(w, "agree", disagree)}}
		}
		return Judged{a.Seat, verdict}
	}
}

// advance makes one of the moves that the rig makes by itself, and reports whether there was any.
func (w *world) advance() bool {
	var idle []string
	for _, seat := range w.spec.Seats {
		idle = append(idle, seat.Name)
	}
	var moves []func()
	if scheduled := Schedule(w.spec, w.tasks, idle, w.find); len(scheduled) > 0 {
		moves = append(moves, func() {
			for _, move := range scheduled {
				w.apply(move.Task, move.Event)
			}
		})
	}
	for _, task := range w.tasks {
		for _, effect := range task.Pending {
			moves = append(moves, func() { w.apply(task.ID, w.carryOut(task, effect)) })
		}
		for _, a := range task.Open {
			if a.Seat != "" && !task.Awaits(a.Brief) {
				moves = append(moves, func() { w.apply(task.ID, w.turn(task, a)) })
			}
		}
	}
	if len(moves) > 0 {
		oneOf(w, moves...)()
	}
	return len(moves) > 0
}

// meddle does something that a user, a confused seat or a slow network might.
func (w *world) meddle() {
	task, seat := oneOf(w, w.tasks...), &w.spec.Seats[w.odds.IntN(len(w.spec.Seats))]
	switch n := w.odds.IntN(40); {
	case n < 12:
		// The scheduler's own events are applied under the lock that they were decided under, so they cannot be late.
		switch late := oneOf(w, w.past...); late.Event.(type) {
		case TurnToLand, Gathered, Stacked, Restacked, Refooted:
		default:
			w.apply(late.Task, late.Event)
		}
	case n < 13 && len(w.spec.Checks) < 4 && !slices.ContainsFunc(w.tasks, func(t Task) bool { return t.Doing(DoLand) || t.Doing(DoPublish) }):
		w.spec.Checks = append(slices.Clone(w.spec.Checks), fmt.Sprint("added ", len(w.past)))
	case n < 15:
		w.tip = w.commit(w.tip, "the user's")
	case n < 16:
		w.stable, seat.Role = false, oneOf(w, RoleOwner, RoleChecker, RolePlanner, RoleLead)
	case n < 20:
		w.apply(task.ID, oneOf[Event](w,
			Judged{seat.Name, verdictOn(task.Candidate, Approve)}, Judged{task.Seat(), verdictOn(hashB, Approve)},
			Submitted{Seat: seat.Name}, Submitted{Seat: task.Seat()}, Planned{Seat: task.Seat()}, Advised{Seat: task.Seat()}, Concluded{task.Seat(), "x"}))
	case n < 23:
		w.apply(task.ID, oneOf[Event](w, Revised{"more"}, Dropped{}, LandRequested{Force: true}))
	case n < 26:
		w.apply(task.ID, oneOf[Event](w, Paused{}, Shelved{}, Talked{}, Metered{Spending{Tokens: int64(len(w.past))}}))
	case n < 33:
		w.apply(task.ID, oneOf[Event](w, Answered{"yes"}, Answered{"no"}, Retried{}))
	default:
		for _, id := range append([]TaskID{task.ID}, task.Children...) {
			w.apply(id, LandRequested{})
		}
	}
}

func newWorld(t *rapid.T, seen map[string]int) *world {
	w := &world{
		t: t, spec: teamSpec(), tip: "root" + hashA, stable: true, seen: seen, odds: rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "odds"), 0)),
		parent: map[string]string{}, change: map[string]string{}, writers: map[TaskID][]string{}, passed: map[[2]string]bool{},
		rulings: map[string]map[string]Decision{}, forced: map[string]bool{}, landed: map[TaskID]int{},
	}
	for _, role := range []Role{RoleLead, RolePlanner} {
		if w.chance(60) {
			w.spec.Seats = append(w.spec.Seats, Seat{Name: string(role), Role: role, Harness: HarnessClaude})
		}
	}
	for i, seat := range w.spec.Seats {
		w.spec.Seats[i].Group = seat.Name
	}
	w.spec.Rounds, w.spec.Land = 1+w.odds.IntN(5), oneOf(w, LandAuto, LandAuto, LandAsk, LandAsk, LandPR)
	w.spec.Budget.Task.Tokens = 10
	w.spec.Checks = []string{"test", "lint"}[w.odds.IntN(3):]
	for range rapid.IntRange(1, 5).Draw(t, "tasks") {
		task := Task{Level: oneOf(w, 1, 2, 3), Rules: w.rules(), Untriaged: w.chance(40), Options: Options{NoAudit: w.chance(10), NoDebate: w.chance(20)}}
		if !task.Untriaged && !task.Rules.Report && w.chance(40) {
			task.Step = &StepRef{ID: fmt.Sprint("STEP-", len(w.tasks))}
		}
		for _, earlier := range w.tasks {
			if w.chance(30) {
				task.After = append(task.After, earlier.ID)
			}
		}
		w.add(task)
	}
	return w
}

// waitsForAPerson reports whether a task at rest has ended, is in the inbox, or waits for one that is.
func (w *world) waitsForAPerson(task *Task) bool {
	find := Lookup(w.find)
	others := find.Needs(task)
	for _, child := range task.Children {
		others = append(others, find(child))
	}
	stopped := func(other *Task) bool {
		return other.Hold != nil && other.State != Cancelled || other.Held != ""
	}
	switch {
	case task.State == NeedsYou:
		return task.Reason() != ""
	case task.State.Finished(), task.State == Ready && (w.spec.Land == LandAsk || task.Hold != nil || len(task.Children) > 0):
		return true
	case task.Held != "":
		return slices.ContainsFunc(others, stopped)
	}
	// Behind a landing that the user's checkout is in the way of.
	return w.spec.Land != LandAsk && slices.ContainsFunc(others, func(other *Task) bool { return !other.State.Finished() && w.waitsForAPerson(other) })
}

func TestNothingUncheckedOrUnapprovedLandsAndNothingStalls(t *testing.T) {
	const bound = 5000 // far more moves than the rounds and reminders of these tasks allow
	seen := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t, seen)
		for range w.odds.IntN(400) {
			if w.chance(20) || !w.advance() {
				w.meddle()
			}
		}
		for moves := 0; w.advance(); moves++ {
			if moves > bound {
				t.Fatalf("the rig does not come to rest: %+v", w.past[len(w.past)-8:])
			}
		}
		for i := range w.tasks {
			if task := &w.tasks[i]; !w.waitsForAPerson(task) {
				for _, other := range w.tasks {
					t.Logf("%s %s after %v, parts %v, open %+v, pending %+v: %s", other.ID, other.State, other.After, other.Children, other.Open, other.Pending, other.Reason())
				}
				t.Fatalf("%s has stalled in silence under land: %s", task.ID, w.spec.Land)
			}
		}
	})
	if testing.Short() {
		return // rapid then makes too few runs for the rare events
	}
	for _, event := range []string{"Merged", "Published", "Spawned", "Gathered", "Stacked", "Restacked", "Refooted", "Overtaken", "Disputed", "Advised", "Proved", "Unseated", "Paused", "Shelved", "Metered", "Recorded", "Reread"} {
		if !t.Failed() && seen[event] == 0 {
			t.Errorf("no run came to %s, so that was never put to the test", event)
		}
	}
}
