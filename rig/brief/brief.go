// Package brief is what agents are told: their roles, and each assignment.
package brief

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/charmbracelet/x/ansi"

	"rig/rig"
)

const (
	// MaxInlineDiff is the longest diff that is part of a brief; a longer one is read from a file.
	MaxInlineDiff = 40 << 10
	// maxLog is how much of a failed check's log an owner is sent.
	maxLog = 12 << 10
	// MaxInlinePlan is the most lines of a plan that are part of a brief.
	MaxInlinePlan = 200
	// candidateLine opens the one line from which a script takes the commit to review.
	candidateLine = "\nCandidate:"
)

//go:embed roles briefs templates
var files embed.FS

var texts = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"short":    rig.Short,
		"join":     func(items []string) string { return strings.Join(items, ", ") },
		"fence":    Fence,
		"tail":     Log,
		"commands": rig.Quoted,
	}).ParseFS(files, "roles/*.md", "briefs/*.md"))
})

func render(data any, names ...string) (string, error) {
	var out strings.Builder
	for _, name := range names {
		if err := texts().ExecuteTemplate(&out, name+".md", data); err != nil {
			return "", err
		}
	}
	return strings.TrimSpace(out.String()), nil
}

// Fence puts a log, a diff or a message in a code block.
func Fence(text string) string { return rig.Fenced("", strings.TrimRight(text, "\n")) }

// Log is as much of a failed command's output as a model is shown.
// Its colours would only cost tokens.
func Log(output string) string { return rig.Ends(ansi.Strip(output), maxLog) }

// Role is a seat's standing instructions.
func Role(spec rig.Spec, seat rig.Seat, dir string) (string, error) {
	var team []string
	for _, other := range spec.Seats {
		if other.Name != seat.Name {
			team = append(team, fmt.Sprintf("%s (%s)", other.Name, cmp.Or(other.Preset, string(other.Role))))
		}
	}
	return render(struct {
		Rig, Dir, Team string
		Seat           rig.Seat
		Standing       []string
	}{spec.Name, dir, strings.Join(team, ", "), seat, slices.Concat(spec.Standing, seat.Standing)}, "common", string(seat.Role), "preset", "standing")
}

// Assignment is all that a brief is made from. A reviewer's holds nothing of the owner's conversation.
type Assignment struct {
	Task   rig.Task
	Text   string
	Open   rig.Assignment
	Dir    string
	Checks []string
	// Shell says that the seat has no MCP client, and calls tools as commands.
	Shell bool

	Context  string // for a STEP, the role's sections of the project's documents
	PlanFile string // where a long plan is
	// For the lead: what it can choose from, and the children of a task that it split.
	Templates, Owners []string
	Parts             []rig.Task

	// For a review: the changed files, those of them that are new or instruct agents, and the diff or its file.
	Files          []string
	NewFiles       []string
	Instructions   string
	Diff, DiffFile string
}

// Write renders the brief.
func (a Assignment) Write() (string, error) {
	name := string(a.Open.Kind)
	switch {
	case a.Open.Kind.Writes():
		name = "write"
	case a.Open.Kind == rig.KindReview && a.Task.Rules.Report:
		name = "report"
	}
	text, err := render(a, name)
	if a.Open.Kind != rig.KindReview && a.Open.Kind != rig.KindPlanReview {
		return text, err
	}
	// The task, a commit message or a finding may hold such a line too.
	head, rest, _ := strings.Cut(text, candidateLine)
	return head + candidateLine + strings.ReplaceAll(rest, candidateLine, "\n> Candidate:"), err
}

// Fix reports whether the work has been sent back.
func (a Assignment) Fix() bool { return a.Open.Kind == rig.KindFix }

// Reminder reports whether the seat has let a turn pass without finishing.
func (a Assignment) Reminder() bool { return a.Open.Reminders > 0 }

// Waived reports whether a check is known to fail on the base.
func (a Assignment) Waived(command string) bool { return slices.Contains(a.Task.Waived, command) }

// Flaky lists the checks that have both passed and failed on the same files.
func (a Assignment) Flaky() []string { return rig.FlakyChecks(a.Task.Checks) }

// Failed lists the checks that the candidate did not pass.
func (a Assignment) Failed() []rig.Check {
	return slices.DeleteFunc(a.Task.LatestChecks(), func(c rig.Check) bool { return c.Passed })
}

// EarlierReviews are the rulings on the last version that had any.
func (a Assignment) EarlierReviews() []rig.Review {
	reviews, _ := a.Task.EarlierReviews()
	return reviews
}

// LastAttack is the latest review of the plan, if that rejected it.
func (a Assignment) LastAttack() []rig.Review {
	if last := len(a.Task.Debate) - 1; last >= 0 && a.Task.Debate[last].Decision == rig.Reject {
		return a.Task.Debate[last:]
	}
	return nil
}

// Guide is what the task's template adds for this stage.
func (a Assignment) Guide() string {
	switch {
	case a.Open.Kind.Writes():
		return a.Task.Rules.Owner
	case a.Open.Kind == rig.KindPlan:
		return a.Task.Rules.Planner
	}
	return a.Task.Rules.Checker
}
