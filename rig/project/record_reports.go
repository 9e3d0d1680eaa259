package project

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"rig/rig"
)

// clockSkew is how far in the future a report may be dated.
const clockSkew = 5 * time.Minute

// newReports names a file for each review: in their order, after those that exist, and none that is taken.
func (p *Project) newReports(kind reportKind, id string, reviews []rig.Review, now time.Time) ([]reportFile, error) {
	existing, err := p.reportFiles(kind, id)
	if err != nil {
		return nil, err
	}
	var last time.Time
	for _, file := range existing {
		if file.created.Before(now.Add(clockSkew)) {
			last = file.created
		}
	}
	var files []reportFile
	for _, r := range reviews {
		at := cmp.Or(r.Time, now).UTC().Truncate(time.Second)
		if !at.After(last) {
			at = last.Add(time.Second)
		}
		for slices.ContainsFunc(existing, func(file reportFile) bool { return file.created.Equal(at) }) {
			at = at.Add(time.Second)
		}
		last = at
		files = append(files, reportFile{path.Join(p.reportFolder(kind, id), string(kind)+at.Format(nameTime)+".md"), at})
	}
	return files, nil
}

// yamlWord quotes a value unless it is plainly a path or a hash.
func yamlWord(text string) string {
	if strings.ContainsAny(text, ":/") && !strings.HasSuffix(text, ":") &&
		strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789:/._-") == "" {
		return text
	}
	return strconv.Quote(text)
}

func planReport(id string, r rig.Review, created time.Time, basis, hash string, earlier []rig.Review) []byte {
	verdict := blocked
	if r.Decision == rig.Approve {
		verdict = pass
	}
	text := fmt.Appendf(nil, `---
schema: 1
kind: planning_review
step_id: %s
verdict: %s
reviewer_role: reviewer
finding_count: %d
context_basis: %s
plan_content_hash: %s
created_at: %s
---

# Planning Review %[1]s — %[7]s

## Scope checked

- The proposed Implementation plan, by %s

## Findings

%s

## Verdict rationale

%s
`, id, verdict, len(ofKind(r, rig.Defect)), yamlWord(basis), hash, stamp(created), created.Format(titleTime), seatOf(r), findings(r), reasons(r))
	for i, draft := range earlier {
		text = fmt.Appendf(text, "\n### Earlier draft %d: %s by %s\n\n%s\n", i+1, draft.Decision, seatOf(draft), contained(draft.Summary))
		for _, f := range draft.Findings {
			text = fmt.Appendf(text, "\n- %s: %s\n", inline(string(f.Kind)), inline(f.Text))
		}
	}
	return text
}

const titleTime = "2006-01-02 15:04"

func reviewReport(id string, r rig.Review, created time.Time, checks []rig.Check) []byte {
	verdict := fail
	if r.Decision == rig.Approve {
		verdict = pass
	}
	var seen []string
	for _, c := range rig.LatestChecks(checks, r.Candidate) {
		seen = append(seen, fmt.Sprintf("- %s: %s", outcomeOf(c), inline(c.Command)))
	}
	if r.HowToVerify != "" {
		seen = append(seen, "- How to verify: "+inline(r.HowToVerify))
	}
	return fmt.Appendf(nil, `---
schema: 1
kind: step_review
step_id: %s
verdict: %s
reviewer_role: reviewer
created_at: %s
reviewed_revision:
  git_head: %q
  worktree_hash: null
---

# STEP REVIEW %[1]s — %[5]s

## Scope checked

- The change in that commit, by %s

## Findings

%s

## Verification observations

%s

## Verdict rationale

%s
`, id, verdict, stamp(created), r.Candidate, created.Format(titleTime), seatOf(r), findings(r), cmp.Or(strings.Join(seen, "\n"), "—"), reasons(r))
}

func seatOf(r rig.Review) string {
	if r.Harness == "" {
		return "the seat " + inline(r.Seat)
	}
	return fmt.Sprintf("the seat %s (%s)", inline(r.Seat), r.Harness)
}

func ofKind(r rig.Review, kind rig.FindingKind) []rig.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f rig.Finding) bool { return f.Kind != kind })
}

// findings has only the defects: to the Harness, a review with a finding has not passed.
func findings(r rig.Review) string {
	var parts []string
	for i, f := range ofKind(r, rig.Defect) {
		lines := []string{fmt.Sprintf("### F-%03d — %s\n", i+1, inline(rig.Title(tame(f.Text))))}
		for _, fact := range []field{
			{"Severity", f.Severity}, {"Category", "implementation"}, {"Location", f.Place()}, {"Scenario", f.Text},
		} {
			if fact.value != "" {
				lines = append(lines, fmt.Sprintf("**%s:** %s", fact.key, inline(fact.value)))
			}
		}
		if f.Evidence != "" {
			lines = append(lines, "**Observed:**\n", rig.Fenced("text", tame(f.Evidence)))
		}
		parts = append(parts, strings.Join(lines, "\n"))
	}
	return cmp.Or(strings.Join(parts, "\n\n"), "None.")
}

func reasons(r rig.Review) string {
	parts := []string{cmp.Or(contained(r.Summary), "—")}
	for _, f := range ofKind(r, rig.Opinion) {
		parts = append(parts, "- Opinion: "+inline(f.Place()+" "+f.Text))
	}
	for _, ruling := range r.Rulings {
		parts = append(parts, "- Ruling: "+inline(ruling.ID+" "+ruling.Ruling+". "+ruling.Reason))
	}
	return strings.Join(parts, "\n\n")
}
