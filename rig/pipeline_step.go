package rig

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// These events tie a task to a STEP among the project's documents.

// maxExtras bounds the files that seats may ask for beyond a STEP's context.
const maxExtras = 50

// StepRef is what a task knows of its STEP.
type StepRef struct {
	ID string `json:"id"`
	Reading
	// Replan sets aside a plan that the document holds as ready; Adopted says that the task's plan is that one.
	Replan  bool `json:"replan,omitempty"`
	Adopted bool `json:"adopted,omitempty"`
	// Waits are the STEPs that it depends on, which are neither complete nor queued.
	Waits  []string `json:"waits,omitempty"`
	Extras []Extra  `json:"extras,omitempty"`
	// Checked says that the user has vouched for the manual items.
	Checked bool `json:"checked,omitempty"`
	// Records is rig's own commit of the STEP's status and reports, on top of the candidate RecordsOf.
	Records   string `json:"records,omitempty"`
	RecordsOf string `json:"records_of,omitempty"`
}

// Reading is a STEP as it stands in one commit.
type Reading struct {
	At       string   `json:"at,omitempty"`
	Path     string   `json:"path,omitempty"`
	Basis    string   `json:"basis,omitempty"`
	PlanHash string   `json:"plan_hash,omitempty"` // of the plan in the document
	Commands []string `json:"commands,omitempty"`
	Manual   []string `json:"manual,omitempty"`
}

// Same reports whether a plan made on the one reading holds for the other.
func (r Reading) Same(other Reading) bool {
	return r.Basis == other.Basis && r.PlanHash == other.PlanHash
}

// Extra is a file that a seat has asked for beyond its context.
type Extra struct {
	Seat   string `json:"seat"`
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// StepID is the task's STEP, or "".
func (t Task) StepID() string { return cmp.Or(t.Step, &StepRef{}).ID }

// Commands lists the checks that the task's candidates have to pass.
func (t Task) Commands(spec Spec) []string {
	commands := slices.Clone(spec.Checks)
	for _, command := range cmp.Or(t.Step, &StepRef{}).Commands {
		if !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	return commands
}

// Head is the commit that the branch is moved to: the candidate, or its records.
func (t Task) Head() string {
	if t.Step != nil && t.Step.RecordsOf != "" && t.Step.RecordsOf == t.Candidate {
		return t.Step.Records
	}
	return t.Candidate
}

func (s *step) changeStep(change func(*StepRef)) {
	ref := *s.Step
	change(&ref)
	s.Step = &ref
}

// Admitted carries the STEP as the task's base has it, or the Causes for which it cannot go on.
type Admitted struct {
	Effect int
	Reading
	Causes, Waits []string
	After         []TaskID // the tasks of the STEPs that it depends on
	// Plan is the document's own, if that is ready; Stale, why it is not although it claims to be.
	Plan, Stale string
}

func (e Admitted) apply(s *step) error {
	if _, err := s.finish(e.Effect, DoAdmit); err != nil {
		return err
	}
	for _, id := range e.After {
		if s.Base == "" && !slices.Contains(s.After, id) {
			s.After = append(s.After, id)
		}
	}
	if len(e.Causes) > 0 {
		s.changeStep(func(ref *StepRef) { ref.At, ref.Waits = "", e.Waits })
		where := s.Branch
		if s.Onto != "" {
			where += ", and the work that it builds on (" + List(s.After) + ") has landed"
		}
		s.hold(Hold{Need: NeedStep, ToOwner: s.withOwner(), Text: fmt.Sprintf(
			"%s is held: %s\nOnce that is settled on %s, go on with `rig retry %s`.", s.Step.ID, strings.Join(e.Causes, "\n"), where, s.ID)})
		return nil
	}
	was := s.Step.Reading
	s.changeStep(func(ref *StepRef) { ref.Reading, ref.Waits = e.Reading, nil })
	if was.Basis != "" && was.Same(e.Reading) {
		s.goOn(s.withOwner())
		return nil
	}
	if was.Basis != "" {
		s.goStale()
	}
	s.adopt(e)
	s.begin()
	return nil
}

// goStale takes back all that was decided under a contract that has since changed.
func (s *step) goStale() {
	if s.Plan == nil && s.LastOwner == "" {
		return
	}
	text := fmt.Sprintf("%s, its plan or a document that it rests on has changed on %s. Any earlier plan and approval are void.", s.Step.ID, s.Branch)
	s.log("stale", "", "%s", text)
	s.Notes = append(s.Notes, Note{From: strings.Trim(FromRig, "()"), Text: text})
	s.Owner, s.Approval, s.Decided = "", nil, len(s.Versions)
	if s.Plan != nil && s.spec.Has(RolePlanner) {
		s.changePlan(func(p *Plan) { p.Status, p.Attacks = PlanRejected, 0 })
	} else {
		s.Plan = nil
	}
	if s.LastOwner != "" && (s.Back == nil || s.Candidate != "") {
		s.Back = &Back{Cause: CauseContract}
	}
	s.Candidate = "" // it stays as the work to start from
}

// adopt takes the document's own plan, if that has been reviewed and still holds.
func (s *step) adopt(e Admitted) {
	s.changeStep(func(ref *StepRef) { ref.Adopted = e.Plan != "" && !ref.Replan })
	if s.Step.Adopted {
		s.Plan = &Plan{Text: e.Plan, Files: []string{}, Hash: strings.TrimPrefix(e.PlanHash, "sha256:")}
		s.lockPlan("as " + s.Step.ID + " holds it")
	} else if e.Stale != "" {
		s.log("stale", "", "the plan in %s is not used: %s", s.Step.ID, e.Stale)
	}
}

// Reread has the STEP read anew: with Effect, since that brief has found it changed; without, since what it waits for is queued now.
type Reread struct{ Effect int }

func (e Reread) apply(s *step) error {
	switch {
	case e.Effect == 0 && s.State == NeedsYou && s.Hold.Need == NeedStep:
		s.resume()
		return nil
	case s.Step == nil || !s.Awaits(e.Effect):
		return ErrStale
	}
	s.changeStep(func(ref *StepRef) { ref.At = "" })
	toOwner := s.withOwner()
	s.stop(false)
	s.goOn(toOwner)
	return nil
}

// Expanded is a seat's `context`.
type Expanded Extra

func (e Expanded) apply(s *step) error {
	switch {
	case s.Step == nil, slices.Contains(s.Step.Extras, Extra(e)):
		return ErrStale
	case len(s.Step.Extras) >= maxExtras:
		return fmt.Errorf("Seats have asked for %d more files for %s, which is the limit. Go on with what you have, or use `ask`.", maxExtras, s.Step.ID)
	}
	s.changeStep(func(ref *StepRef) { ref.Extras = append(slices.Clone(ref.Extras), Extra(e)) })
	s.log("context", e.Seat, "%s: %s", e.Path, Title(e.Reason))
	return nil
}

// Recorded says that the STEP's records are in Commit, on top of the candidate.
type Recorded struct {
	Effect int
	Commit string
}

func (e Recorded) apply(s *step) error {
	if _, err := s.finish(e.Effect, DoRecord); err != nil {
		return err
	}
	s.changeStep(func(ref *StepRef) { ref.Records, ref.RecordsOf = e.Commit, s.Candidate })
	s.gate()
	return nil
}

// vouch sets whether the user has checked the manual items. Records that say otherwise are made anew.
func (s *step) vouch(checked bool) {
	if s.Step != nil && s.Step.Checked != checked {
		s.changeStep(func(ref *StepRef) { ref.Checked, ref.RecordsOf = checked, "" })
	}
}

// awaitsChecking stops a task that would land by itself, if its STEP has items that only a person can check.
func (s *step) awaitsChecking() bool {
	if s.Step == nil || len(s.Step.Manual) == 0 || s.spec.Land != LandAuto {
		return false
	}
	s.State, s.Owner = Ready, ""
	s.raise(Hold{Need: NeedManual, Text: fmt.Sprintf(
		"%s is approved, and leaves these for you to check:\n- %s\nThen `rig land %s --checked`.", s.Step.ID, strings.Join(s.Step.Manual, "\n- "), s.ID)})
	return true
}
