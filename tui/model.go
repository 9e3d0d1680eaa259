package tui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"rig/rig"
	"rig/rig/api"
)

// pane is one box of the dashboard.
type pane interface {
	// draw returns the box's title and at most height rows.
	draw(m *model, width, height int) (title string, rows []string)
	// move goes up or down by rows.
	move(m *model, rows int) tea.Cmd
}

// clickable is a pane with rows to choose from.
type clickable interface {
	click(m *model, column, row int)
}

// change is a message that brings the result of something done in the background.
type change func(*model) tea.Cmd

type model struct {
	Options
	ctx  context.Context
	send func(tea.Msg)
	now  time.Time

	opened   time.Time
	fetching []time.Time // when each fetch under way began

	width, height int
	focus, tab    pane // tab is the one shown beside the lists
	zoomed        bool
	notice        notice
	dialog        *dialog
	drafts        map[string]string // of dialogs that were closed unsent, by title
	terminal      *terminal

	// What the daemon has said.
	connected bool
	rig       api.RigInfo
	items     []rig.Item
	feeds     feeds

	queue    queuePane
	seats    seatsPane
	output   outputPane
	review   reviewPane
	diff     diffPane
	inbox    inboxPane
	timeline timelinePane
	stats    statsPane
	project  projectPane
	help     helpPane
}

func newModel(ctx context.Context, options Options) *model {
	m := &model{Options: options, ctx: ctx, now: time.Now(), opened: time.Now(), drafts: map[string]string{}}
	m.focus, m.tab = &m.queue, &m.output
	return m
}

func (m *model) Init() tea.Cmd { return m.watch }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.now = time.Now()
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case change:
		cmd = msg(m)
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	default:
		cmd = m.input(msg)
	}
	return m, tea.Batch(cmd, m.feed(), m.feedClock())
}

// input gives what the person does to whoever has the keyboard.
func (m *model) input(msg tea.Msg) tea.Cmd {
	switch {
	case m.width > 0 && m.tooSmall():
		// No question could be seen, so no key may answer one.
		if key, ok := msg.(tea.KeyPressMsg); ok && m.terminal == nil && m.dialog == nil && (key.String() == "q" || key.String() == "ctrl+c") {
			return quit(m)
		}
		return nil
	case m.terminal != nil:
		return m.terminal.input(m, msg)
	case m.dialog != nil:
		return m.dialog.input(m, msg)
	}
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		m.notice = notice{}
		return m.press(msg.String())
	case tea.MouseClickMsg:
		m.click(msg.X, msg.Y)
	case tea.MouseWheelMsg:
		rows := map[tea.MouseButton]int{tea.MouseWheelUp: -wheelRows, tea.MouseWheelDown: wheelRows}[msg.Button]
		if at, ok := m.boxAt(msg.X, msg.Y); ok && rows != 0 {
			return at.pane.move(m, rows)
		}
	}
	return nil
}

const wheelRows = 3

// show brings a tab to the front.
func (m *model) show(tab pane, focus bool) {
	if focus || m.focus == m.tab {
		m.focus = tab
	}
	m.tab = tab
}

// notice is a line about the last thing done. It stays until the next key, or for noticeTime.
type notice struct {
	text   string
	failed bool
	since  time.Time
}

const noticeTime = 8 * time.Second

func (m *model) tell(text string, err error) tea.Cmd {
	if text == "" && err == nil {
		return nil
	}
	if m.notice = (notice{text: text, since: m.now}); err != nil {
		m.notice.text, m.notice.failed = err.Error(), true
	}
	return tea.Tick(noticeTime, func(time.Time) tea.Msg {
		return change(func(m *model) tea.Cmd {
			if m.now.Sub(m.notice.since) >= noticeTime && !m.notice.failed {
				m.notice = notice{}
			}
			return nil
		})
	})
}
