package rig

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// passedLog is how much of a passing check's log is kept: enough for its summary.
const passedLog = 2 << 10

// Committed says that the submitted work is now the commit Candidate.
type Committed struct {
	Effect    int
	Candidate string
	Changes   []Change
}

func (e Committed) apply(s *step) error {
	if _, err := s.finish(e.Effect, DoCommit); err != nil {
		return err
	}
	s.Candidate, s.Work, s.Submitted = e.Candidate, e.Candidate, false
	s.Versions = append(s.Versions, Version{e.Candidate, s.Base, s.Round, s.Tree})
	s.Survey = s.survey(e.Changes)
	s.log("committed", "", "%s on %s", Short(e.Candidate), Short(s.Base))
	if len(s.Survey.Steering) > 0 {
		s.log("steering", "", "it changes what configures rig, agents or git hooks: %s", strings.Join(s.Survey.Steering, ", "))
	}
	// A plan is binding until the owner has given a reason, or the user has spoken since.
	if missing := strings.Join(s.Survey.Missing, ", "); missing != "" && !s.disputed(PlanFinding) && s.userNotes() == s.Plan.Notes {
		s.log("incomplete", "", "the plan promised %s", missing)
		s.sendBack(Back{Cause: CausePlan, Detail: missing}, "the change still lacks "+missing+", which the plan promised")
		return nil
	}
	s.gate()
	return nil
}

// HookRefused says that a commit hook turned the work down.
type HookRefused struct {
	Effect int
	Log    string
}

func (e HookRefused) apply(s *step) error {
	if _, err := s.finish(e.Effect, DoCommit); err != nil {
		return err
	}
	s.log("hook_failed", "", "a commit hook refused the change")
	s.sendBack(Back{Cause: CauseHook, Detail: e.Log}, "a commit hook still refuses it: "+Title(e.Log))
	return nil
}

// Checked carries a run of the checks. OnBase lists the failed ones that fail on the base too.
type Checked struct {
	Effect  int
	Results []Check
	OnBase  []string
}

func (e Checked) apply(s *step) error {
	if _, err := s.finish(e.Effect, DoCheck); err != nil {
		return err
	}
	var failed, inherited []string
	for _, check := range e.Results {
		check.Round = s.Round
		if check.Passed {
			check.Log = Tail(check.Log, passedLog)
			s.log("check_passed", "", "%s", check.Command)
		} else {
			failed = append(failed, check.Command)
			s.log("check_failed", "", "%s", check.Command)
			if slices.Contains(e.OnBase, check.Command) && !slices.Contains(s.Waived, check.Command) {
				inherited = append(inherited, check.Command)
			}
		}
		if check.Flaky {
			s.log("check_flaky", "", "%s has both passed and failed on the same files", check.Command)
		}
		s.Checks = append(s.Checks, check)
	}
	switch {
	case len(failed) == 0:
		s.gate()
	case len(inherited) > 0:
		s.Back, s.Waived = &Back{Cause: CauseChecks}, append(s.Waived, inherited...)
		s.hold(Hold{Need: NeedBaseCheck, ToOwner: true, Text: fmt.Sprintf(
			"%s fails on the base commit %s too, so no fix round was used. Mend %s or the check, or leave it to the owner; either way, go on with `rig retry %s`.",
			Quoted(inherited), Short(s.Base), s.Branch, s.ID)})
	case s.Approved() || s.Owner == "":
		// The owner's work passed or was never at fault: a rebase or the user brought it here.
		s.Back = &Back{Cause: CauseChecks}
		if last := len(s.Versions) - 1; last >= 0 && s.Versions[last].Base != s.Base {
			s.Back.Detail = "What it builds on has moved since it was submitted, and rig has rebased it."
		}
		s.toOwner()
	default:
		s.sendBack(Back{Cause: CauseChecks}, Quoted(failed)+" still fails")
	}
	return nil
}

// Proved carries what rig found out for the reviewers by running things itself.
type Proved struct {
	Effect int
	Text   string
}

func (e Proved) apply(s *step) error {
	if _, err := s.finish(e.Effect, DoProve); err != nil {
		return err
	}
	s.Proof = &Proof{Version: len(s.Versions), Text: e.Text}
	s.log("proof", "", "%s", Title(e.Text))
	s.gate()
	return nil
}

// Published says that the candidate is in a pull request.
type Published struct {
	Effect int
	URL    string
}

func (e Published) apply(s *step) error {
	if _, err := s.finish(e.Effect, DoPublish); err != nil {
		return err
	}
	s.State, s.URL = Done, e.URL
	s.log(string(Done), "", "%s", e.URL)
	return nil
}

// TurnToLand lets a task that waits in Landing go ahead. Only one does at a time,
// so that the others are not rebased and checked on a tip that is about to move.
type TurnToLand struct{}

func (TurnToLand) apply(s *step) error {
	if s.State != Landing || !s.resting() {
		return ErrStale
	}
	s.gate()
	return nil
}

// Merged says that the branch now holds the candidate.
type Merged struct{ Effect int }

func (e Merged) apply(s *step) error {
	if _, err := s.finish(e.Effect, DoLand); err != nil {
		return err
	}
	s.State, s.Landed = Landed, s.Candidate
	s.log(string(Landed), "", "%s on %s%s", Short(s.Landed), s.Branch, s.unchecked())
	return nil
}

// Moved says that the branch is no longer at the task's base.
type Moved struct{ Effect int }

func (e Moved) apply(s *step) error {
	if _, err := s.finish(e.Effect, DoLand); err != nil {
		return err
	}
	s.Onto = ""
	s.start(Effect{Do: DoRebase})
	return nil
}

// Obstructed says that landing would harm the user's own work.
type Obstructed struct {
	Effect int
	Cause  string
}

func (e Obstructed) apply(s *step) error {
	if _, err := s.finish(e.Effect, DoLand); err != nil {
		return err
	}
	s.State = Ready
	s.raise(Hold{Need: NeedLanding, Text: e.Cause})
	return nil
}

// Rebased carries the change as Commit on a new Base. Same says that it is byte
// for byte the change it was. With a Problem, Commit is only work for an owner.
type Rebased struct {
	Effect       int
	Base, Commit string
	Same         bool
	Problem      *Back
}

func (e Rebased) apply(s *step) error {
	if _, err := s.finish(e.Effect, DoRebase); err != nil {
		return err
	}
	if s.Unstacked = false; s.State == Queued {
		s.moveWork(e)
		return nil
	}
	if e.Base == s.Base {
		s.gate()
		return nil
	}
	approved := s.Approved()
	s.Base, s.Work = e.Base, e.Commit
	s.Epoch++
	if e.Problem != nil {
		s.log("rebased", "", "onto %s, which needs an owner (%s)", Short(e.Base), e.Problem.Cause)
		s.Back, s.Candidate = e.Problem, ""
		s.toOwner()
		return nil
	}
	s.log("rebased", "", "%s is now %s on %s", Short(s.Candidate), Short(e.Commit), Short(e.Base))
	s.Candidate = e.Commit
	switch {
	case approved && !e.Same:
		s.Back = &Back{Cause: CauseRebase}
		s.toOwner()
		return nil
	case approved:
		carried := *s.Approval
		carried.Covers, s.Approval = e.Commit, &carried
	case len(s.LatestReviews()) > 0:
		// Only a whole approval carries over. These rulings were on another commit, so it is reviewed anew.
		s.Versions = append(s.Versions, Version{Candidate: e.Commit, Base: e.Base, Round: s.Round})
	}
	s.gate()
	return nil
}

// moveWork takes in the rebase of work that is still an owner's.
func (s *step) moveWork(e Rebased) {
	if e.Base != s.Base {
		s.log("rebased", "", "the work so far is now on %s", Short(e.Base))
		s.Base, s.Work, s.Candidate, s.Approval, s.Back = e.Base, e.Commit, "", nil, cmp.Or(e.Problem, s.Back)
		s.Epoch++
	}
	s.begin()
}

// Failed says that an effect could not be carried out, for a cause that the user has to remove.
type Failed struct {
	Effect int
	Cause  string
}

func (e Failed) apply(s *step) error {
	effect, err := s.finish(e.Effect)
	if err != nil {
		return err
	}
	if effect.Do == DoRelease {
		// The edits stay where they are: no worktree is reset until they have been saved.
		s.log("error", effect.Seat, "its edits could not be saved: %s", e.Cause)
		return nil
	}
	s.hold(Hold{Need: NeedError, Seat: effect.Seat, ToOwner: s.withOwner(), Text: fmt.Sprintf(
		"%s\nThe work is kept. Go on with `rig retry %s`.", strings.TrimSpace(e.Cause), s.ID)})
	return nil
}
