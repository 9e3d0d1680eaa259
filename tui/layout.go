package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

const (
	// From wideScreen columns on, the lists stand beside the tab and not above it.
	wideScreen = 110
	// Below roomForDiff, the lists would cut ordinary lines of code short.
	roomForDiff = 180
	// The width of the lists on a wide screen.
	narrowestLists, widestLists = 52, 84
	minWidth, minHeight         = 40, 14
	// A box's two borders.
	borders = 2
)

// box is a pane's place on the screen.
type box struct {
	pane                pane
	x, y, width, height int
}

func (b box) inner() (width, height int) { return max(b.width-borders, 1), max(b.height-borders, 1) }

func (b box) has(x, y int) bool { return x >= b.x && x < b.x+b.width && y >= b.y && y < b.y+b.height }

// boxes lays the panes out between the header and the footer. The tab comes last.
func (m *model) boxes() []box {
	const top = 2 // the header and the line under it, which is always there so that nothing jumps
	height := m.height - top - 1
	seatRows := max(len(m.seats.all), 1) + borders
	switch {
	case m.zoomed || m.focus == m.tab && m.cramped():
		return []box{{m.tab, 0, top, m.width, height}}
	case m.width < wideScreen:
		seats := min(seatRows, max(height/4, borders+1))
		queue := max(height/3, borders+2)
		return []box{
			{&m.queue, 0, top, m.width, queue},
			{&m.seats, 0, top + queue, m.width, seats},
			{m.tab, 0, top + queue + seats, m.width, height - queue - seats},
		}
	}
	width := min(max(m.width*45/100, narrowestLists), widestLists)
	seats := min(seatRows+m.seats.extraRows(width-borders), height/3)
	review := (height - seats) / 2
	queue := height - seats - review
	return []box{
		{&m.queue, 0, top, width, queue},
		{&m.seats, 0, top + queue, width, seats},
		{glance{}, 0, top + queue + seats, width, review},
		{m.tab, width, top, m.width - width, height},
	}
}

func (m *model) tooSmall() bool { return m.width < minWidth || m.height < minHeight }

// cramped reports whether the tab needs the whole screen while it has the focus.
func (m *model) cramped() bool {
	switch m.tab {
	case &m.help, &m.stats, &m.project:
		return true
	case &m.diff:
		return m.width < roomForDiff
	}
	return m.width < wideScreen && m.tab != &m.output
}

func (m *model) tabBox() box {
	boxes := m.boxes()
	return boxes[len(boxes)-1]
}

func (m *model) boxAt(x, y int) (box, bool) {
	for _, b := range m.boxes() {
		if b.has(x, y) {
			return b, true
		}
	}
	return box{}, false
}

// pageRows is how far a page key goes.
func (m *model) pageRows() int {
	boxes := m.boxes()
	_, height := boxes[max(slices.IndexFunc(boxes, func(b box) bool { return b.pane == m.focus }), 0)].inner()
	return max(height-1, 1)
}

func (m *model) click(x, y int) {
	b, ok := m.boxAt(x, y)
	switch {
	case y < 2 && len(m.items) > 0:
		m.show(&m.inbox, true)
	case !ok:
	case b.pane == glance{}:
		m.show(&m.review, true)
	case b.pane == m.tab && y == b.y:
		x -= b.x + len("+- ")
		for _, t := range m.tabs() {
			if x -= ansi.StringWidth(t.label) + len(tabGap); x < 0 {
				m.show(t.pane, true)
				return
			}
		}
	default:
		m.focus = b.pane
		if rows, ok := b.pane.(clickable); ok && y > b.y && y < b.y+b.height-1 {
			rows.click(m, x-b.x-1, y-b.y-1)
		}
	}
}

func (m *model) View() tea.View {
	view := tea.View{AltScreen: true, MouseMode: tea.MouseModeCellMotion}
	switch {
	case m.width == 0:
		return view
	case m.tooSmall():
		view.Content = strings.Join(wrap("The dashboard needs 40x14. Enlarge the window, or press q.", m.width), "\n")
		return view
	}
	lines := make([]string, m.height)
	lines[0], lines[1] = m.header(), fit(m.banner(), m.width)
	for _, b := range m.boxes() {
		width, height := b.inner()
		title, rows := b.pane.draw(m, width, height)
		if b.pane == m.tab && m.terminal == nil {
			title = m.tabBar(title, width)
		}
		for y, line := range frame(title, rows, b.width, b.height, b.pane == m.focus && m.dialog == nil) {
			lines[b.y+y] += line
		}
		if b.pane == m.tab && m.terminal != nil {
			view.Cursor = m.terminal.cursor(b.x+1, b.y+1)
		}
	}
	// A dialog, or an error too long for the footer, covers the bottom and leaves the layout as it is.
	var sheet []string
	if m.dialog != nil {
		sheet, view.Cursor = m.dialog.draw(m)
	} else if m.notice.failed && m.notice.long(m.width) {
		rows := block(" ", m.notice.text, m.width-borders-1, plain)
		sheet = frame(urgent("That did not work"), rows, m.width, min(len(rows)+borders, m.height/2), false)
	}
	top := m.height - 1 - len(sheet)
	copy(lines[top:], append(sheet, m.footer())) // last, since a dialog's keys depend on how much of it fits
	if m.dialog != nil && view.Cursor != nil {
		view.Cursor.Y += top
	}
	view.Content = strings.Join(lines, "\n")
	return view
}
