package rig

import (
	"fmt"
	"slices"
	"strings"
)

// maxReminders is how often a brief is repeated to a seat that ends its turn with the assignment open.
const maxReminders = 2

// Assigned gives a waiting assignment to a free seat.
type Assigned struct {
	Assignment int
	Seat       string
}

func (e Assigned) apply(s *step) error {
	i := slices.IndexFunc(s.Open, func(a Assignment) bool { return a.ID == e.Assignment && a.Seat == "" })
	seat, _ := s.spec.Seat(e.Seat)
	if i < 0 || s.Doing(DoRelease) || !s.fits(s.Open[i], seat) {
		return ErrStale
	}
	s.seat(&s.Open[i], e.Seat)
	return nil
}

// Briefed says that the seat's worktree is ready, on Base, and its brief is in its mailbox.
type Briefed struct {
	Effect int
	Base   string
}

func (e Briefed) apply(s *step) error {
	_, err := s.finish(e.Effect, DoBrief)
	if s.Base == "" {
		s.Base = e.Base
	}
	return err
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
}

func (e Submitted) apply(s *step) error {
	a, ok := s.AssignmentOf(e.Seat)
	if !ok || a.Kind.Role() != RoleOwner || s.Base == "" {
		return fmt.Errorf("%s is not yours to submit now. End your turn; rig will message you when there is work.", s.ID)
	}
	s.closeStage()
	s.Work, s.Message, s.Submitted, s.Handed = e.Work, e.Message, true, a.ID
	s.log("submitted", e.Seat, "%s", Title(e.Message))
	s.gate()
	return nil
}

// Judged is a reviewer's `verdict`.
type Judged struct {
	Seat    string
	Verdict Verdict
}

func (e Judged) apply(s *step) error {
	v := e.Verdict
	if slices.Contains(s.Authors, e.Seat) {
		return fmt.Errorf("You wrote part of %s, so you cannot review it. End your turn; another seat will.", s.ID)
	}
	a, ok := s.AssignmentOf(e.Seat)
	if !ok || a.Kind != KindReview {
		if s.HasVerdict(e.Seat, v) {
			return ErrStale
		}
		return fmt.Errorf("You have no open review of %s. End your turn; rig will message you when there is one.", s.ID)
	}
	if !Names(v.Candidate, s.Candidate) {
		return fmt.Errorf("That verdict is for another commit. Review the candidate %s, and name it in your verdict.", s.Candidate)
	}
	if err := v.validate(); err != nil {
		return err
	}
	s.closeStage()
	s.Reviews = append(s.Reviews, Review{
		Seat: e.Seat, Candidate: s.Candidate, Decision: v.Decision, Summary: v.Summary,
		HowToVerify: v.HowToVerify, Findings: append([]Finding{}, v.Findings...), Round: s.Round, Time: s.now,
	})
	if v.Decision == Reject {
		s.log("rejected", e.Seat, "%s: %s", Short(s.Candidate), Title(v.Summary))
		s.sendBack(Back{Cause: CauseReview}, e.Seat+" still rejects it: "+strings.TrimSuffix(Title(v.Summary), "."))
		return nil
	}
	s.log("approved", e.Seat, "%s: %s", Short(s.Candidate), Title(v.Summary))
	s.Approval = &Approval{Seat: e.Seat, Reviewed: s.Candidate, Covers: s.Candidate}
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
	if _, ok := s.AssignmentOf(e.Seat); !ok {
		return ErrStale
	}
	s.hold(Hold{Need: e.Need, Seat: e.Seat, Text: e.Text, Question: e.Text, ToOwner: s.withOwner()})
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
	tool := "submit"
	if a.Kind == KindReview {
		tool = "verdict"
	}
	switch {
	case e.Cut:
		s.log("resumed", a.Seat, "briefed again")
	case a.Reminders < maxReminders:
		a.Reminders++
		s.log("reminded", a.Seat, "the turn ended without %s", tool)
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
		s.closeStage()
		s.gate()
	case open:
		s.stop(false)
		s.toOwner()
	case s.Owner == e.Seat:
		s.Owner = ""
	default:
		return ErrStale
	}
	return nil
}

// Stranded says that a waiting assignment can never get a seat as things stand.
type Stranded struct {
	Assignment int
	Need       Need
	Text       string
}

func (e Stranded) apply(s *step) error {
	if !slices.ContainsFunc(s.Open, func(a Assignment) bool { return a.ID == e.Assignment && a.Seat == "" }) {
		return ErrStale
	}
	s.hold(Hold{Need: e.Need, Text: e.Text, ToOwner: s.withOwner()})
	return nil
}
