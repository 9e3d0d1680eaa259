package rig

import (
	"crypto/sha256"
	"fmt"
	"path"
	"strings"
)

// maxDebate is how many times a plan is attacked before it goes to the user.
const maxDebate = 3

// PlanFinding is the id under which an owner disputes a file of the plan.
const PlanFinding = "plan"

// PlanStatus is how far a plan has come.
type PlanStatus string

// The states of a plan.
const (
	PlanDraft    PlanStatus = "draft"
	PlanRejected PlanStatus = "rejected" // by the checker or the user: the planner has it again
	PlanAgreed   PlanStatus = "agreed"
	PlanLocked   PlanStatus = "locked"
)

// Plan is a planner's proposal.
type Plan struct {
	Text   string     `json:"text"`
	Files  []string   `json:"files"`
	Hash   string     `json:"hash"`
	Seat   string     `json:"seat"`
	Status PlanStatus `json:"status"`
	// Attacks counts its reviews since a person last decided; Notes, the user's notes when it was locked.
	Attacks int `json:"attacks,omitempty"`
	Notes   int `json:"notes,omitempty"`
}

func (s *step) changePlan(change func(*Plan)) {
	plan := *s.Plan
	change(&plan)
	s.Plan = &plan
}

// plan opens the next stage of planning, and reports whether there is one.
func (s *step) plan() bool {
	switch {
	case s.Plan == nil && (s.Level < DefaultLevel || s.LastOwner != "" || !s.spec.Has(RolePlanner)), s.Plan != nil && s.Plan.Status == PlanLocked:
		return false
	case s.Plan == nil, s.Plan.Status == PlanRejected:
		s.open(KindPlan, Queued)
	case s.Plan.Status == PlanDraft && !s.NoDebate:
		s.open(KindPlanReview, PlanReview)
	case s.Level == MaxLevel:
		s.hold(Hold{Need: NeedConfirm, ToOwner: true, Text: fmt.Sprintf(
			"The plan is ready for you to confirm. Read it with `rig show %s`, then `rig answer %[1]s yes`, or answer with what should change.", s.ID)})
	default:
		s.lockPlan("as " + string(s.Plan.Status))
		return false
	}
	return true
}

func (s *step) lockPlan(how string) {
	s.changePlan(func(p *Plan) { p.Status, p.Notes = PlanLocked, s.userNotes() })
	s.log("plan_locked", "", "%s, %s", Short(s.Plan.Hash), how)
}

func (t Task) userNotes() (count int) {
	for _, note := range t.Notes {
		if note.From == "" {
			count++
		}
	}
	return count
}

// reopenPlan gives a plan that is not locked yet back to the planner, for the user's changes.
func (s *step) reopenPlan() {
	if s.Plan != nil && s.Plan.Status != PlanLocked {
		s.changePlan(func(p *Plan) { p.Status, p.Attacks = PlanRejected, 0 })
	}
}

// Planned is a planner's `plan`.
type Planned struct {
	Seat, Text string
	Files      []string
}

func (e Planned) apply(s *step) error {
	if _, err := s.finishing(e.Seat, KindPlan); err != nil {
		return err
	}
	plan := Plan{Text: e.Text, Files: []string{}, Seat: e.Seat, Status: PlanDraft}
	for _, file := range e.Files {
		clean := path.Clean(strings.TrimSpace(file))
		if path.IsAbs(clean) || clean == "." || clean == ".." || strings.HasPrefix(clean, "../") || strings.Contains(clean, "\n") {
			return fmt.Errorf("%q is not a file in the repository. Give paths from its root, and call plan again.", file)
		}
		plan.Files = append(plan.Files, clean)
	}
	plan.Hash = fmt.Sprintf("%x", sha256.Sum256([]byte(e.Text+"\x00"+strings.Join(plan.Files, "\n"))))
	if s.Plan != nil {
		plan.Attacks = s.Plan.Attacks
	}
	s.Plan = &plan
	s.log("planned", e.Seat, "%s: %s", Short(plan.Hash), Title(e.Text))
	s.begin()
	return nil
}

// debate takes a checker's verdict on the plan.
func (s *step) debate(review Review) {
	s.Debate = append(s.Debate, review)
	s.changePlan(func(p *Plan) {
		if p.Status, p.Attacks = PlanAgreed, p.Attacks+1; review.Decision == Reject {
			p.Status = PlanRejected
		}
	})
	if review.Decision == Reject && s.Plan.Attacks >= maxDebate {
		s.hold(Hold{Need: NeedPlan, ToOwner: true, Text: fmt.Sprintf(
			"After %s, %s still rejects the plan: %s\nRead both sides with `rig show %s`. `rig answer %[4]s yes` takes the plan as it is; any other answer goes to the planner.",
			Count(maxDebate, "round"), review.Seat, Title(review.Summary), s.ID)})
		return
	}
	s.begin()
}
