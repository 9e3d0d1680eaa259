package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/google/uuid"

	"rig/rig"
	"rig/rig/api"
)

// projectPane is `rig state` for the rig's branch. It is read when it is opened, and when a task finishes.
type projectPane struct {
	cursor
	board api.StepBoard
	err   error
	// finished is how many tasks had finished when the board was asked for.
	finished               int
	stale, loading, loaded bool
	queuing                string // the STEP whose task has not been heard of yet
	listRows               int
}

func openProject(m *model) {
	m.project.stale = true
	m.show(&m.project, true)
}

func inProject(m *model) bool { return m.focus == &m.project }

func (p *projectPane) feed(m *model) tea.Cmd {
	finished := m.queue.count[groupFinished]
	if m.tab != p || p.loading || !p.stale && finished == p.finished {
		return nil
	}
	p.stale, p.loading, p.finished = false, true, finished
	return call(m, api.Board, api.None{}, func(_ *model, board api.StepBoard, err error) tea.Cmd {
		was, _ := p.chosen()
		p.board, p.err, p.loading, p.loaded, p.queuing = board, err, false, true, ""
		// The cursor stays with its STEP, unless that has gone to the closed ones at the end.
		if i := slices.IndexFunc(board.Steps, func(s rig.StepStanding) bool {
			return s.ID == was.ID && (s.Readiness != rig.StepClosed || was.Readiness == rig.StepClosed)
		}); i >= 0 {
			p.at = i
		}
		p.step(0, len(board.Steps))
		return nil
	})
}

func (p *projectPane) chosen() (rig.StepStanding, bool) {
	if p.at >= len(p.board.Steps) {
		return rig.StepStanding{}, false
	}
	return p.board.Steps[p.at], true
}

// stepTasks has the unfinished task of each STEP that has one.
func stepTasks(m *model) map[string]*rig.Summary {
	tasks := map[string]*rig.Summary{}
	for _, task := range m.queue.all[:m.queue.start(groupFinished)] {
		if task.Step != "" {
			tasks[task.Step] = task
		}
	}
	return tasks
}

func (p *projectPane) move(_ *model, rows int) tea.Cmd {
	p.step(rows, len(p.board.Steps))
	return nil
}

func (p *projectPane) click(_ *model, _, row int) {
	if row--; row >= 0 && row < p.listRows { // less the counts
		p.at = p.top + row
	}
}

// enter queues the chosen STEP, or goes to its task.
func (p *projectPane) enter(m *model) tea.Cmd {
	step, ok := p.chosen()
	switch task := stepTasks(m)[step.ID]; {
	case task != nil:
		m.queue.choose(task.ID)
		m.show(&m.review, true)
		return nil
	case !ok || step.ID == p.queuing:
		return nil
	case step.Readiness == rig.StepClosed:
		return m.tell("", fmt.Errorf("%s is %s, so it is not queued.", step.ID, step.Status))
	case step.Readiness == rig.StepBlocked:
		return m.tell("", fmt.Errorf("%s is blocked, so it is not queued:\n%s", step.ID, strings.Join(step.Causes, "\n")))
	}
	p.queuing = step.ID
	return call(m, api.Add, api.AddParams{Key: uuid.NewString(), Step: step.ID}, func(m *model, added api.Added, err error) tea.Cmd {
		if err != nil {
			p.queuing, p.stale = "", true
			return m.tell("", err)
		}
		m.queue.expect(added.ID)
		return m.tell(fmt.Sprintf("%s is queued as %s.", step.ID, added.ID), nil)
	})
}

func (p *projectPane) draw(m *model, width, height int) (string, []string) {
	title := bold("Project")
	switch p.listRows = 0; {
	case !p.loaded:
		return title, nil
	case p.err != nil:
		return title, block(" ", p.err.Error(), width-1, bad)
	case len(p.board.Steps) == 0:
		return title, hint(rig.NoSteps+" The team sees what is committed on "+m.rig.Branch+".", width)
	}
	tasks, idWidth := stepTasks(m), 0
	count := map[rig.Readiness]int{}
	for _, step := range p.board.Steps {
		if idWidth = max(idWidth, len(step.ID)); tasks[step.ID] == nil {
			count[step.Readiness]++
		}
	}
	counts := fmt.Sprintf(" %d ready · %d with a task · %d blocked · %d closed", count[rig.StepReady], len(tasks), count[rig.StepBlocked], count[rig.StepClosed])
	if p.board.Faults > 0 {
		counts += " · " + bad(rig.Count(p.board.Faults, "fault")+": see `rig state`")
	}
	if at := fmt.Sprintf("  %s at %s ", m.rig.Branch, rig.Short(p.board.Commit)); ansi.StringWidth(counts+at) <= width {
		counts = spread(counts, faint(safe(at)), width)
	}
	rows := []string{counts}

	detailRows := min(max(height/3, 3), 8)
	from, to := p.window(len(p.board.Steps), height-2-detailRows)
	p.listRows = to - from
	for i, step := range p.board.Steps[from:to] {
		rows = append(rows, mark(stepRow(step, tasks[step.ID], idWidth, width-1), width, from+i == p.at, m.focus == p))
	}
	step, _ := p.chosen()
	rows = append(rows, faint(strings.Repeat("─", width)))
	detail := stepDetail(step, tasks[step.ID], width-1)
	return title, append(rows, new(scroll).window(detail, max(height-len(rows), 0))...)
}

// From wideList columns on, a row has room for more than a STEP's standing and title.
const wideList = 76

func stepRow(step rig.StepStanding, task *rig.Summary, idWidth, width int) string {
	standing, style, note := "◆ ready", success, step.Priority
	switch {
	case task != nil && task.State == rig.Ready:
		standing, style = "▶ "+task.ID.String()+" to land", active
	case task != nil && task.State == rig.NeedsYou:
		standing, style = "! "+task.ID.String()+" needs you", urgent
	case task != nil:
		standing, style = "▶ "+task.ID.String()+" "+spaced(task.State), active
	case step.Readiness == rig.StepBlocked:
		standing, style, note = "= blocked", bad, strings.Join(step.Causes, "; ")
	case step.Readiness == rig.StepClosed:
		standing, style, note = "● "+step.Status, faint, ""
	}
	row := fit(step.ID, idWidth+1)
	if width < wideList {
		return row + style(fit(standing, len("= completed"))) + " " + safe(step.Title)
	}
	row += style(fit(standing, len("> T100 implementing"))) + " "
	return row + fit(safe(step.Title), (width-idWidth-20)/2) + " " + faint(safe(note))
}

func stepDetail(step rig.StepStanding, task *rig.Summary, width int) []string {
	rows := []string{" " + bold(step.ID+" "+safe(step.Title))}
	for _, cause := range step.Causes {
		rows = append(rows, block(" - ", cause, width, plain)...)
	}
	if step.HoldsUp > 0 {
		rows = append(rows, hint("It holds up "+rig.Count(step.HoldsUp, "STEP")+".", width)...)
	}
	if task != nil {
		return append(rows, " "+key("enter", "shows "+task.ID.String()))
	} else if step.Readiness == rig.StepReady {
		return append(rows, " "+key("enter", "queues it"))
	}
	return rows
}
