package tui

import (
	"cmp"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"rig/rig"
	"rig/rig/api"
)

const (
	// From this width on, the files are listed beside the diff.
	fileListFrom, fileListWidth = 110, 30
	// sideStep is how far one key scrolls a long line.
	sideStep = 20
)

// diffView names what the pane shows.
type diffView struct {
	task      rig.TaskID
	interdiff bool
}

type diffPane struct {
	cursor
	patch
	view      diffView
	interdiff bool
	// candidate is the commit on screen. It stays while the person is reading, even if a newer one arrives.
	candidate, since string
	tried            string // the task's candidate when the diff was last asked for
	problem          string
	asking, stale    bool
	side             int
	comments         map[rig.TaskID][]comment
	// drawn maps each row on screen to its line, for the mouse.
	drawn []int
}

func (p *diffPane) feed(m *model) tea.Cmd {
	task, ok := m.queue.task()
	if m.tab != p {
		p.stale = true // so that it opens on the newest
	}
	p.interdiff = p.interdiff && (task.ID == p.view.task || p.asking)
	want := diffView{task.ID, p.interdiff}
	// With no candidate on screen, there is nothing that the person could have judged.
	outdated := p.candidate == "" && task.Candidate != "" && p.tried != task.Candidate
	if !ok || m.tab != p || p.asking || want == p.view && !p.stale && !outdated {
		return nil
	}
	p.asking, p.stale, p.tried = true, false, task.Candidate
	ctx, client, method := m.ctx, m.Client, api.Diff
	if want.interdiff {
		method = api.Interdiff
	}
	var got api.Patch
	return fetch(m, func() (parsed patch, err error) {
		got, err = method.Call(ctx, client, want.task)
		return parsePatch(string(got.Diff)), err
	}, func(_ *model, parsed patch, err error) tea.Cmd {
		if want != p.view || got.Candidate != p.candidate {
			p.cursor, p.side = cursor{}, 0
		}
		p.asking, p.view, p.patch, p.candidate, p.since, p.problem = false, want, parsed, got.Candidate, got.Since, ""
		if err != nil {
			p.problem = err.Error()
		}
		return nil
	})
}

// showing reports whether the pane has the chosen task's change on screen.
func (p *diffPane) showing(m *model) bool {
	return m.tab == p && p.view.task == m.queue.chosen && len(p.lines) > 0
}

func (p *diffPane) outdated(m *model) bool {
	task, _ := m.queue.task()
	return p.showing(m) && task.Candidate != p.candidate
}

func (p *diffPane) move(_ *model, rows int) tea.Cmd {
	p.step(rows, len(p.lines))
	return nil
}

func (p *diffPane) click(_ *model, _, row int) {
	if row < len(p.drawn) {
		p.at = p.drawn[row]
	}
}

// toFile puts the start of the next or an earlier file at the top.
func (p *diffPane) toFile(step int) {
	file := p.lines[p.at].file
	if step < 0 && p.at > p.files[file].line {
		step = 0
	}
	p.at = p.files[clamp(file+step, len(p.files))].line
	p.top = p.at
}

func (p *diffPane) draw(m *model, width, height int) (string, []string) {
	title := bold(m.queue.chosen.String())
	switch {
	case m.queue.chosen == 0:
		return "", hint("The chosen task's change appears here.", width)
	case p.view.task != m.queue.chosen:
		return title, nil
	case len(p.lines) == 0:
		return title, hint(cmp.Or(p.problem, "Nothing has changed."), width)
	}
	file := p.lines[p.at].file
	var rows []string
	what := "candidate " + bold(rig.Short(p.candidate))
	switch task, _ := m.queue.task(); {
	case len(task.Children) > 0:
		what = "all its parts"
	case p.candidate == "":
		what = remark("a snapshot, u reloads")
	case p.since != "":
		what += remark(" since " + rig.Short(p.since))
	}
	rows = append(rows, spread(" "+what+faint(fmt.Sprintf("  file %d of %d  ", file+1, len(p.files)))+safe(p.files[file].path), p.badge(m), width))

	listWidth := 0
	if width >= fileListFrom && len(p.files) > 1 {
		listWidth = fileListWidth
	}
	body := p.drawLines(m, width-listWidth, height-1)
	if listWidth > 0 {
		body = append(body, blank(0, height-1-len(body))...)
		for y, entry := range p.drawFiles(file, listWidth-1, len(body)) {
			body[y] = entry + faint("│") + body[y]
		}
	}
	return title, append(rows, body...)
}

func (p *diffPane) badge(m *model) string {
	if p.outdated(m) {
		return alarm(" newer: u loads it ")
	}
	if n := len(p.comments[p.view.task]); n > 0 {
		return remark(" " + rig.Count(n, "comment") + ", S sends ")
	}
	return ""
}

func (f patchFile) counts() string {
	return " " + good(fmt.Sprint("+", f.added)) + " " + bad(fmt.Sprint("-", f.removed))
}

func (p *diffPane) drawFiles(current, width, height int) []string {
	rows := blank(width, height)
	from, to := (&cursor{at: current, top: current - height/2}).window(len(p.files), height)
	for y, file := range p.files[from:to] {
		counts, path := file.counts(), safe(file.path)
		if over := ansi.StringWidth(path+counts) - width + 1; over > 0 {
			path = ansi.TruncateLeft(path, over+1, "…")
		}
		rows[y] = mark(spread(path, counts, width-1), width, from+y == current, false)
	}
	return rows
}

// drawLines draws only what is on screen, however long the diff. Notes take rows of their own.
func (p *diffPane) drawLines(m *model, width, height int) (rows []string) {
	notes := p.notes(m)
	rowsOf := func(i int) []string {
		rows := []string{mark(p.drawLine(p.lines[i]), width, i == p.at, m.focus == p)}
		for _, n := range notes[i] {
			rows = append(rows, block(strings.Repeat(" ", gutter)+"└ "+n.label+" ", rig.Ends(n.text, shownText), width-1, plain)...)
		}
		return rows
	}
	p.top = min(p.top, p.at)
	for i, used := p.at, 0; i >= p.top; i-- {
		if used += len(rowsOf(i)); used > height {
			p.top = min(i+1, p.at)
			break
		}
	}
	p.drawn = append(p.drawn[:0], p.at) // the row above the lines
	for i := p.top; i < len(p.lines) && len(rows) < height; i++ {
		for _, row := range rowsOf(i) {
			rows, p.drawn = append(rows, row), append(p.drawn, i)
		}
	}
	return rows[:min(len(rows), height)]
}

// gutter is the width of a line's number with the space around it.
const gutter = 7

func (p *diffPane) drawLine(line patchLine) string {
	if line.kind == lineFile {
		file := p.files[line.file]
		return bold("━━ "+safe(file.path)) + file.counts()
	}
	// No screen shows more of a line than this, and a minified file can be a single one.
	text := safe(strings.ToValidUTF8(line.text[:min(len(line.text), 4*(p.side+1000))], "\uFFFD"))
	if line.kind == lineMeta || line.kind == lineHunk {
		return strings.Repeat(" ", gutter-1) + faint(text)
	}
	if p.side > 0 {
		text = ansi.TruncateLeft(text, p.side, "")
	}
	number := faint(fmt.Sprintf("%*d ", gutter-2, cmp.Or(line.after, line.before)))
	switch line.kind {
	case lineAdded:
		return number + good("+"+text)
	case lineRemoved:
		return number + bad("-"+text)
	default:
		return number + " " + text
	}
}
