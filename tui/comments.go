package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"rig/rig"
)

// comment is the person's remark on a line, until they send it.
type comment struct {
	path string
	line patchLine
	text string
}

// note is a finding or a comment, as it is drawn under its line.
type note struct{ label, text string }

// notes finds the line for each finding and comment. One whose line is not in the diff goes under its file's name, or at the top.
func (p *diffPane) notes(m *model) map[int][]note {
	notes := map[int][]note{}
	task := m.review.task
	for _, review := range task.Reviews {
		reviewed := review.Candidate == p.candidate || review.Candidate == task.Approved && p.candidate == task.Candidate
		if earlier := review.Candidate == p.since; task.ID == p.view.task && (reviewed || earlier) {
			for _, f := range review.Findings {
				at, exact := p.find(f.File, f.Line, earlier)
				text := f.Text
				if !exact {
					text = strings.TrimSpace(f.Place() + " " + text)
				}
				// A cross-review repeats the findings that its reviewer stands by.
				if n := (note{findingLabel(f), text + " (" + review.Seat + ")"}); !slices.Contains(notes[at], n) {
					notes[at] = append(notes[at], n)
				}
			}
		}
	}
	for _, c := range p.comments[p.view.task] {
		at, _ := p.find(c.path, cmp.Or(c.line.after, c.line.before), c.line.after == 0)
		notes[at] = append(notes[at], note{strong("you"), c.text})
	}
	return notes
}

// find returns the line with that number in the new version of a file, or in the old.
func (p *diffPane) find(path string, number int, old bool) (at int, exact bool) {
	path = strings.TrimPrefix(path, "./")
	file := slices.IndexFunc(p.files, func(f patchFile) bool { return f.path == path })
	if file < 0 {
		// A reviewer may give the path in its own worktree.
		file = slices.IndexFunc(p.files, func(f patchFile) bool { return strings.HasPrefix(path, "/") && strings.HasSuffix(path, "/"+f.path) })
	}
	if file < 0 {
		return 0, false
	}
	for i := p.files[file].line; number > 0 && i < len(p.lines) && p.lines[i].file == file; i++ {
		if line := &p.lines[i]; old && line.before == number || !old && line.after == number {
			return i, true
		}
	}
	return p.files[file].line, number == 0
}

// comment asks for a remark on the line under the cursor. Emptying one removes it.
func (p *diffPane) comment(m *model) tea.Cmd {
	task, line := p.view.task, p.lines[p.at]
	c := comment{path: p.files[line.file].path, line: line}
	same := func(other comment) bool { return other.path == c.path && other.line == c.line }
	title := fmt.Sprintf("Comment on %s of %s", c.place(), task)
	if line.kind == lineRemoved {
		title += ", as it was"
	}
	if i := slices.IndexFunc(p.comments[task], same); i >= 0 {
		m.drafts[title] = p.comments[task][i].text
	}
	return m.open(&dialog{title: title, emptyOK: true, submit: func(_ *model, text string) tea.Cmd {
		if p.comments == nil {
			p.comments = map[rig.TaskID][]comment{}
		}
		p.comments[task] = slices.DeleteFunc(p.comments[task], same)
		if c.text = text; text != "" {
			p.comments[task] = append(p.comments[task], c)
		}
		return nil
	}})
}

func (c comment) place() string {
	return rig.Finding{File: c.path, Line: cmp.Or(c.line.after, c.line.before)}.Place()
}

// revision is the comments on a task as one text for its owner. Each quotes its line, since numbers move.
func (p *diffPane) revision(task rig.TaskID) string {
	var text strings.Builder
	text.WriteString("Comments on the diff:\n")
	for _, c := range p.comments[task] {
		fmt.Fprintf(&text, "\n%s", c.place())
		if c.line.kind == lineRemoved {
			text.WriteString(" (a removed line)")
		}
		if c.line.kind >= lineSame {
			fmt.Fprintf(&text, "\n> %.200s", strings.ToValidUTF8(c.line.text, "\uFFFD"))
		}
		fmt.Fprintf(&text, "\n%s\n", c.text)
	}
	return text.String()
}
