package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"rig/rig"
)

// keptEntries bounds the timeline of a dashboard that stays open for weeks; `rig log` has all of it.
const keptEntries = 5000

type timelinePane struct {
	entries []rig.Entry
	back    int // rows from the end
}

func (p *timelinePane) take(entries []rig.Entry) {
	for _, entry := range entries {
		// A stream that starts over repeats the recent ones.
		if len(p.entries) == 0 || entry.Seq > p.entries[len(p.entries)-1].Seq {
			if p.entries = append(p.entries, entry); p.back > 0 {
				p.back++
			}
		}
	}
	p.entries = p.entries[max(len(p.entries)-keptEntries, 0):]
}

func (p *timelinePane) move(_ *model, rows int) tea.Cmd {
	p.back = clamp(p.back-rows, len(p.entries))
	return nil
}

func (p *timelinePane) draw(m *model, width, height int) (string, []string) {
	if len(p.entries) == 0 {
		return "", hint("Nothing has happened yet.", width)
	}
	p.back = max(min(p.back, len(p.entries)-height), 0)
	end := len(p.entries) - p.back
	shown := p.entries[max(end-height, 0):end]
	taskWidth := 0
	for _, entry := range shown {
		taskWidth = max(taskWidth, len(entry.Task.String()))
	}
	var rows []string
	for _, entry := range shown {
		at, layout := entry.Time.Local(), time.TimeOnly
		if at.Format(time.DateOnly) != m.now.Format(time.DateOnly) {
			layout = "Mon 15:04"
		}
		text := strings.TrimSpace(bold(entry.Seat) + " " + safe(rig.Ends(entry.Text, 1<<10)))
		kind := entryStyle(entry.Kind)(fit(spaced(entry.Kind), len("check failed")))
		rows = append(rows, " "+faint(fit(at.Format(layout), len("Mon 15:04")))+" "+fit(entry.Task.String(), taskWidth)+" "+kind+" "+text)
	}
	if p.back > 0 {
		return bold("timeline") + remark(fmt.Sprint(" ↑", p.back)), rows
	}
	return bold("timeline"), rows
}

func entryStyle(kind string) paint {
	switch {
	case slices.Contains([]string{"landed", "done", "ready", "approved", "check_passed", "plan_locked"}, kind):
		return good
	case slices.Contains([]string{"needs_you", "forced", "incomplete", "rejected", "check_failed", "hook_failed", "error", "exited", "input", "login", "limit"}, kind):
		return bad
	}
	return plain
}
