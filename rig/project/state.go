package project

import (
	"cmp"
	"slices"
	"strings"

	"rig/rig"
)

// State is the whole project as a graph. Its JSON follows the Harness's Project State API.
type State struct {
	SchemaVersion int `json:"schemaVersion"`
	// Status is BLOCKED if a document cannot be read, and Integrity is degraded if there is any diagnostic.
	Status    string `json:"status"`
	Integrity string `json:"integrity"`
	Project   struct {
		Name string `json:"name"`
	} `json:"project"`
	Summary     map[string]int     `json:"summary"` // counts, by type of node and by readiness
	Steps       []rig.StepStanding `json:"steps"`
	Graph       Graph              `json:"graph"`
	Insights    Insights           `json:"insights"`
	Diagnostics []Diagnostic       `json:"diagnostics"`
	Sources     map[string]string  `json:"sources"`
}

// The values of a status.
const (
	StatusPass    = "PASS"
	StatusBlocked = "BLOCKED"

	degraded = "degraded"
)

// Diagnostic is one fault of the documents.
type Diagnostic struct {
	Code    Code   `json:"code"`
	Source  string `json:"source"` // the id of the document that has it
	Target  string `json:"target,omitempty"`
	Message string `json:"message"`
}

// Code is a kind of diagnostic.
type Code string

// The codes.
const (
	InvalidDocument  Code = "INVALID_DOCUMENT"
	MissingReference Code = "MISSING_REFERENCE"
	OneSidedLink     Code = "ONE_SIDED_LINK"
	DependencyCycle  Code = "DEPENDENCY_CYCLE"
)

// PlanFacts has a stored plan's hash beside that of its text as it is now.
type PlanFacts struct {
	Status      string `json:"status"`
	Revision    int    `json:"revision"`
	StoredHash  string `json:"storedContentHash,omitempty"`
	ContentHash string `json:"contentHash"`
	Ready       bool   `json:"ready"`
	WhyNot      string `json:"whyNot,omitempty"`
}

// PlanFacts returns nil for a STEP that cannot be read.
func (p *Project) PlanFacts(id string) *PlanFacts {
	d, err := p.step(id)
	if err != nil {
		return nil
	}
	facts := &PlanFacts{Status: d.Plan.Status, Revision: d.Plan.Revision, StoredHash: d.Plan.ContentHash, ContentHash: digest(d.section(planSection))}
	if facts.Ready, facts.WhyNot, err = p.PlanReady(id); err != nil {
		facts.WhyNot = Cause(err)
	}
	return facts
}

// Unreadable is the state of a project that could not be opened.
func Unreadable(err error) State {
	return State{SchemaVersion: 1, Status: StatusBlocked, Integrity: degraded, Diagnostics: []Diagnostic{{Code: InvalidDocument, Source: wholeProject, Message: Cause(err)}}}
}

// State reads every document. One that is malformed is a diagnostic, and the rest are still shown.
func (p *Project) State() State {
	s := State{SchemaVersion: 1, Status: StatusPass, Integrity: "ok", Summary: map[string]int{}}
	s.Project.Name = p.name
	s.Sources = map[string]string{reviewNode: p.reviews, "PLAN_REVIEW": p.planReviews}
	for kind, folder := range p.folders {
		s.Sources[string(kind)] = folder
	}
	g := p.graph()
	s.Graph, s.Insights = g.Graph, g.insights()
	for _, cycle := range s.Insights.Cycles {
		g.fault(DependencyCycle, cycle[0], "", cycleCause(cycle))
	}
	s.Diagnostics = g.diagnostics
	if len(s.Diagnostics) > 0 {
		s.Integrity = degraded
	}
	if slices.ContainsFunc(s.Diagnostics, func(d Diagnostic) bool { return d.Code == InvalidDocument }) {
		s.Status = StatusBlocked
	}
	for _, node := range g.Nodes {
		s.Summary[node.Type]++
	}

	s.Steps = make([]rig.StepStanding, len(g.steps))
	inParallel(len(g.steps), func(i int) { s.Steps[i] = p.standing(g.steps[i], s.Insights.Cycles) })
	for i, waiting := range g.waiting() {
		step := &s.Steps[i]
		s.Summary[string(step.Readiness)]++
		if step.Readiness != rig.StepClosed {
			step.HoldsUp = len(waiting)
		}
		if step.Status == blocked && len(waiting) > 0 {
			s.Insights.Blocked = append(s.Insights.Blocked, Impact{step.ID, waiting})
		}
	}
	rank := func(step rig.StepStanding) (readiness, priority int) {
		readiness = slices.Index([]rig.Readiness{rig.StepReady, rig.StepBlocked, rig.StepClosed}, step.Readiness)
		if step.Readiness == rig.StepClosed {
			return readiness, 0
		}
		return readiness, slices.Index([]string{"low", "medium", "high", "critical"}, step.Priority)
	}
	slices.SortStableFunc(s.Steps, func(a, b rig.StepStanding) int {
		aReadiness, aPriority := rank(a)
		bReadiness, bPriority := rank(b)
		return cmp.Or(aReadiness-bReadiness, bPriority-aPriority)
	})
	return s
}

func cycleCause(cycle []string) string {
	if len(cycle) == 1 {
		return cycle[0] + " depends on itself: remove that link"
	}
	return rig.Cut(strings.Join(cycle, ", "), 200) + " depend on one another: remove one of the links"
}

// standing calls a STEP ready if every role's context resolves and nothing holds it.
func (p *Project) standing(id string, cycles [][]string) rig.StepStanding {
	s := rig.StepStanding{ID: id, Readiness: rig.StepBlocked, Causes: []string{}}
	d, err := p.document(id, "")
	if err != nil {
		s.Causes = append(s.Causes, Cause(err))
		return s
	}
	if s.Title, s.Status, s.Priority = d.title, d.Status, d.Priority; closed(d.Status) {
		s.Readiness = rig.StepClosed
		return s
	}
	if why := d.section(blocker); d.Status == blocked && isBlank(why) {
		s.Causes = append(s.Causes, "its status is blocked")
	} else if d.Status == blocked {
		s.Causes = append(s.Causes, "its status is blocked: "+rig.Cut(oneLine(why), 300))
	}
	for _, cycle := range cycles {
		if slices.Contains(cycle, id) {
			s.Causes = append(s.Causes, cycleCause(cycle))
		}
	}
	l, err := p.links(id)
	if err == nil {
		holds, holdsErr := p.holds(l)
		for _, hold := range holds {
			s.Causes = append(s.Causes, hold.Cause)
		}
		_, stepErr := p.Step(id)
		err = cmp.Or(holdsErr, stepErr, l.complete(Planner, Owner, Reviewer))
	}
	if err != nil {
		s.Causes = append(s.Causes, Cause(err))
	}
	if len(s.Causes) == 0 {
		s.Readiness = rig.StepReady
	}
	return s
}
