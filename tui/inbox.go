package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"rig/rig"
)

type inboxPane struct {
	cursor
	id    string // of the item under the cursor, which stays there when others come and go
	drawn []int  // the item on each row, for the mouse
}

// subject says whose an item is, and of what kind.
func subject(item rig.Item) string {
	return strings.Join(strings.Fields(fmt.Sprintln(item.Task, item.Seat, spaced(item.Kind))), " ") + ":"
}

// chosen is the item under the cursor if the inbox is shown; else the chosen task's, or the oldest.
func (p *inboxPane) chosen(m *model) (rig.Item, bool) {
	if len(m.items) == 0 {
		return rig.Item{}, false
	}
	if m.tab == p {
		return m.items[clamp(p.at, len(m.items))], true
	}
	for _, item := range m.items {
		if item.Task == m.queue.chosen {
			return item, true
		}
	}
	return m.items[0], true
}

// follow keeps the cursor on its item and, while the inbox has the focus, makes that item's
// task and seat the chosen ones, so that every key acts on what is highlighted.
func (p *inboxPane) follow(m *model) {
	if i := slices.IndexFunc(m.items, func(item rig.Item) bool { return item.ID == p.id }); i >= 0 {
		p.at = i
	}
	if p.at, p.id = clamp(p.at, len(m.items)), ""; len(m.items) == 0 {
		return
	}
	item := m.items[p.at]
	if p.id = item.ID; m.focus == p {
		m.queue.choose(item.Task)
		m.seats.pinned = item.Seat
	}
}

func (p *inboxPane) move(m *model, rows int) tea.Cmd {
	p.step(rows, len(m.items))
	p.id = ""
	return nil
}

func (p *inboxPane) click(m *model, _, row int) {
	if row < len(p.drawn) {
		p.move(m, p.drawn[row]-p.at)
	}
}

func (p *inboxPane) draw(m *model, width, height int) (string, []string) {
	if len(m.items) == 0 {
		return "", hint("Nothing needs you. Whatever cannot go on without you appears here, with what to do.", width)
	}
	// The chosen item is shown whole, and the others in the rows that it leaves.
	p.at = clamp(p.at, len(m.items))
	item := m.items[p.at]
	body := append(block("   ", rig.Ends(item.Text, shownText), width-1, plain), "   "+remedies(item), "")
	from, to := p.window(len(m.items), max(height-len(body), 1))
	var rows []string
	p.drawn = p.drawn[:0]
	for i := from; i < to; i++ {
		item := m.items[i]
		head := faint(item.ID) + " " + urgent(subject(item))
		if i != p.at {
			head += " " + safe(rig.Title(item.Text))
		}
		rows = append(rows, mark(spread(head, faint(" "+age(m.now.Sub(item.Created))+" "), width-1), width, i == p.at, m.focus == p))
		if i == p.at {
			rows = append(rows, body...)
		}
		for len(p.drawn) < len(rows) {
			p.drawn = append(p.drawn, i)
		}
	}
	return bold(rig.Count(len(m.items), "item")), rows
}

// remedies are the keys that do what the item's text gives as commands.
func remedies(item rig.Item) string {
	var keys []string
	switch item.Kind {
	case rig.NeedQuestion, rig.NeedBlocked, rig.NeedDependency:
		keys = []string{key("a", "answer")}
	case rig.NeedPermission:
		keys = []string{key("a", "allow or refuse"), key("t", "answer in the seat")}
	case rig.NeedBudget:
		keys = []string{key("a", "allow more")}
	case rig.NeedInput, rig.NeedRoom:
		keys = []string{key("t", "type into it"), key("o", "open its session")}
	case rig.NeedLogin, rig.NeedRestart, rig.NeedStalled:
		keys = []string{key("R", "restart"), key("1", "see its output")}
	case rig.NeedConfirm, rig.NeedPlan:
		keys = []string{key("2", "read the plan"), key("r", "take it as it is"), key("a", "answer with changes")}
	case rig.NeedRounds, rig.NeedDispute:
		keys = []string{key("2", "review"), key("v", "revise"), key("r", "another round"), key("F", "land it anyway"), key("x", "cancel")}
	case rig.NeedManual:
		keys = []string{key("3", "diff"), key("L", "check and land"), key("v", "revise")}
	case rig.NeedLanding:
		keys = []string{key("L", "land again")}
	case rig.NeedHandoff:
		keys = []string{key("r", "go on here"), key("x", "cancel")}
	case rig.NeedBaseFailing:
		keys = []string{key("x", "cancel")}
	case rig.NeedLimit:
	default:
		keys = []string{key("r", "retry"), key("a", "answer"), key("2", "review"), key("x", "cancel")}
	}
	return strings.Join(keys, "  ")
}
