package rig

import "slices"

// These events keep a task on top of the tasks that it comes after.

// resting reports whether the task is approved, and only waits to land.
func (t Task) resting() bool {
	return (t.State == Ready || t.State == Landing) && len(t.Children) == 0 &&
		!slices.ContainsFunc(t.Pending, func(e Effect) bool { return e.Do != DoRelease })
}

// Stacked makes an approved task come after others too, so that a third can build on them all at once.
// With no others, it only has the task rebased before anything builds on it.
type Stacked struct{ After []TaskID }

func (e Stacked) apply(s *step) error {
	added := slices.DeleteFunc(slices.Clone(e.After), func(id TaskID) bool { return slices.Contains(s.After, id) })
	if !s.resting() || len(added) == 0 && (len(e.After) > 0 || s.Unstacked) {
		return ErrStale
	}
	if s.After, s.Unstacked = append(s.After, added...), true; len(added) > 0 {
		s.log("stacked", "", "it now comes after %s, since another task builds on them all", List(added))
	}
	return nil
}

// Restacked rebases an approved task onto the new candidate of one that it comes after, or with none onto the branch.
type Restacked struct{ Onto string }

func (e Restacked) apply(s *step) error {
	if !s.resting() || !s.Unstacked && (e.Onto == "" || e.Onto == s.Base) {
		return ErrStale
	}
	s.State, s.Hold, s.Onto = Checking, nil, e.Onto
	s.start(Effect{Do: DoRebase})
	return nil
}

// Refooted says where a stopped task is to be rebased when it goes on: what it builds on has landed or changed meanwhile.
type Refooted struct{ Onto string }

func (e Refooted) apply(s *step) error {
	if !s.awaitsMending() || s.Onto == e.Onto {
		return ErrStale
	}
	s.Onto, s.Unstacked = e.Onto, s.Base != ""
	return nil
}

// awaitsMending reports whether the task has stopped for a fault of its base, which a rebase may cure.
func (t Task) awaitsMending() bool {
	return t.State == NeedsYou && (t.Hold.Need == NeedStep || t.Hold.Need == NeedBaseCheck)
}

// Overtaken takes a task out of the merge queue, since one that it comes after is no longer in it.
type Overtaken struct{}

func (Overtaken) apply(s *step) error {
	if s.State != Landing || !s.resting() {
		return ErrStale
	}
	s.State = Ready
	return nil
}

// HeldUp says which stopped task this one waits for, or with no text that it no longer does.
type HeldUp struct{ Text string }

func (e HeldUp) apply(s *step) error {
	if s.State.Finished() || s.Held == e.Text {
		return ErrStale
	}
	if s.Held = e.Text; e.Text != "" {
		s.log("held", "", "%s", e.Text)
	}
	return nil
}
