package rig

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Created is the first event of every task.
type Created struct{}

func (Created) apply(s *step) error {
	if s.State != "" {
		return ErrStale
	}
	s.Created, s.Branch = s.now, cmp.Or(s.Branch, s.spec.Branch)
	s.log(string(Queued), strings.TrimPrefix(s.AddedBy, FromRig), "%s", s.Title)
	s.begin()
	return nil
}

// LandRequested is `rig land`. Candidate, if given, is the commit that the user has looked at.
type LandRequested struct {
	Candidate string
	Force     bool
	Checked   bool // the user vouches for the STEP's manual items
	Unasked   bool // it is the rig's own, under `land: auto` or `pr`
}

func (e LandRequested) apply(s *step) error {
	escalated := s.State == NeedsYou && s.hasCommit()
	reviewed := s.Approval != nil && Names(e.Candidate, s.Approval.Reviewed)
	switch {
	case s.Rules.Report:
		return fmt.Errorf("%s ends in a report, so it has nothing to land. See `rig report %[1]s`.", s.ID)
	case len(s.Children) > 0 && e.Candidate != "":
		return fmt.Errorf("%s has been split and has no commit of its own, so nothing was landed. Leave out --candidate, or land its parts one by one.", s.ID)
	// An approved task that only an error has stopped needs no override.
	case escalated && !e.Force && (s.Hold.Need != NeedError || !s.Approved() || !s.passed(s.Commands(s.spec))):
		return fmt.Errorf("%s is %s, not ready, so nothing was landed. See `rig show %[1]s`; only `rig land %[1]s --force` lands it as it is.", s.ID, s.State)
	case !escalated && s.State != Ready && s.State != Landing && s.State != Landed && s.URL == "":
		return fmt.Errorf("%s is %s, not ready, so nothing was landed. See `rig show %[1]s`, or wait with `rig wait %[1]s`.", s.ID, s.State)
	case e.Candidate != "" && !Names(e.Candidate, s.Candidate) && !reviewed:
		return fmt.Errorf("The candidate of %s is %s, not %s, so nothing was landed. Look at it with `rig diff %[1]s`.", s.ID, Short(s.Candidate), e.Candidate)
	case escalated:
		if unchecked := !s.passed(s.Commands(s.spec)); unchecked || !s.Approved() {
			s.Approval = &Approval{Seat: FromUser, Reviewed: s.Candidate, Covers: s.Candidate, Forced: true, Unchecked: unchecked}
			s.log("forced", "", "%s, by the user's override", Short(s.Candidate))
		}
	case s.State != Ready:
		return ErrStale
	case e.Unasked && s.awaitsChecking():
		return nil
	}
	if e.Checked {
		s.vouch(true)
	}
	s.State, s.Hold, s.Held = Landing, nil, ""
	return nil
}

// changeable refuses a task that is past the point where the user can turn it around.
func (s *step) changeable() error {
	switch {
	case s.State == Landed:
		return fmt.Errorf("%s has landed. Send a new task to change it.", s.ID)
	case s.State == Done:
		return fmt.Errorf("%s is done. Send a new task to change it.", s.ID)
	case s.Doing(DoLand) || s.Doing(DoPublish):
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
	if len(s.Children)+len(s.Parts) > 0 {
		return fmt.Errorf("%s has been split, so revise one of its parts. `rig show %[1]s` lists them.", s.ID)
	}
	s.log("revised", "", "%s", Title(e.Text))
	s.note(e.Text)
	s.renew()
	switch {
	case s.Rules.Report:
		s.Versions = append(s.Versions, Version{Candidate: s.Candidate, Base: s.Base}) // so that it is read again
	case !s.withOwner():
		s.Back = &Back{Cause: CauseUser}
	default:
		s.reopenPlan()
	}
	s.stop(true)
	s.Spent, s.Decided = 0, len(s.Versions)
	s.begin()
	return nil
}

func (s *step) note(text string) {
	note := Note{Text: text}
	if hold := cmp.Or(s.Hold, s.Asking); hold != nil {
		note.Question = hold.Question
	}
	s.Notes = append(s.Notes, note)
}

var assents = strings.Split("y,yes,ok,okay,go,go ahead,go on,continue,proceed,allow,approve,approved,confirm,confirmed,accept,lgtm,looks good", ",")

// Assents reports whether an answer is a plain yes.
func Assents(answer string) bool {
	first, more, _ := strings.Cut(strings.Trim(strings.ToLower(answer), ".!"), ", ")
	return slices.Contains(assents, first) && (more == "" || slices.Contains(assents, more))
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
	case NeedManual:
		return fmt.Errorf("%s waits to be landed, not for an answer. Use `rig land %[1]s --checked`, or `rig revise %[1]s TEXT`.", s.ID)
	case NeedHandoff:
		return fmt.Errorf("%s is paused for a handoff, and waits for no answer. Go on with `rig retry %[1]s`.", s.ID)
	case NeedDependency:
		s.After, s.Onto, s.Unstacked = s.Hold.After, "", s.Base != ""
	case NeedPlan, NeedConfirm:
		if !Assents(e.Text) {
			return Revised(e).apply(s) // a change for the planner to make
		}
		s.resume()
		return nil
	case NeedBudget:
		if !Assents(e.Text) {
			return fmt.Errorf("%s stays paused. Answer yes to spend more on it, or use `rig revise %[1]s TEXT` or `rig cancel %[1]s`.", s.ID)
		}
		s.resume()
		return nil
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
	switch {
	case s.State == Ready && s.Hold != nil:
		return LandRequested{}.apply(s)
	case s.Hold != nil:
		s.resume()
	case s.Seat() != "" && len(s.Open) > 0:
		for i := range s.Open {
			if a := &s.Open[i]; a.Seat != "" {
				a.Reminders = 0
				s.brief(a)
			}
		}
	case len(s.Children) > 0 && !s.State.Finished():
		return fmt.Errorf("%s has been split, so retry the part that has stopped. `rig show %[1]s` lists them.", s.ID)
	default:
		return fmt.Errorf("%s is %s, so there is nothing to retry. See `rig show %[1]s`.", s.ID, s.State)
	}
	return nil
}

// resume lets a held task go on from where it stopped.
func (s *step) resume() {
	s.renew()
	switch {
	case s.Hold.Before != nil:
		s.raise(*s.Hold.Before)
	case s.Hold.Need == NeedRounds, s.Hold.Need == NeedDispute:
		s.Round, s.Spent, s.Decided = s.Round+1, 1, len(s.Versions)
		s.toOwner()
	case s.Hold.Need == NeedPlan, s.Hold.Need == NeedConfirm:
		s.lockPlan("by the user")
		s.toOwner()
	case s.Hold.Need == NeedBaseCheck, s.Hold.Need == NeedStep && !s.Hold.ToOwner:
		// The user may have mended the branch, so look there before any tokens are spent.
		s.State, s.Hold = Checking, nil
		s.start(Effect{Do: DoRebase})
	case s.Hold.Need == NeedStep && s.Base == "":
		s.Onto = "" // what it builds on may have landed since, and is looked up again with its seat
		s.begin()
	case s.Hold.Need == NeedStep && !s.Doing(DoRelease):
		// Its base will hold it for ever, so the unfinished work moves to where that may be settled.
		s.State, s.Hold = Queued, nil
		s.start(Effect{Do: DoRebase})
	default:
		s.goOn(s.Hold.ToOwner)
	}
}

// Dropped is `rig cancel`. The work is kept, and `rig retry` brings the task back.
type Dropped struct {
	With TaskID // the split task whose cancelling this is part of
}

func (e Dropped) apply(s *step) error {
	if s.State == Cancelled {
		return ErrStale
	}
	if err := s.changeable(); err != nil {
		return err
	}
	hold := &Hold{Text: "Cancelled by the user.", With: e.With, ToOwner: s.withOwner()}
	s.stop(true)
	s.State, s.Hold, s.Asking, s.Held = Cancelled, hold, nil, ""
	s.log(string(Cancelled), "", "by the user; `rig retry %s` brings it back", s.ID)
	return nil
}
