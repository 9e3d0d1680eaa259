package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"rig/rig"
	"rig/rig/api"
)

// shownText is how much of a long text is folded into rows; `rig show` has all of it.
const shownText = 32 << 10

// reviewPane is where the chosen task stands: its candidate, checks, verdicts and earlier rounds.
type reviewPane struct {
	scroll
	task   api.TaskInfo
	asking bool
	// asked is the row of the queue for which task was fetched.
	asked rig.Summary
	cache map[layoutKey][]string
}

type layoutKey struct {
	width int
	whole bool
}

func (p *reviewPane) feed(m *model) tea.Cmd {
	want, ok := m.queue.task()
	// A split task's row does not change with its parts.
	for _, child := range want.Children {
		if part := m.queue.tasks[child]; part != nil && part.Updated.After(want.Updated) {
			want.Updated = part.Updated
		}
	}
	if !ok || p.asking || want.ID == p.asked.ID && want.Updated.Equal(p.asked.Updated) && want.Waiting == p.asked.Waiting {
		return nil
	}
	p.asking = true
	return call(m, api.Show, want.ID, func(m *model, task api.TaskInfo, err error) tea.Cmd {
		if task.ID != p.task.ID {
			p.offset = 0
		}
		p.asking, p.asked, p.task, p.cache = false, want, task, map[layoutKey][]string{}
		return m.tell("", err)
	})
}

func (p *reviewPane) draw(m *model, width, height int) (string, []string) {
	return bold(m.queue.chosen.String()), p.window(p.rows(m, layoutKey{width, true}), height)
}

// glance is the short form of the review pane, which a wide screen always shows.
type glance struct{}

func (glance) move(m *model, rows int) tea.Cmd {
	m.show(&m.review, false)
	return m.review.move(m, rows)
}

func (glance) draw(m *model, width, height int) (string, []string) {
	return bold(strings.TrimSpace("Review " + m.queue.chosen.String())), (&scroll{}).window(m.review.rows(m, layoutKey{width, false}), height)
}

func (p *reviewPane) rows(m *model, key layoutKey) []string {
	switch {
	case m.queue.chosen == 0:
		return hint("A task's commit, checks and verdicts appear here.", key.width)
	case p.task.ID != m.queue.chosen:
		return nil
	case p.cache[key] == nil:
		r := report{task: p.task, checks: m.rig.Checks, width: key.width - 1, whole: key.whole}
		p.cache[key] = r.write()
	}
	return p.cache[key]
}

// report lays a task out. The whole of it has the logs, the evidence and the texts too.
type report struct {
	task   api.TaskInfo
	checks []string
	width  int
	whole  bool
	rows   []string
}

func (r *report) add(rows ...string) {
	for _, row := range rows {
		r.rows = append(r.rows, " "+row)
	}
}

func (r *report) text(prefix, text string, style paint) {
	if text != "" {
		r.add(block(prefix, rig.Ends(text, shownText), r.width-1, style)...)
	}
}

func (r *report) section(title string) {
	if r.whole {
		r.add("", bold(title))
	}
}

func (r *report) write() []string {
	t := r.task
	r.add(stateStyle(t.State)(spaced(t.State)) + " " + safe(t.Title))
	if t.State != rig.Cancelled {
		r.text(urgent("! "), t.Reason, plain)
	}
	r.text("", t.Waiting, remark)
	r.text("", t.URL, good)
	if len(t.After) > 0 && !t.State.Finished() {
		r.text("", "It builds on "+rig.List(t.After)+", and lands after that.", faint)
	}
	r.writeParts()
	planFirst := t.Candidate == ""
	if planFirst {
		r.writePlan()
	} else {
		r.writeCandidate()
	}
	r.writeRounds()
	if r.whole {
		if !planFirst {
			r.writePlan()
		}
		r.writeTexts()
	} else if planFirst && t.Plan == nil && t.Text != t.Title {
		r.text("", t.Text, plain)
	}
	return r.rows
}

func (r *report) writeParts() {
	if len(r.task.Parts) > 0 {
		r.section("Parts")
	}
	for _, part := range r.task.Parts {
		r.add(part.ID.String() + " " + strip(part) + " " + safe(part.Title))
	}
	r.text(faint("the lead: "), r.task.Conclusion, plain)
}

func (r *report) writePlan() {
	plan, debate := r.task.Plan, r.task.Debate
	if plan == nil {
		return
	}
	r.section("Plan")
	r.add(faint("plan ") + bold(rig.Short(plan.Hash)) + faint(" by ") + plan.Seat + ", " + string(plan.Status))
	if !r.whole {
		debate = debate[max(len(debate)-1, 0):]
	}
	for _, review := range debate {
		r.writeReview(review, r.whole)
	}
	r.text("", plan.Text, plain)
	r.text(faint("files: "), strings.Join(plan.Files, ", "), plain)
}

func (r *report) writeCandidate() {
	t := r.task
	if len(t.Authors) == 0 {
		r.add(faint("a report on ") + bold(rig.Short(t.Candidate)))
	} else {
		r.add(faint("candidate ") + bold(rig.Short(t.Candidate)) + faint(" on ") + rig.Short(t.Base) + faint(" by ") + strings.Join(t.Authors, ", "))
		if t.Approved != "" && t.Approved != t.Candidate {
			r.add(faint("the same change as the approved " + rig.Short(t.Approved) + ", rebased"))
		}
		r.section("Checks")
		r.writeChecks()
	}
	for _, point := range t.Remarks() {
		if !r.whole {
			point, _, _ = strings.Cut(point, "\n")
		}
		r.text(remark("• "), point, plain)
	}
	r.section("Review")
	r.writeReviews()
	if t.FollowUp != 0 {
		r.add("Its defects are queued as " + t.FollowUp.String() + ".")
	}
}

func (r *report) writeTexts() {
	t := r.task
	r.section("Task")
	r.text("", t.Text, plain)
	for _, note := range t.Notes {
		r.text(faint("asked: "), note.Question, plain)
		r.text(faint(cmp.Or(note.From, "you")+": "), note.Text, plain)
	}
	if t.Message != "" {
		r.section("Commit message")
		r.text("", t.Message, plain)
	}
	r.add("")
	r.text("", fmt.Sprintf("%s at level %d. It has taken %s.", t.Template, t.Level, t.Cost()), faint)
}

func (r *report) writeChecks() {
	t, waiting := r.task, slices.Clone(r.checks)
	for _, check := range rig.LatestChecks(t.Checks, t.Candidate) {
		waiting = slices.DeleteFunc(waiting, func(command string) bool { return command == check.Command })
		sign, log := good("✓ "), ansi.Strip(check.Log)
		if !check.Passed {
			sign = urgent("✗ ")
		}
		took := (time.Duration(check.Millis) * time.Millisecond).Round(10 * time.Millisecond)
		r.add(spread(sign+safe(check.Command), faint(fmt.Sprintf(" %.2fs", took.Seconds())), r.width-1))
		if r.whole {
			r.text("  ", log, faint)
		} else if !check.Passed {
			r.text("  ", rig.Tail(strings.TrimSpace(log), 2*r.width), faint)
		}
	}
	switch {
	case t.Unchecked:
		r.add(remark("- unchecked: this rig has no checks"))
	case t.State == rig.Checking || t.State == rig.Landing:
		for _, command := range waiting {
			r.add(active("▶ ") + safe(command))
		}
	}
}

func (r *report) writeReviews() {
	t, before := r.task, len(r.rows)
	for _, review := range t.Reviews {
		if review.Candidate == t.Candidate || review.Candidate == t.Approved {
			r.writeReview(review, r.whole)
		}
	}
	switch {
	case t.State == rig.Reviewing && t.Seat != "":
		r.add(active("▶ ") + t.Seat + " is reviewing")
	case t.State == rig.Reviewing:
		r.add("○ waiting for a reviewer")
	case r.whole && len(r.rows) == before:
		r.add(faint("This commit has had no review."))
	}
}

func (r *report) writeReview(review rig.Review, evidence bool) {
	verdict := good("✓ ") + review.Seat + good(" approves")
	if review.Decision == rig.Reject {
		verdict = urgent("✗ ") + review.Seat + bad(" rejects")
	}
	if review.Cross {
		verdict += faint(" in the cross-review")
	}
	r.add(verdict)
	r.text("  ", review.Summary, plain)
	for _, f := range review.Findings {
		first := len(r.rows)
		r.text("  ", string(f.Kind)+" "+strings.TrimSpace(f.Place()+" "+f.Text)+" ("+f.ID+")", plain)
		r.rows[first] = strings.Replace(r.rows[first], string(f.Kind), findingLabel(f), 1)
		if evidence {
			r.text("    ", f.Evidence, faint)
		}
	}
	for _, ruling := range review.Rulings {
		r.text("  ", fmt.Sprintf("%s: %s. %s", ruling.ID, ruling.Ruling, ruling.Reason), faint)
	}
	if evidence {
		r.text(faint("  to verify: "), review.HowToVerify, plain)
	}
}

func findingLabel(f rig.Finding) string {
	if f.Kind == rig.Defect {
		return urgent(string(f.Kind))
	}
	return remark(safe(string(f.Kind)))
}

// writeRounds tells how each earlier candidate fared, the latest first.
func (r *report) writeRounds() {
	t := r.task
	if len(t.Versions) < 2 {
		return
	}
	r.section("Earlier rounds")
	for _, version := range slices.Backward(t.Versions[:len(t.Versions)-1]) {
		outcome := "replaced"
		var reviews []rig.Review
		for _, check := range rig.LatestChecks(t.Checks, version.Candidate) {
			if !check.Passed {
				outcome = "failed " + check.Command
			}
		}
		for _, review := range t.Reviews {
			if review.Candidate == version.Candidate && review.Round == version.Round {
				outcome, reviews = fmt.Sprintf("%s: %s", review.Decision, rig.Title(review.Summary)), append(reviews, review)
			}
		}
		line := fmt.Sprintf("round %d %s", version.Round, rig.Short(version.Candidate))
		if !r.whole || len(reviews) == 0 {
			r.add(faint(line + " " + safe(outcome)))
			continue
		}
		r.add(faint(line))
		for _, review := range reviews {
			r.writeReview(review, false)
		}
	}
}
