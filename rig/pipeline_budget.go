package rig

import "fmt"

// These events bound what a task can cost.

// maxTalk is how many messages seats may send each other about a task before the user next has a say in it.
const maxTalk = 20

// Talked counts a message between seats, of which one holds the task.
type Talked struct{}

func (Talked) apply(s *step) error {
	if s.Talk++; s.Talk > maxTalk {
		return fmt.Errorf("Seats have sent %d messages about %s, which is the limit. Finish your work, or use `ask`.", maxTalk, s.ID)
	}
	return nil
}

// Heard is a message from the user to a seat that holds the task.
type Heard struct{}

func (Heard) apply(s *step) error {
	if s.Talk == 0 {
		return ErrStale
	}
	s.Talk = 0
	return nil
}

// renew lets the seats talk again and, if the task is at its budget, spend again: the user has had a say.
func (s *step) renew() {
	if s.Talk = 0; s.Hold != nil && s.Hold.Need == NeedBudget {
		s.Granted = s.Hold.Spent
	}
}

// Seated reports whether a seat is at work on the task.
func (t Task) Seated() bool { return len(t.Open) > 0 && t.Seat() != "" }

// Metered says how much has been spent on a task that a seat is at work on. Within the budget, it changes nothing.
type Metered struct{ Spent Spending }

func (e Metered) apply(s *step) error {
	budget := s.spec.Budget.Task
	if !s.Seated() || !budget.UsedUp(s.Granted, e.Spent) {
		return ErrStale
	}
	hold := Hold{Need: NeedBudget, ToOwner: s.withOwner(), Spent: e.Spent, Text: fmt.Sprintf(
		"%s is paused at its budget of %s, having used %s. Its work is kept. `rig answer %[1]s yes` allows as much again; or `rig cancel %[1]s`.", s.ID, budget, e.Spent)}
	s.stop(true)
	s.hold(hold)
	return nil
}

// Paused takes a task from its seats, since the day's budget is spent. It waits for seats as any other does.
type Paused struct{}

func (Paused) apply(s *step) error {
	if !s.Seated() {
		return ErrStale
	}
	open := s.Open
	s.stop(true)
	for _, a := range open {
		s.Open = append(s.Open, Assignment{ID: s.nextID(), Kind: a.Kind, Round: a.Round, Slot: a.Slot, Cross: a.Cross})
	}
	if kind := open[0].Kind; kind.Writes() || kind == KindPlan || kind == KindTriage {
		s.State = Queued
	}
	s.log("paused", "", "the day's budget is spent")
	return nil
}
