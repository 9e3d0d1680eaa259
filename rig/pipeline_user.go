package rig

import (
	"fmt"
	"slices"
)

// Created is the first event of every task.
type Created struct{}

func (Created) apply(s *step) error {
	if s.State != "" {
		return ErrStale
	}
	s.Created, s.Branch = s.now, s.spec.Branch
	s.log(string(Queued), s.AddedBy, "%s", s.Title)
	s.toOwner()
	return nil
}

// LandRequested is `rig land`. Candidate, if given, is the commit that the user has looked at.
type LandRequested struct{ Candidate string }

func (e LandRequested) apply(s *step) error {
	if s.State != Ready && s.State != Landing && s.State != Landed {
		return fmt.Errorf("%s is %s, not ready, so nothing was landed. See `rig show %[1]s`, or wait with `rig wait %[1]s`.", s.ID, s.State)
	}
	if e.Candidate != "" && !Names(e.Candidate, s.Candidate) && !Names(e.Candidate, s.Approval.Reviewed) {
		return fmt.Errorf("The candidate of %s is %s, not %s, so nothing was landed. Look at it with `rig diff %[1]s`.", s.ID, Short(s.Candidate), e.Candidate)
	}
	if s.State != Ready {
		return ErrStale
	}
	s.State, s.Hold = Landing, nil
	return nil
}

// changeable refuses a task that is past the point where the user can turn it around.
func (s *step) changeable() error {
	switch {
	case s.State == Landed:
		return fmt.Errorf("%s has landed. Send a new task to change it.", s.ID)
	case s.Doing(DoLand):
		return fmt.Errorf("%s is being landed at this moment. See `rig show %[1]s`.", s.ID)
	}
	return nil
}

// Revised is `rig revise`: the task goes back to an owner with the user's words.
type Revised struct{ Text string }

func (e Revised) apply(s *step) error {
	if err := s.changeable(); err != nil {
		return err
	}
	if s.State == Cancelled {
		return fmt.Errorf("%s is cancelled. Bring it back with `rig retry %[1]s` first.", s.ID)
	}
	s.log("revised", "", "%s", Title(e.Text))
	s.note(e.Text)
	if !s.withOwner() {
		s.Back = &Back{Cause: CauseUser}
	}
	s.stop(true)
	s.Spent = 0
	s.toOwner()
	return nil
}

func (s *step) note(text string) {
	note := Note{Text: text}
	if s.Hold != nil {
		note.Question = s.Hold.Question
	}
	s.Notes = append(s.Notes, note)
}

// Answered is `rig answer` to the task's inbox item.
type Answered struct{ Text string }

func (e Answered) apply(s *step) error {
	if s.Hold == nil || s.State == Cancelled {
		return fmt.Errorf("%s is not waiting for an answer. To change its course, use `rig revise %[1]s TEXT`.", s.ID)
	}
	s.log("answered", "", "%s", Title(e.Text))
	switch s.Hold.Need {
	case NeedLanding:
		return fmt.Errorf("%s waits for your checkout, not for an answer. Clear the way, then run `rig land %[1]s`.", s.ID)
	case NeedDependency:
		s.After = nil
	default:
	}
	s.note(e.Text)
	s.resume()
	return nil
}

// Retried is `rig retry`.
type Retried struct{}

func (Retried) apply(s *step) error {
	s.log("retried", "", "by the user")
	i := slices.IndexFunc(s.Open, func(a Assignment) bool { return a.Seat != "" })
	switch {
	case s.State == Ready && s.Hold != nil:
		return LandRequested{}.apply(s)
	case s.Hold != nil:
		s.resume()
	case i >= 0:
		s.Open[i].Reminders = 0
		s.brief(&s.Open[i])
	default:
		return fmt.Errorf("%s is %s, so there is nothing to retry. See `rig show %[1]s`.", s.ID, s.State)
	}
	return nil
}

// resume lets a held task go on from where it stopped.
func (s *step) resume() {
	switch {
	case s.Hold.Need == NeedRounds:
		s.Round, s.Spent = s.Round+1, 1
		s.toOwner()
	case s.Hold.Need == NeedBaseCheck:
		// The user may have mended the branch, so look there before any tokens are spent.
		s.State, s.Hold = Checking, nil
		s.start(Effect{Do: DoRebase})
	case s.Hold.ToOwner:
		s.toOwner()
	default:
		s.gate()
	}
}

// Dropped is `rig cancel`. The work is kept, and `rig retry` brings the task back.
type Dropped struct{}

func (Dropped) apply(s *step) error {
	if s.State == Cancelled {
		return ErrStale
	}
	if err := s.changeable(); err != nil {
		return err
	}
	hold := &Hold{Text: "Cancelled by the user.", ToOwner: s.withOwner()}
	s.stop(true)
	s.State, s.Hold = Cancelled, hold
	s.log(string(Cancelled), "", "by the user; `rig retry %s` brings it back", s.ID)
	return nil
}
