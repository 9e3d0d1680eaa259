// Package brief is what agents are told: their roles, and each assignment.
package brief

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"text/template"

	"rig/rig"
)

const (
	// MaxInlineDiff is the longest diff that is part of a brief; a longer one is read from a file.
	MaxInlineDiff = 40 << 10
	// maxLog is how much of a failed check's log an owner is sent.
	maxLog = 12 << 10
	// DefaultTemplate is that of a task which names none.
	DefaultTemplate = "code"
	// candidateLine opens the one line from which a script takes the commit to review.
	candidateLine = "\nCandidate:"
)

//go:embed roles briefs templates
var files embed.FS

var texts = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"short":    rig.Short,
		"fence":    fence,
		"tail":     Log,
		"commands": func(lines []string) string { return "`" + strings.Join(lines, "`, `") + "`" },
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

// fence puts text in a code block that the text itself cannot close.
func fence(text string) string {
	marks := "```"
	for strings.Contains(text, marks) {
		marks += marks
	}
	return marks + "\n" + strings.TrimRight(text, "\n") + "\n" + marks
}

// Log is as much of a failed command's output as a model is shown.
func Log(output string) string { return rig.Ends(output, maxLog) }

// Templates lists the kinds of task.
func Templates() []string {
	names, _ := fs.Glob(files, "templates/*.md")
	for i, name := range names {
		names[i] = strings.TrimSuffix(path.Base(name), ".md")
	}
	return names
}

// Role is a seat's standing instructions.
func Role(spec rig.Spec, seat rig.Seat, dir string) (string, error) {
	var team []string
	for _, other := range spec.Seats {
		if other.Name != seat.Name {
			team = append(team, fmt.Sprintf("%s (%s)", other.Name, other.Role))
		}
	}
	return render(struct {
		Rig, Dir, Team string
		Seat           rig.Seat
	}{spec.Name, dir, strings.Join(team, ", "), seat}, "common", string(seat.Role))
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

	// For a review: the changed files, those of them that instruct agents, and the diff or its file.
	Files          []string
	Instructions   string
	Diff, DiffFile string
}

// Write renders the brief.
func (a Assignment) Write() (string, error) {
	if a.Open.Kind != rig.KindReview {
		return render(a, "write")
	}
	text, err := render(a, "review")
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

// Failed lists the checks that the candidate did not pass.
func (a Assignment) Failed() []rig.Check {
	return slices.DeleteFunc(a.Task.LatestChecks(), func(c rig.Check) bool { return c.Passed })
}

// LastReview is the newest review of the task, or nil.
func (a Assignment) LastReview() *rig.Review {
	if len(a.Task.Reviews) == 0 {
		return nil
	}
	return &a.Task.Reviews[len(a.Task.Reviews)-1]
}

// Guide is what the task's template adds for this role.
func (a Assignment) Guide() (string, error) {
	text, err := files.ReadFile("templates/" + a.Task.Template + ".md")
	for line := range strings.Lines(string(text)) {
		if guide, ok := strings.CutPrefix(line, string(a.Open.Kind.Role())+": "); ok {
			return strings.TrimSpace(guide), nil
		}
	}
	return "", err
}
