package rig

import (
	"cmp"
	"fmt"
	"slices"
)

// Move is an event that the scheduler wants applied.
type Move struct {
	Task  TaskID
	Event Event
}

// fits reports whether the seat may ever take the assignment.
func (t *Task) fits(a Assignment, seat Seat) bool {
	if admitted := a.Taker().admits(seat); !admitted || a.Kind != KindReview {
		return admitted
	}
	return !slices.Contains(t.Authors, seat.Name) && (a.Cross || !slices.ContainsFunc(t.FirstRulings(), func(r Review) bool { return r.Seat == seat.Name }))
}

// unfitSeat finds a seat on the task that the spec no longer has in the role that it needs.
func (t *Task) unfitSeat(spec Spec) string {
	for _, a := range t.Open {
		if a.Seat != "" {
			if seat, _ := spec.Seat(a.Seat); !t.fits(a, seat) {
				return a.Seat
			}
		}
	}
	if t.Owner != "" {
		if seat, _ := spec.Seat(t.Owner); seat.Role != RoleOwner {
			return t.Owner
		}
	}
	return ""
}

// urgencies puts first the work that others wait for, and the work that is nearer its end.
var urgencies = []Kind{KindQuestion, KindSummary, KindTriage, KindReview, KindPlanReview, KindFix, KindPlan, KindImplement}

type waiting struct {
	task *Task
	Assignment
	onto string
}

type scheduler struct {
	spec  Spec
	find  Lookup
	moves []Move
	queue []waiting
	lane  []*Task // the tasks that could land now
	// stacking is set once a pass has stacked a task: two such moves, each made blind to the other, could close a cycle.
	stacking bool
}

func (s *scheduler) move(t *Task, event Event) { s.moves = append(s.moves, Move{t.ID, event}) }

// Schedule decides what starts now. tasks are the active ones, and idle names the seats that could take a brief.
func Schedule(spec Spec, tasks []Task, idle []string, find Lookup) []Move {
	s := scheduler{spec: spec, find: find}
	free, laneBusy, steps := slices.Clone(idle), false, map[string]bool{}
	for i := range tasks {
		t := &tasks[i]
		if t.LastSeat != "" {
			held := t.Seats()
			free = slices.DeleteFunc(free, func(seat string) bool { return slices.Contains(held, seat) })
		}
		if t.Step != nil && !t.State.Finished() {
			steps[t.Step.ID] = true
		}
		laneBusy = laneBusy || t.State == Landing && len(t.Children) == 0 && !t.resting()
		if !t.State.Finished() {
			s.consider(t)
		}
	}
	for i := 0; i < len(tasks) && len(steps) > 0; i++ {
		if t := &tasks[i]; t.State == NeedsYou && t.Hold.Need == NeedStep && slices.ContainsFunc(t.Step.Waits, func(id string) bool { return steps[id] }) {
			s.move(t, Reread{})
		}
	}
	if len(s.lane) > 0 && !laneBusy {
		s.move(slices.MinFunc(s.lane, sooner), TurnToLand{})
	}
	if len(free) == 0 {
		return s.moves
	}
	slices.SortStableFunc(s.queue, func(a, b waiting) int {
		return cmp.Or(cmp.Compare(slices.Index(urgencies, a.Kind), slices.Index(urgencies, b.Kind)), sooner(a.task, b.task))
	})
	for _, w := range s.queue {
		if seat := pick(spec, w.task, w.Assignment, free); seat != "" {
			free = slices.DeleteFunc(free, func(name string) bool { return name == seat })
			s.move(w.task, Assigned{w.ID, seat, w.onto})
		}
	}
	return s.moves
}

func (s *scheduler) consider(t *Task) {
	if seat := t.unfitSeat(s.spec); seat != "" {
		s.move(t, Unseated{seat})
		return
	}
	held, cancelled := s.find.holdUp(t)
	if held != t.Held {
		s.move(t, HeldUp{held})
	}
	// stand reports whether the task has something to stand on, and sees to it if it has not.
	stand := func(assignment int) (footing, bool) {
		f := s.find.footing(t)
		switch {
		case cancelled != 0:
			s.move(t, Stranded{assignment, Hold{Need: NeedDependency, After: s.find.without(t, Cancelled), Text: fmt.Sprintf(
				"Held: it comes after %s, which was cancelled. Retry both, or go on without it: `rig answer %s TEXT`.", cancelled, t.ID)}})
		case f.apart:
			s.move(t, Stranded{assignment, Hold{Need: NeedDependency, After: s.find.without(t, Done), Text: fmt.Sprintf(
				"Held: it comes after %s, whose work is in separate pull requests. Once %s has them all, go on with `rig answer %s TEXT`.", List(t.After), t.Branch, t.ID)}})
		case f.stack != nil && !s.stacking:
			s.moves, s.stacking = append(s.moves, *f.stack), true
		}
		return f, f.firm
	}
	switch {
	case len(t.Children) > 0 && t.Hold == nil && len(t.Open) == 0:
		if event := s.find.gather(t); event.State != t.State {
			s.move(t, event)
		}
	case t.Onto != "" && t.awaitsMending():
		if f := s.find.footing(t); f.firm && f.onto != t.Onto {
			s.move(t, Refooted{f.onto})
		}
	case len(t.Pending) > 0 && t.Doing(DoRelease):
		return
	case (t.State == Ready || t.State == Landing) && t.resting():
		// Behind a landing that the user has to clear the way for, a rebase can wait for the merge queue's own.
		if f, firm := stand(0); firm && (t.Unstacked || held == "" && t.Hold == nil && f.onto != "" && f.onto != t.Base) {
			s.move(t, Restacked{f.onto})
		} else if cancelled == 0 {
			s.toLand(t)
		}
	}
	for _, a := range t.Open {
		switch {
		case a.Seat != "":
		case !slices.ContainsFunc(s.spec.Seats, func(seat Seat) bool { return t.fits(a, seat) }):
			s.move(t, Stranded{a.ID, Hold{Need: NeedSeat, Text: fmt.Sprintf(
				"No %s seat can take it (a seat never reviews what it wrote). Add one to rig.yaml, then `rig up` and `rig retry %s`.",
				cmp.Or(a.Group, string(a.Taker().Role)), t.ID)}})
		case t.Base != "" || a.Taker().Role == RoleLead:
			s.queue = append(s.queue, waiting{task: t, Assignment: a})
		default:
			if f, firm := stand(a.ID); firm {
				s.queue = append(s.queue, waiting{t, a, f.onto})
			}
		}
	}
}

// toLand sees an approved task into the merge queue, and through it in the order of its dependencies.
func (s *scheduler) toLand(t *Task) {
	switch ahead := s.find.Ahead(t); {
	case t.State == Ready && t.Hold == nil && s.spec.Land != LandAsk:
		s.move(t, LandRequested{Unasked: true})
	case t.State == Ready:
	case ahead == nil:
		s.lane = append(s.lane, t)
	case ahead.State != Landing && s.spec.Land == LandAsk:
		s.move(t, Overtaken{})
	}
}

// pick prefers the seat that knows the task already and, for a review, another vendor's eyes.
func pick(spec Spec, t *Task, a Assignment, free []string) string {
	best, bestScore := "", -1
	for _, seat := range spec.Seats {
		if !slices.Contains(free, seat.Name) || !t.fits(a, seat) {
			continue
		}
		score := 0
		knows := func(r Review) bool { return r.Seat == seat.Name }
		if seat.Name == t.LastOwner || t.Plan != nil && t.Plan.Seat == seat.Name || slices.ContainsFunc(t.Reviews, knows) || slices.ContainsFunc(t.Debate, knows) {
			score++
		}
		if a.Kind == KindReview && !slices.Contains(t.Harnesses(), seat.Harness) {
			score += 2
		}
		if score > bestScore {
			best, bestScore = seat.Name, score
		}
	}
	return best
}
