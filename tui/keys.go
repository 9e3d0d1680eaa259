package tui

import (
	"math"
	"slices"

	tea "charm.land/bubbletea/v2"

	"rig/rig"
	"rig/rig/api"
)

// binding is one row of the table that feeds dispatch, the footer, the help and the manual.
type binding struct {
	section string
	keys    []string
	short   string // in the footer
	does    string
	command string // that does the same from a shell
	// only restricts where it works; footer says when it is worth the room there.
	only, footer func(*model) bool
	run          func(*model) tea.Cmd
}

func (b binding) applies(m *model) bool { return b.only == nil || b.only(m) }

func (m *model) press(key string) tea.Cmd {
	for _, b := range bindings() {
		if slices.Contains(b.keys, key) && b.applies(m) {
			return b.run(m)
		}
	}
	return nil
}

func always(*model) bool { return true }

func inDiff(m *model) bool { return m.diff.showing(m) && m.focus == m.tab }

func taskIs(states ...rig.State) func(*model) bool {
	return func(m *model) bool {
		task, _ := m.queue.task()
		return slices.Contains(states, task.State) && m.focus != &m.seats && !inProject(m)
	}
}

func atSeats(m *model) bool { return m.focus == &m.seats || m.focus == &m.output }

// just is an action that needs nothing from the daemon.
func just(act func(*model)) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		act(m)
		return nil
	}
}

func moves(rows func(*model) int) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd { return m.focus.move(m, rows(m)) }
}

func by(rows int) func(*model) int { return func(*model) int { return rows } }

func cycle(step int) func(*model) tea.Cmd {
	return just(func(m *model) {
		order := []pane{&m.queue, &m.seats, m.tab}
		m.focus, m.zoomed = order[(slices.Index(order, m.focus)+step+len(order))%len(order)], false
	})
}

func openTab(index int) func(*model) tea.Cmd {
	return just(func(m *model) {
		tab := m.tabs()[index].pane
		// The output and the review follow the cursor of a list, so a list keeps the focus until the key is pressed again.
		m.show(tab, tab == m.tab || tab != &m.output && tab != &m.review)
	})
}

func enter(m *model) tea.Cmd {
	switch m.focus {
	case &m.queue:
		if task, _ := m.queue.task(); task.State == rig.Ready {
			m.show(&m.diff, true)
		} else {
			m.show(&m.review, true)
		}
	case &m.seats, &m.output:
		return typeInto(m)
	case &m.project:
		return m.project.enter(m)
	case &m.inbox:
		return answer(m)
	case &m.diff:
		if inDiff(m) {
			return m.diff.comment(m)
		}
	}
	return nil
}

var typeInto = onSeat(func(m *model, seat api.SeatInfo) tea.Cmd { return m.typeInto(seat.Seat) })

func back(m *model) {
	if m.focus == &m.queue && m.tab == &m.output {
		m.queue.filter, m.queue.search, m.output.tiled = 0, "", false
		m.queue.sift()
	}
	m.focus, m.tab, m.zoomed, m.seats.pinned, m.output.past, m.output.back = &m.queue, &m.output, false, "", nil, 0
}

// The sections of the help.
const (
	aboutTasks = "Tasks"
	aboutDiff  = "In the diff"
	aboutSeats = "Seats"
	aboutViews = "Views"
	aboutMoves = "Moving"
)

func bindings() []binding {
	const far = math.MaxInt32 / 2
	k := func(keys ...string) []string { return keys }
	hasComments := func(m *model) bool { return len(m.diff.comments[m.queue.chosen]) > 0 }
	return []binding{
		{aboutTasks, k("n"), "new task", "Write a task", "rig send TEXT", nil, func(m *model) bool { return !inDiff(m) }, newTask},
		{aboutTasks, k("N"), "", "Write a task in $EDITOR", "rig send --file FILE", nil, nil, newTaskInEditor},
		{aboutTasks, k("a"), "answer", "Answer what needs you", "rig answer ITEM TEXT", nil, func(m *model) bool { return len(m.items) > 0 }, answer},
		{aboutTasks, k("L"), "land", "Land the commit on screen", "rig land ID --candidate HASH", nil, taskIs(rig.Ready), onTask(land)},
		{aboutTasks, k("F"), "", "Land an escalated task anyway", "rig land ID --force", nil, nil, onTask(force)},
		{aboutTasks, k("r"), "retry", "Let a stopped task go on", "rig retry ID", nil, taskIs(rig.NeedsYou, rig.Cancelled), onTask(retry)},
		{aboutTasks, k("v"), "revise", "Send it back with changes", "rig revise ID TEXT", nil, taskIs(rig.Ready, rig.NeedsYou), onTask(revise)},
		{aboutTasks, k("K", "shift+up"), "sooner", "Move it up the queue", "rig queue move ID up", nil, taskIs(rig.Queued), reorder(rig.Up)},
		{aboutTasks, k("J", "shift+down"), "later", "Move it down the queue", "rig queue move ID down", nil, taskIs(rig.Queued), reorder(rig.Down)},
		{aboutTasks, k("x"), "cancel", "Cancel it", "rig cancel ID", nil, taskIs(rig.Queued, rig.Triage, rig.Planning, rig.PlanReview, rig.Implementing, rig.Checking, rig.Reviewing, rig.NeedsYou), onTask(cancel)},

		{aboutDiff, k("c"), "comment", "Comment on the line", "", inDiff, always, func(m *model) tea.Cmd { return m.diff.comment(m) }},
		{aboutDiff, k("S"), "send comments", "Send the comments as one revision", "rig revise ID TEXT", nil, hasComments, onTask(sendComments)},
		{aboutDiff, k("]"), "next file", "Next file", "", inDiff, always, just(func(m *model) { m.diff.toFile(1) })},
		{aboutDiff, k("["), "", "Previous file", "", inDiff, nil, just(func(m *model) { m.diff.toFile(-1) })},
		{aboutDiff, k("p"), "last round", "Only what the last round changed, or all", "rig diff ID --last-round", func(m *model) bool { return m.tab == &m.diff }, always,
			just(func(m *model) { m.diff.interdiff = !m.diff.interdiff })},
		{aboutDiff, k("u"), "", "Load the newest version", "", nil, nil, just(func(m *model) { m.diff.stale = true })},
		{aboutDiff, k("right", "l"), "", "Scroll long lines right", "", inDiff, nil, just(func(m *model) { m.diff.side += sideStep })},
		{aboutDiff, k("left", "h"), "", "Scroll them back", "", func(m *model) bool { return inDiff(m) && m.diff.side > 0 }, nil, just(func(m *model) { m.diff.side -= sideStep })},

		{aboutSeats, k("m"), "message", "Message the seat", "rig send SEAT TEXT", nil, func(m *model) bool { return !inDiff(m) }, onSeat(message)},
		{aboutSeats, k("t"), "type", "Type into it here; ctrl+q comes back", "rig attach SEAT", nil, func(m *model) bool { return m.tab == &m.output }, typeInto},
		{aboutSeats, k("o"), "open", "Open its tmux session; ctrl+q comes back", "rig attach SEAT", nil, atSeats, onSeat(visit)},
		{aboutSeats, k("i"), "interrupt", "Interrupt its turn", "rig interrupt SEAT", nil, atSeats, onSeat(interrupt)},
		{aboutSeats, k("R"), "restart", "Restart it", "rig restart SEAT", nil, atSeats, onSeat(restart)},

		{aboutViews, k("1"), "", "Seat output", "rig capture SEAT", nil, nil, openTab(0)},
		{aboutViews, k("2"), "", "Review: plan, checks, verdicts, rounds", "rig report ID", nil, nil, openTab(1)},
		{aboutViews, k("3", "d"), "", "Diff", "rig diff ID", nil, nil, openTab(2)},
		{aboutViews, k("4"), "", "Inbox", "rig inbox", nil, nil, openTab(3)},
		{aboutViews, k("5"), "", "Log: the timeline of events", "rig log", nil, nil, openTab(4)},
		{aboutViews, k("6"), "", "Stats: what each reviewer catches", "rig stats", nil, nil, openStats},
		{aboutViews, k("7"), "reload", "Project: which STEPs are ready or blocked", "rig state", nil, inProject, just(openProject)},
		{aboutViews, k("T"), "tile", "Tile all seats, or show one", "", nil, atSeats, just(func(m *model) {
			m.output.tiled = !m.output.tiled || m.tab != &m.output
			m.zoomed = m.output.tiled
			m.show(&m.output, true)
		})},
		{aboutViews, k("z"), "zoom", "Give the view the whole screen, or not", "", nil, func(m *model) bool { return m.focus == m.tab && !m.cramped() },
			just(func(m *model) { m.zoomed, m.focus = !m.zoomed, m.tab })},
		{aboutViews, k("/"), "search", "Search by words, id, state or seat", "", nil, func(m *model) bool { return m.focus == &m.queue }, search},
		{aboutViews, k("f"), "filter", "Filter: unfinished, for you, finished, all", "rig queue list --all", nil, func(m *model) bool { return m.focus == &m.queue }, just(func(m *model) {
			m.queue.filter = (m.queue.filter + 1) % len(filters)
			m.queue.sift()
		})},
		{aboutViews, k("?"), "", "These keys", "", nil, nil, just(func(m *model) {
			if m.tab == &m.help {
				back(m)
				return
			}
			m.show(&m.help, true)
		})},

		{aboutMoves, k("down", "j"), "", "Down", "", nil, nil, moves(by(1))},
		{aboutMoves, k("up", "k"), "", "Up", "", nil, nil, moves(by(-1))},
		{aboutMoves, k("pgdown", "ctrl+d", "space"), "", "A page down", "", nil, nil, moves((*model).pageRows)},
		{aboutMoves, k("pgup", "ctrl+u"), "", "A page up", "", nil, nil, moves(func(m *model) int { return -m.pageRows() })},
		{aboutMoves, k("home", "g"), "", "To the start", "", nil, nil, moves(by(-far))},
		{aboutMoves, k("end", "G"), "back to now", "To the end", "", nil, func(m *model) bool { return m.focus == &m.output && m.output.past != nil }, moves(by(far))},
		{aboutMoves, k("tab", "right", "l"), "pane", "Next pane", "", nil, func(m *model) bool { return m.focus != m.tab }, cycle(1)},
		{aboutMoves, k("shift+tab", "left", "h"), "", "Previous pane", "", nil, nil, cycle(-1)},
		{aboutMoves, k("enter"), "", "Open what is chosen; queue a ready STEP", "", nil, nil, enter},
		{aboutMoves, k("esc"), "back", "Back; then clear search and filter", "", nil, func(m *model) bool { return m.focus == m.tab }, just(back)},
		{aboutMoves, k("q", "ctrl+c"), "", "Leave; the team keeps working", "", nil, nil, quit},
	}
}
