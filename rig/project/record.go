package project

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"rig/rig"
)

// Landing is what happened to a STEP's task.
type Landing struct {
	Time      time.Time
	Candidate string
	// Plan is rig's locked plan, and Basis what it was made on. Plan is "" if there was none, or the stored one was used.
	Plan, Basis string
	// The reviews are oldest first. The last of PlanReviews must be of Plan; those of another hash were of earlier drafts.
	PlanReviews, Reviews []rig.Review
	Checks               []rig.Check
	// Commands and Manual are the STEP's Verification as the base has it, whatever the candidate has made of it.
	Commands, Manual      []string
	ManualChecked, Forced bool
}

// Record gives the files that a landing writes: the STEP, and new reports.
func (p *Project) Record(id string, l Landing) (map[string][]byte, error) {
	// A STEP that rig could not read back must not land.
	if _, err := p.Step(id); err != nil {
		return nil, err
	}
	d, err := p.step(id)
	if err != nil {
		return nil, err
	}
	written := map[string][]byte{}
	if !isBlank(tame(l.Plan)) {
		if d, err = p.recordPlan(d, l, written); err != nil {
			return nil, err
		}
	}
	if d, err = d.setEvidence(evidenceOf(l)); err != nil {
		return nil, err
	}
	if d, err = d.setStatus(completed); err != nil {
		return nil, err
	}
	if len(d.raw) > MaxDocument {
		return nil, blockedf("with its plan and evidence, %s would be over the limit of %d MB: shorten it", d.path, MaxDocument>>20)
	}
	written[d.path] = []byte(d.raw)

	reviews := decidingLast(l)
	files, err := p.newReports(stepReview, d.ID, reviews, l.Time)
	for i, file := range files {
		written[file.path] = reviewReport(d.ID, reviews[i], file.created, l.Checks)
	}
	return written, err
}

// decidingLast puts the approval under which a task landed after any rejection of the same commit that was overruled.
func decidingLast(l Landing) []rig.Review {
	for i, r := range slices.Backward(l.Reviews) {
		if !l.Forced && r.Decision == rig.Approve && r.Candidate == l.Reviews[len(l.Reviews)-1].Candidate {
			return slices.Concat(l.Reviews[:i], l.Reviews[i+1:], []rig.Review{r})
		}
	}
	return l.Reviews
}

func (p *Project) recordPlan(d *document, l Landing, written map[string][]byte) (_ *document, err error) {
	if l.Basis == "" {
		if l.Basis, err = p.Basis(d.ID); err != nil {
			return nil, err
		}
	}
	if d, err = d.setSection(planSection, l.Plan); err != nil {
		return nil, err
	}
	hash := ContentHash(d.section(planSection))
	// A report names the text that it judged, which rig keeps only of the last draft.
	var final, earlier []rig.Review
	for _, r := range l.PlanReviews {
		if r.Candidate == l.PlanReviews[len(l.PlanReviews)-1].Candidate {
			final = append(final, r)
		} else {
			earlier = append(earlier, r)
		}
	}
	files, err := p.newReports(planReview, d.ID, final, l.Time)
	if err != nil {
		return nil, err
	}
	status, reviewed, plannedAt := planDraft, "null", l.Time
	for i, file := range files {
		written[file.path] = planReport(d.ID, final[i], file.created, l.Basis, hash, earlier)
		if i == len(files)-1 && final[i].Decision == rig.Approve {
			status, reviewed, plannedAt = planReady, yamlWord(file.path), file.created
		}
	}
	return d.setPlan([]field{
		{"status", status}, {"revision", strconv.Itoa(d.Plan.Revision + 1)}, {"context_basis", yamlWord(l.Basis)},
		{"content_hash", hash}, {"reviewed_report", reviewed}, {"planned_at", stamp(plannedAt)},
	})
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// inline makes any text safe after a label on one line.
func inline(text string) string { return strings.ReplaceAll(strings.TrimSpace(tame(text)), "\n", " ") }
