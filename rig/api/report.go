package api

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"rig/rig"
)

// SteeringRemark introduces the changed files that will steer later work.
const SteeringRemark = "It changes what configures rig, agents or git hooks"

// Remarks is what rig itself has to say about the task's candidate, one point each.
func (t TaskInfo) Remarks() (remarks []string) {
	add := func(what string, files []string) {
		if len(files) > 0 {
			remarks = append(remarks, what+": "+strings.Join(files, ", "))
		}
	}
	if t.Forced {
		remarks = append(remarks, "Forced by the user, without an approval that covers it.")
	}
	if t.ReviewLevel > t.Level {
		remarks = append(remarks, fmt.Sprintf("Too large for level %d, so it is reviewed as level %d.", t.Level, t.ReviewLevel))
	}
	if t.Approved != "" && !slices.ContainsFunc(t.Reviews, func(r rig.Review) bool {
		return r.Candidate == t.Approved && r.Decision == rig.Approve && (!r.Harness.Vendor() || !slices.Contains(t.Harnesses, r.Harness))
	}) {
		remarks = append(remarks, "No other vendor reviewed it: it was approved by another seat, of a harness that also wrote it.")
	}
	if from := t.Arrival; from != nil {
		by := ""
		if len(from.Harnesses) > 0 {
			by = ", which says that it was written by " + inTurn(from.Harnesses)
		}
		remarks = append(remarks, fmt.Sprintf("It was resumed from the handoff %s%s.", rig.Short(from.Commit), by))
		add("It includes commits that the other computer had not pushed", from.Unpushed)
	}
	add("Flaky, having both passed and failed on the same files", rig.FlakyChecks(t.Checks))
	add(SteeringRemark, t.Survey.Steering)
	add("Changed, though not in the plan", t.Survey.Outside)
	add("In the plan, though not changed", t.Survey.Missing)
	add("Changed, though the template "+t.Template+" should leave them alone", t.Survey.Flagged)
	for _, item := range t.Manual() {
		remarks = append(remarks, map[bool]string{true: "You have checked: ", false: "For you to check: "}[t.Contract.Checked]+item)
	}
	for _, extra := range cmp.Or(t.Contract, &rig.StepRef{}).Extras {
		remarks = append(remarks, fmt.Sprintf("%s asked for %s: %s", extra.Seat, extra.Path, extra.Reason))
	}
	if t.Proof != "" {
		remarks = append(remarks, t.Proof)
	}
	for _, dispute := range t.Disputes {
		remarks = append(remarks, fmt.Sprintf("The owner disputed %s: %s", dispute.ID, dispute.Reason))
	}
	return remarks
}

// Cost is the task's tokens and time in a line.
func (t TaskInfo) Cost() string {
	took, total := (time.Duration(t.Seconds * float64(time.Second))).Round(time.Second), rig.Spent(t.Tokens)
	if total.Tokens == 0 {
		return fmt.Sprintf("%s, and no tokens that a harness reported", took)
	}
	var seats []string
	for _, usage := range t.Tokens {
		if !slices.Contains(seats, usage.Seat) {
			seats = append(seats, usage.Seat)
		}
	}
	for i, seat := range seats {
		spent := rig.SpentBy(seat, t.Tokens)
		if seats[i] = fmt.Sprintf("%s %d", seat, spent.Tokens); spent.Cost > 0 {
			seats[i] += " for about " + rig.Dollars(spent.Cost)
		}
	}
	return fmt.Sprintf("%s, and %d tokens (%s)", took, total.Tokens, strings.Join(seats, ", "))
}

// WrittenBy names the seats and the harnesses that wrote the change, if any has.
func (t TaskInfo) WrittenBy() string {
	if len(t.Authors) == 0 {
		return ""
	}
	return fmt.Sprintf("%s (%s)", strings.Join(t.Authors, ", "), inTurn(t.Harnesses))
}

func inTurn(harnesses []rig.Harness) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(harnesses), "[]"), " ", ", then ")
}

// Report is the task's evidence, as Markdown.
func (t TaskInfo) Report() string {
	var out strings.Builder
	section := func(title string, lines ...string) {
		if text := strings.TrimSpace(strings.Join(lines, "\n")); text != "" {
			fmt.Fprintf(&out, "\n## %s\n\n%s\n", title, text)
		}
	}
	fmt.Fprintf(&out, "# %s: %s\n\n%s\n", t.ID, t.Title, bullets(t.outcome(), func(line string) string { return line }))
	section("Why it has stopped", t.Reason)
	section("Summary", t.Conclusion)
	section("Parts", bullets(t.Parts, func(p rig.Summary) string { return fmt.Sprintf("%s, %s: %s", p.ID, p.State, p.Title) }))
	if t.Plan != nil {
		debate := "without a debate"
		if len(t.Debate) > 0 {
			debate = "after " + rig.Count(len(t.Debate), "round") + " of debate"
		}
		head := fmt.Sprintf("`%s`, %s %s.\n", rig.Short(t.Plan.Hash), t.Plan.Status, debate)
		section("Plan and decisions", head, "> "+strings.ReplaceAll(t.Plan.Text, "\n", "\n> "))
	}
	section("Decided on the way", bullets(t.Notes, func(n rig.Note) string {
		return strings.TrimSpace(fmt.Sprintf("%s\n%s (%s)", n.Question, n.Text, cmp.Or(n.From, "the user")))
	}))
	if t.Unchecked {
		section("Checks", "Unchecked: this rig has no checks.")
	}
	section("Checks", bullets(rig.LatestChecks(t.Checks, t.Candidate), func(c rig.Check) string {
		return fmt.Sprintf("%s: `%s` (%s)", map[bool]string{true: "passed", false: "FAILED"}[c.Passed], c.Command, time.Duration(c.Millis)*time.Millisecond)
	}))
	section("What rig found", bullets(t.Remarks(), func(line string) string { return line }))
	if t.EndsInReport {
		section("Readers", bullets(t.Reviews, func(r rig.Review) string { return fmt.Sprintf("%s (%s): %s", r.Seat, r.Harness, r.Summary) }))
	} else {
		section("Reviews", bullets(t.Reviews, reviewLine))
	}
	section("Defects", bullets(t.Defects, findingLine))
	section("Open opinions", bullets(t.Opinions, findingLine))
	hints := slices.DeleteFunc(slices.Clone(t.Reviews), func(r rig.Review) bool { return r.HowToVerify == "" || r.Version != len(t.Versions) })
	section("How to verify", bullets(hints, func(r rig.Review) string { return r.HowToVerify }))
	return out.String()
}

func (t TaskInfo) outcome() []string {
	lines := []string{strings.TrimSpace(fmt.Sprintf("Outcome: %s %s", t.State, cmp.Or(t.URL, t.Landed, t.Candidate)))}
	if t.Approved != "" && t.Approved != t.Candidate {
		lines = append(lines, "Reviewed as "+t.Approved+", and rebased without a change")
	}
	if len(t.Children) == 0 {
		lines = append(lines, fmt.Sprintf("Template: %s, at level %d", t.Template, t.Level))
	}
	if t.Survey.Files > 0 {
		lines = append(lines, fmt.Sprintf("Diff: %s, +%d -%d", rig.Count(t.Survey.Files, "file"), t.Survey.Added, t.Survey.Removed))
	}
	if len(t.Authors) > 0 {
		lines = append(lines, "Written by: "+t.WrittenBy(), fmt.Sprint("Fix rounds: ", t.Round))
	}
	if t.FollowUp != 0 {
		lines = append(lines, "Its defects are queued as "+t.FollowUp.String())
	}
	return append(lines, "Took: "+t.Cost())
}

func bullets[T any](items []T, line func(T) string) string {
	rows := make([]string, len(items))
	for i, item := range items {
		rows[i] = "- " + strings.ReplaceAll(line(item), "\n", "\n  ")
	}
	return strings.Join(rows, "\n")
}

func reviewLine(r rig.Review) string {
	stage := ""
	if r.Cross {
		stage = " in the cross-review"
	}
	lines := []string{fmt.Sprintf("Round %d, `%s`, %s (%s)%s: **%s**. %s", r.Round, rig.Short(r.Candidate), r.Seat, r.Harness, stage, r.Decision, r.Summary)}
	for _, f := range rig.Findings([]rig.Review{r}, rig.Defect) {
		lines = append(lines, "- "+strings.TrimSpace(f.ID+" "+f.Place())+": "+rig.Title(f.Text))
	}
	for _, ruling := range r.Rulings {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("- On %s: %s. %s", ruling.ID, ruling.Ruling, ruling.Reason)))
	}
	return strings.Join(lines, "\n")
}

func findingLine(f rig.Finding) string {
	line := strings.Join(strings.Fields(f.ID+" "+f.Severity+" "+f.Place()), " ") + ": " + f.Text
	if f.Evidence != "" {
		line += "\nEvidence: " + f.Evidence
	}
	return line
}

// FindingsList writes findings as a Markdown list.
func FindingsList(findings []rig.Finding) string { return bullets(findings, findingLine) }
