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
func (t Task) fits(a Assignment, seat Seat) bool {
	return seat.Role == a.Kind.Role() && (a.Kind != KindReview || !slices.Contains(t.Authors, seat.Name))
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

// urgency puts work that is nearer its end first.
func urgency(k Kind) int { return slices.Index([]Kind{KindReview, KindFix, KindImplement}, k) }

// Schedule decides what starts now. tasks are the active ones in order of id, idle
// names the seats that could take a brief, and stateOf looks up a dependency.
func Schedule(spec Spec, tasks []Task, idle []string, stateOf func(TaskID) State) []Move {
	type waiting struct {
		task *Task
		Assignment
	}
	var queue []waiting
	var moves []Move
	free := slices.Clone(idle)
	for i := range tasks {
		t := &tasks[i]
		if seat := t.unfitSeat(spec); seat != "" {
			moves = append(moves, Move{t.ID, Unseated{seat}})
		}
		if t.State == Ready && t.Hold == nil && spec.Land == LandAuto {
			moves = append(moves, Move{t.ID, LandRequested{}})
		}
		if t.Owner != "" || len(t.Pending) > 0 || t.Seat() != "" {
			held := t.Seats()
			free = slices.DeleteFunc(free, func(seat string) bool { return slices.Contains(held, seat) })
		}
		for _, a := range t.Open {
			if a.Seat == "" && !t.Doing(DoRelease) {
				queue = append(queue, waiting{t, a})
			}
		}
	}
	slices.SortStableFunc(queue, func(a, b waiting) int {
		return cmp.Or(cmp.Compare(urgency(a.Kind), urgency(b.Kind)), cmp.Compare(a.task.Rank(), b.task.Rank()))
	})

	moves = append(moves, nextToLand(tasks)...)
	for _, w := range queue {
		if stranded, ok := strandedBy(spec, *w.task, w.Assignment, stateOf); ok {
			moves = append(moves, Move{w.task.ID, stranded})
			continue
		}
		if len(free) == 0 || slices.ContainsFunc(w.task.After, func(id TaskID) bool { return stateOf(id) != Landed }) {
			continue
		}
		if seat := pick(spec, *w.task, w.Assignment, free); seat != "" {
			free = slices.DeleteFunc(free, func(name string) bool { return name == seat })
			moves = append(moves, Move{w.task.ID, Assigned{w.ID, seat}})
		}
	}
	return moves
}

func nextToLand(tasks []Task) []Move {
	if slices.ContainsFunc(tasks, func(t Task) bool { return t.State == Landing && len(t.Pending) > 0 }) {
		return nil
	}
	if i := slices.IndexFunc(tasks, func(t Task) bool { return t.State == Landing }); i >= 0 {
		return []Move{{tasks[i].ID, TurnToLand{}}}
	}
	return nil
}

func strandedBy(spec Spec, t Task, a Assignment, stateOf func(TaskID) State) (Stranded, bool) {
	for _, id := range t.After {
		if stateOf(id) == Cancelled {
			return Stranded{a.ID, NeedDependency, fmt.Sprintf(
				"It comes after %s, which was cancelled. Retry both, or go on without it: `rig answer %s TEXT`.", id, t.ID)}, true
		}
	}
	if slices.ContainsFunc(spec.Seats, func(seat Seat) bool { return t.fits(a, seat) }) {
		return Stranded{}, false
	}
	return Stranded{a.ID, NeedSeat, fmt.Sprintf(
		"No %s seat can take it (a seat never reviews what it wrote). Add one to rig.yaml, then `rig up` and `rig retry %s`.", a.Kind.Role(), t.ID)}, true
}

// pick prefers the seat that knows the task already and, for a review, another vendor's eyes.
func pick(spec Spec, t Task, a Assignment, free []string) string {
	owner, _ := spec.Seat(t.LastOwner)
	best, bestScore := "", -1
	for _, seat := range spec.Seats {
		if !t.fits(a, seat) || !slices.Contains(free, seat.Name) {
			continue
		}
		score := 0
		if seat.Name == t.LastOwner || slices.ContainsFunc(t.Reviews, func(r Review) bool { return r.Seat == seat.Name }) {
			score++
		}
		if a.Kind == KindReview && seat.Harness != owner.Harness {
			score += 2
		}
		if score > bestScore {
			best, bestScore = seat.Name, score
		}
	}
	return best
}
