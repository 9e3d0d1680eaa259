package rig

import (
	"fmt"
	"slices"
)

// Lookup finds any task, finished or not. The result is not to be changed.
type Lookup func(TaskID) *Task

// Needs lists the tasks that t builds on. A split task's parts stand in its place,
// and in that of a finished report, which has no commit, what the report came after.
func (find Lookup) Needs(t *Task) (needs []*Task) {
	for _, id := range t.After {
		parts := find(id).Children
		if len(parts) == 0 {
			parts = []TaskID{id}
		}
		for _, part := range parts {
			if other := find(part); other.State == Done && other.URL == "" {
				needs = append(needs, find.Needs(other)...)
			} else {
				needs = append(needs, other)
			}
		}
	}
	return needs
}

// without lists what t builds on once it goes on without the tasks in a state: what those came after stays.
func (find Lookup) without(t *Task, state State) (ids []TaskID) {
	for _, other := range find.Needs(t) {
		if other.State == state {
			ids = append(ids, find.without(other, state)...)
		} else {
			ids = append(ids, other.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Reaches reports whether t builds on the task id, directly or not.
func (find Lookup) Reaches(t *Task, id TaskID) bool { return find.reaches(t, id, map[TaskID]bool{}) }

func (find Lookup) reaches(t *Task, id TaskID, seen map[TaskID]bool) bool {
	return slices.ContainsFunc(find.Needs(t), func(other *Task) bool {
		if seen[other.ID] {
			return false
		}
		seen[other.ID] = true
		return other.ID == id || find.reaches(other, id, seen)
	})
}

// Ahead returns a task that has to land before t and has not, or nil.
func (find Lookup) Ahead(t *Task) *Task {
	for _, other := range find.Needs(t) {
		if other.State != Landed && other.State != Done {
			return other
		}
	}
	return nil
}

// footing is where a task can stand so as to have all that it comes after.
type footing struct {
	firm bool
	onto string // a candidate, or "" for the tip of the branch
	// stack is what has to happen first, where no single candidate has it all yet.
	stack *Move
	// apart says that it never will, since the work is in separate pull requests.
	apart bool
}

func (find Lookup) footing(t *Task) footing {
	needs := find.Needs(t)
	builds := func(on *Task) func(*Task) bool {
		return func(other *Task) bool { return find.Reaches(other, on.ID) }
	}
	var top *Task
	for _, other := range needs {
		switch {
		case other.State == Landed:
		case other.State != Done && (other.State != Ready || other.Unstacked):
			return footing{}
		case !slices.ContainsFunc(needs, builds(other)):
			top = other
		}
	}
	if top == nil {
		return footing{firm: true}
	}
	var lacking []TaskID
	for _, other := range needs {
		if other.ID != top.ID && !builds(other)(top) {
			lacking = append(lacking, other.ID)
		}
	}
	switch {
	case top.State == Ready && (len(lacking) > 0 || t.Base == "" && find.outdated(top)):
		return footing{stack: &Move{top.ID, Stacked{lacking}}}
	case len(lacking) > 0 && t.Base == "":
		return footing{apart: true}
	}
	return footing{firm: true, onto: top.Candidate}
}

// outdated reports whether t stands on a commit of another task that has since landed as a different one.
func (find Lookup) outdated(t *Task) bool {
	needs := find.Needs(t)
	return t.Onto != "" && !slices.ContainsFunc(needs, func(other *Task) bool { return other.State != Landed || other.Landed == t.Onto })
}

// holdUp finds what stops t from outside: a task that it comes after, or one of its parts.
func (find Lookup) holdUp(t *Task) (text string, cancelled TaskID) {
	others := find.Needs(t)
	for _, other := range others {
		if other.State == Cancelled {
			cancelled = other.ID
		}
	}
	for _, child := range t.Children {
		others = append(others, find(child))
	}
	for _, other := range others {
		switch {
		// One that only cannot land yet is still good to build on.
		case other.State == NeedsYou, other.State == Ready && other.Hold != nil && (len(t.Children) > 0 || t.resting()):
			return fmt.Sprintf("Held: it waits for %s, which needs you.", other.ID), cancelled
		case other.Held != "":
			return fmt.Sprintf("Held: it waits for %s, which is held too.", other.ID), cancelled
		}
	}
	return "", cancelled
}

// gather works out a split task's state from its children's.
func (find Lookup) gather(t *Task) Gathered {
	count := map[State]int{}
	var last *Task
	for _, id := range t.Children {
		child := find(id)
		if count[child.State]++; child.State == Landed && (last == nil || !child.Updated.Before(last.Updated)) {
			last = child
		}
	}
	switch left := len(t.Children) - count[Landed] - count[Done] - count[Cancelled]; {
	case left == 0 && last != nil:
		return Gathered{Landed, last.Landed}
	case left == 0 && count[Done] > 0:
		return Gathered{State: Done}
	case left == 0:
		return Gathered{State: Cancelled}
	case t.State == Landing && count[Landing] > 0:
		return Gathered{State: Landing}
	case left == count[Ready], t.State == Ready && left == count[Ready]+count[Landing]:
		return Gathered{State: Ready}
	}
	return Gathered{State: Implementing}
}
