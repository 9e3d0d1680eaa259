package rig

import (
	"cmp"
	"fmt"
	"slices"
)

// maxReminders is how often a brief is repeated to a seat that ends its turn with the assignment open.
const maxReminders = 2

// Assigned gives a waiting assignment to a free seat.
type Assigned struct {
	Assignment int
	Seat       string
	Onto       string // the candidate to start on, if not the tip of the branch
}

func (e Assigned) apply(s *step) error {
	i := slices.IndexFunc(s.Open, func(a Assignment) bool { return a.ID == e.Assignment && a.Seat == "" })
	seat, _ := s.spec.Seat(e.Seat)
	if i < 0 || s.Doing(DoRelease) || !s.fits(s.Open[i], seat) {
		return ErrStale
	}
	if s.Base == "" {
		s.Onto = e.Onto
	}
	s.seat(&s.Open[i], e.Seat)
	return nil
}

// Briefed says that the seat's worktree is ready, on Base, and its brief is in its mailbox.
type Briefed struct {
	Effect int
	Base   string
	// For an owner: its harness, the work that it finds, and whether that differs from what the last harness found.
	Harness Harness
	Work    string
	Changed bool
}

func (e Briefed) apply(s *step) error {
	effect, err := s.finish(e.Effect, DoBrief)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(s.Open, func(a Assignment) bool { return a.Seat == effect.Seat })
	switch a := &s.Open[i]; {
	case a.Kind.Writes():
		s.Base, s.Work = cmp.Or(s.Base, e.Base), cmp.Or(e.Work, s.Work)
		if e.Harness != "" && e.Harness != s.Vendor {
			if e.Changed {
				s.credit()
			}
			s.Vendor, s.Began = e.Harness, s.Work
		}
	case a.Kind == KindReview && s.Base == "":
		s.Base, s.Candidate = e.Base, e.Base // a report on the code as it stands
	case a.Kind == KindReview && s.Base != e.Base:
		s.brief(a) // the branch moved between two reviewers' briefs
	}
	return nil
}

// credit names the owner's harness among those that wrote the change.
func (s *step) credit() {
	if !slices.Contains(s.Writers, s.Vendor) {
		s.Writers = append(s.Writers, s.Vendor)
	}
}

// Released says that a seat has let go of the task. Work holds an owner's saved edits.
type Released struct {
	Effect int
	Work   string
}

func (e Released) apply(s *step) error {
	_, err := s.finish(e.Effect, DoRelease)
	if e.Work != "" {
		s.Work = e.Work
	}
	return err
}

// Submitted is an owner's `submit`. Work is a commit that holds its files.
type Submitted struct {
	Seat, Work, Message string
	Tree                string
	Harness             Harness // the one that is running
}

func (e Submitted) apply(s *step) error {
	a, err := s.finishing(e.Seat, KindImplement, KindFix)
	if err != nil {
		return err
	}
	if s.Base == "" {
		return fmt.Errorf("%s has not been laid out for you yet. End your turn; its brief is on the way.", s.ID)
	}
	s.Tree = e.Tree
	s.credit()
	// A fallback can submit before it has been briefed.
	s.Vendor = cmp.Or(e.Harness, s.Vendor)
	s.credit()
	s.Work, s.Message, s.Submitted, s.Handed = e.Work, e.Message, true, a.ID
	s.log("submitted", e.Seat, "%s", Title(e.Message))
	s.gate()
	return nil
}

// Asked is a seat's `ask` (NeedQuestion) or `blocked` (NeedBlocked).
type Asked struct {
	Seat string
	Need Need
	Text string
}

func (e Asked) apply(s *step) error {
	a, ok := s.AssignmentOf(e.Seat)
	hold := Hold{Need: e.Need, Seat: e.Seat, Text: e.Text, Question: e.Text, ToOwner: s.withOwner()}
	switch {
	case !ok:
		return ErrStale
	case a.Kind == KindQuestion:
		s.passOn(e.Seat + " cannot answer it: " + e.Text)
	case e.Need == NeedQuestion && a.Taker().Role != RoleLead && s.spec.Has(RoleLead) && s.LeadAsked < maxLeadQuestions:
		s.stop(false)
		s.Asking, s.LeadAsked = &hold, s.LeadAsked+1
		s.log("asked", e.Seat, "%s", Title(e.Text))
		s.open(KindQuestion, Triage)
	default:
		s.hold(hold)
	}
	return nil
}

// TurnEnded says that a seat is idle with its assignment still open, after the
// brief that effect Brief wrote. Error is why the turn failed, if it did. A turn
// that was Cut, by a restart or a usage limit, is not held against the seat.
type TurnEnded struct {
	Brief int
	Cut   bool
	Error string
}

func (e TurnEnded) apply(s *step) error {
	i := slices.IndexFunc(s.Open, func(a Assignment) bool { return a.Brief == e.Brief && a.Seat != "" })
	if i < 0 || s.Awaits(e.Brief) {
		return ErrStale
	}
	a := &s.Open[i]
	tool := s.Tool(*a)
	switch {
	case e.Cut:
		s.log("resumed", a.Seat, "briefed again")
	case a.Reminders < maxReminders:
		a.Reminders++
		s.log("reminded", a.Seat, "the turn ended without %s", tool)
	case a.Kind == KindQuestion:
		s.passOn(a.Seat + " has not answered it.")
		return nil
	default:
		why := ""
		if e.Error != "" {
			why = " (" + Title(e.Error) + ")"
		}
		s.hold(Hold{Need: NeedSilent, Seat: a.Seat, ToOwner: s.withOwner(), Text: fmt.Sprintf(
			"%s ended %d turns without calling %s%s. Look with `rig capture %[1]s`, then `rig retry %[5]s`.",
			a.Seat, maxReminders+1, tool, why, s.ID)})
		return nil
	}
	s.brief(a)
	return nil
}

// Unseated says that a seat has left the team, or has changed its role.
type Unseated struct{ Seat string }

func (e Unseated) apply(s *step) error {
	a, open := s.AssignmentOf(e.Seat)
	switch {
	case open && a.Kind == KindReview:
		if s.close(a); len(s.Open) == 0 {
			s.gate()
		}
	case open && a.Kind == KindQuestion:
		s.passOn("The lead has left.")
	case open:
		s.stop(false)
		s.begin()
	case s.Owner == e.Seat:
		s.Owner = ""
	default:
		return ErrStale
	}
	return nil
}

// Stranded says that a waiting assignment, or with none an approved task, cannot go on as things stand.
type Stranded struct {
	Assignment int
	Hold       Hold
}

func (e Stranded) apply(s *step) error {
	waits := slices.ContainsFunc(s.Open, func(a Assignment) bool { return a.ID == e.Assignment && a.Seat == "" })
	switch {
	case !waits && (e.Assignment != 0 || !s.resting()):
		return ErrStale
	case s.Asking != nil:
		s.passOn("The rig has no lead any more.")
		return nil
	}
	e.Hold.ToOwner = s.withOwner()
	s.hold(e.Hold)
	return nil
}
