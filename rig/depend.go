package rig

import (
	"fmt"
	"slices"
)

// Lookup finds any task, finished or not. The result is not to be changed.
type Lookup func(TaskID) *Task

// Needs lists the tasks that t builds on. A split task's parts stand in its place,
// and in that of a finished report, which has no commit, what the report came after.
func (find Lookup) Needs(t *Task) []*Task { return find.past(t, "", nil, map[TaskID]bool{}) }

// past adds to needs those of t that it has not seen, looking past the tasks in a state as past a report.
func (find Lookup) past(t *Task, state State, needs []*Task, seen map[TaskID]bool) []*Task {
	for _, id := range t.After {
		parts := find(id).Children
		if len(parts) == 0 {
			parts = []TaskID{id}
		}
		for _, part := range parts {
			if seen[part] {
				continue
			}
			seen[part] = true
			if other := find(part); other.State == Done && other.URL == "" || state != "" && other.State == state {
				needs = find.past(other, state, needs, seen)
			} else {
				needs = append(needs, other)
			}
		}
	}
	return needs
}

// without lists what t builds on once it goes on without the tasks in a state: what those came after stays.
func (find Lookup) without(t *Task, state State) (ids []TaskID) {
	for _, other := range find.past(t, state, nil, map[TaskID]bool{}) {
		ids = append(ids, other.ID)
	}
	slices.Sort(ids)
	return ids
}

// Reaches reports whether t builds on the task id, directly or not.
func (find Lookup) Reaches(t *Task, id TaskID) bool { return find.beneath(t)[id] }

// beneath is the set of all that these tasks build on, directly or not.
func (find Lookup) beneath(tasks ...*Task) map[TaskID]bool {
	seen := map[TaskID]bool{}
	for todo := slices.Clone(tasks); len(todo) > 0; {
		todo = find.past(todo[0], "", todo[1:], seen)
	}
	return seen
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
	unlanded := slices.DeleteFunc(slices.Clone(needs), func(other *Task) bool { return other.State == Landed })
	switch {
	case len(unlanded) == 0:
		return footing{firm: true}
	case slices.ContainsFunc(unlanded, func(other *Task) bool { return other.State != Done && (other.State != Ready || other.Unstacked) }):
		return footing{}
	}
	top, lacking := find.topOf(needs)
	if top == nil {
		return footing{firm: true}
	}
	switch {
	case top.State == Ready && (len(lacking) > 0 || t.Base == "" && find.outdated(top)):
		return footing{stack: &Move{top.ID, Stacked{lacking}}}
	case len(lacking) > 0 && t.Base == "":
		return footing{apart: true}
	}
	return footing{firm: true, onto: top.Candidate}
}

// topOf finds the last task that has not landed and that no other builds on, and those that it lacks.
func (find Lookup) topOf(tasks []*Task) (top *Task, lacking []TaskID) {
	if len(tasks) == 1 { // which spares each link of a chain the walk down it
		return tasks[0], nil
	}
	below := find.beneath(tasks...)
	for _, other := range tasks {
		if other.State != Landed && !below[other.ID] {
			top = other
		}
	}
	if top == nil {
		return nil, nil
	}
	below = find.beneath(top)
	for _, other := range tasks {
		if other.ID != top.ID && !below[other.ID] {
			lacking = append(lacking, other.ID)
		}
	}
	return top, lacking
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
