package tui

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"rig/rig"
)

// recently is how long a landing stays in the header's count: a night and a working day.
const recently = 24 * time.Hour

func (m *model) header() string {
	left := " " + bold("rig")
	if m.connected {
		left += " " + bold(safe(m.rig.Name)) + faint(" on ") + safe(m.rig.Branch)
	}
	var counts []string
	add := func(n int, label string, style paint) {
		if n > 0 {
			counts = append(counts, style(fmt.Sprintf("%d %s", n, label)))
		}
	}
	add(m.queue.count[groupQueued], "queued", plain)
	add(m.queue.count[groupMoving], "moving", active)
	add(m.queue.count[groupReady], "ready", success)
	add(m.queue.landedSince(m.now.Add(-recently)), "landed", good)
	right := strings.Join(counts, faint(" · ")) + " "
	switch n := len(m.items); {
	case m.connected && !m.rig.Up:
		right += " " + alarm(" DOWN ")
	case n == 1:
		right += " " + alarm(" ! 1 NEEDS YOU ")
	case n > 1:
		right += " " + alarm(fmt.Sprintf(" ! %d NEED YOU ", n))
	}
	return spread(left, right, m.width)
}

// banner is the one thing to know first: what needs the user, or else what is ready, or else what last happened.
func (m *model) banner() string {
	line := func(text, advice string) string { return spread(" "+text, "  "+advice+" ", m.width) }
	ready, ok := m.queue.first(groupReady)
	keys := ""
	if chosen, _ := m.queue.task(); chosen.State == rig.Ready {
		ready, keys = chosen, key("3", "diff")+"  "+key("L", "land")
	}
	switch {
	case !m.connected:
		return ""
	case !m.rig.Up:
		return line(urgent("The rig is down.")+" Run `rig up` to go on.", "")
	case len(m.items) > 0:
		return line(urgent("! "+subject(m.items[0]))+" "+safe(m.items[0].Text), key("4", "inbox"))
	case ok:
		return line(success("✓ "+ready.ID.String()+" is ready")+" "+safe(ready.Title), keys)
	case len(m.timeline.entries) > 0:
		last := m.timeline.entries[len(m.timeline.entries)-1]
		return line(faint(strings.Join(strings.Fields(safe(fmt.Sprintln(last.Task, last.Kind, last.Seat, rig.Title(last.Text)))), " ")), "")
	}
	return ""
}

func key(name, does string) string { return strong(name) + " " + faint(does) }

func (n notice) long(width int) bool {
	return ansi.StringWidth(n.text) > width-3 || strings.Contains(n.text, "\n")
}

func (m *model) footer() string {
	count := ""
	if waited, _ := m.waited(); waited >= time.Second {
		count = active(" Working… "+waited.Truncate(time.Second).String()) + " "
	}
	return count + m.advice(m.width-ansi.StringWidth(count))
}

// advice is the last notice, or the keys that are of most use now.
func (m *model) advice(width int) string {
	switch {
	case m.terminal != nil:
		return fit(" "+key(leaveKey, "back to the dashboard")+faint("  Every other key goes to "+m.terminal.seat+"."), width)
	case m.dialog != nil:
		return fit(" "+m.dialog.keys(), width)
	case m.notice.failed && !m.notice.long(m.width):
		return fit(" "+urgent("✗ "+safe(m.notice.text)), width)
	case m.notice.text != "" && !m.notice.failed:
		return fit(" "+good(safe(m.notice.text)), width)
	}
	leave := "quit"
	if m.Leave != nil {
		leave = "detach"
	}
	line, always := " ", key("?", "keys")+"  "+key("q", leave)+" "
	for _, b := range bindings() {
		if b.footer != nil && b.applies(m) && b.footer(m) {
			if next := line + key(b.keys[0], b.short) + "  "; ansi.StringWidth(next+always) <= width {
				line = next
			}
		}
	}
	return spread(line, always, width)
}

type tab struct {
	label string
	pane  pane
}

const tabGap = "  "

func (m *model) tabs() []tab {
	return []tab{{"1 Output", &m.output}, {"2 Review", &m.review}, {"3 Diff", &m.diff}, {"4 Inbox", &m.inbox}, {"5 Log", &m.timeline}}
}

// tabBar is the title of the tab's box: every tab, the one shown inverted, and what it says of itself.
func (m *model) tabBar(title string, width int) string {
	var labels []string
	for _, t := range m.tabs() {
		switch {
		case t.pane == m.tab:
			labels = append(labels, inverse(t.label))
		case t.pane == &m.inbox && len(m.items) > 0:
			labels = append(labels, urgent(t.label))
		default:
			labels = append(labels, faint(t.label))
		}
	}
	if title != "" {
		title = faint(" │ ") + title
	}
	return ansi.Truncate(strings.Join(labels, tabGap)+title, width-3, "…")
}
