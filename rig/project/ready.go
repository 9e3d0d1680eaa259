package project

import (
	"fmt"
	"slices"
	"strings"
)

// PlanReady reports whether a STEP's stored plan is current and has passed its review.
func (p *Project) PlanReady(id string) (ready bool, whyNot string, err error) {
	d, err := p.step(id)
	if err != nil {
		return false, "", err
	}
	switch {
	case d.Plan.Status == planDraft:
		return false, "its plan is a draft", nil
	case d.Plan.Status != planReady:
		return false, "it has no plan yet", nil
	case d.Plan.ContentHash != ContentHash(d.section(planSection)):
		return false, "its plan was edited after its review", nil
	}
	basis, err := p.Basis(id)
	if err != nil {
		return false, "", err
	} else if basis != d.Plan.ContextBasis {
		return false, "its contract or a linked document has changed since it was planned", nil
	}
	newest, found, err := p.newestReport(planReview, d.ID, func(r report) bool {
		return r.Basis == basis && r.PlanHash == d.Plan.ContentHash && r.Role != "" && r.Role != string(Planner)
	})
	switch {
	case err != nil:
		return false, "", err
	case !found:
		return false, "its plan has no review by anyone but the planner", nil
	case newest.Verdict != pass:
		return false, fmt.Sprintf("the newest review of its plan, %s, says %s", newest.path, newest.Verdict), nil
	}
	return true, "", nil
}

// Hold is a reason why work on a STEP cannot begin. Its cause names its id.
type Hold struct {
	ID         string `json:"id"`
	Cause      string `json:"cause"`
	Dependency bool   `json:"dependency"`
}

// Holds lists the dependencies not proven complete, the ADRs not accepted and the open questions.
func (p *Project) Holds(id string) ([]Hold, error) {
	l, err := p.links(id)
	if err != nil {
		return nil, err
	}
	return p.holds(l)
}

func (p *Project) holds(l links) ([]Hold, error) {
	var holds []Hold
	for _, d := range l.dependencies {
		if lack, err := p.unproven(d); err != nil {
			return nil, err
		} else if lack != "" {
			holds = append(holds, Hold{d.ID, d.ID + " " + lack, true})
		}
	}
	for _, d := range l.adrs {
		if d.Status != accepted {
			holds = append(holds, Hold{ID: d.ID, Cause: fmt.Sprintf("%s is %s, not accepted", d.ID, d.Status)})
		}
	}
	for _, d := range l.questions {
		if d.Status == open {
			holds = append(holds, Hold{ID: d.ID, Cause: fmt.Sprintf("%s is open: %s", d.ID, d.title)})
		}
	}
	return holds, nil
}

// unproven says what a STEP lacks to count as complete, or "".
func (p *Project) unproven(d *document) (string, error) {
	if d.Status != completed {
		return fmt.Sprintf("is %s, not completed", strings.ReplaceAll(d.Status, "_", " ")), nil
	}
	proof := d.section(evidence)
	if isBlank(proof) {
		return "is completed, but has no Evidence", nil
	}
	_, marked, _ := strings.Cut(proof, evidenceStart)
	marked, _, _ = strings.Cut(marked, evidenceEnd)
	switch facts := strings.Split(marked, "\n"); {
	case slices.Contains(facts, forcedLine):
		return "", nil
	case slices.Contains(facts, "- Status: "+failed.String()):
		return "is completed, but its Evidence says that its verification failed", nil
	case !slices.Contains(codeTypes, d.Type):
		return "", nil
	}
	newest, found, err := p.newestReport(stepReview, d.ID, func(report) bool { return true })
	switch {
	case err != nil:
		return "", err
	case !found:
		return "is completed, but has no review in " + p.reportFolder(stepReview, d.ID), nil
	case newest.Verdict != pass:
		return fmt.Sprintf("is completed, but its newest review, %s, says %s", newest.path, newest.Verdict), nil
	}
	return "", nil
}
