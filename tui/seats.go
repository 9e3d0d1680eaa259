package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"rig/rig"
	"rig/rig/api"
)

// roomyRow is the width from which what a seat is doing fits on its own row.
const roomyRow = 76

type seatsPane struct {
	cursor
	all   []api.SeatInfo
	drawn []int // the seat on each row, for the mouse
	// pinned is a seat that the person has picked. Otherwise the choice follows the chosen task.
	pinned string
}

// chosen is the seat that the output shows and the keys act on.
func (p *seatsPane) chosen(m *model) (api.SeatInfo, bool) {
	task, _ := m.queue.task()
	for _, name := range []string{p.pinned, task.Seat, task.LastSeat} {
		if i := p.index(name); i >= 0 {
			return p.all[i], true
		}
	}
	if len(p.all) == 0 {
		return api.SeatInfo{}, false
	}
	return p.all[max(slices.IndexFunc(p.all, func(s api.SeatInfo) bool { return s.Role == rig.RoleOwner }), 0)], true
}

func (p *seatsPane) index(name string) int {
	return slices.IndexFunc(p.all, func(s api.SeatInfo) bool { return s.Seat == name })
}

func (p *seatsPane) move(m *model, rows int) tea.Cmd {
	if seat, ok := p.chosen(m); ok {
		p.pinned = p.all[clamp(p.index(seat.Seat)+rows, len(p.all))].Seat
	}
	return nil
}

// extraRows is how many rows a narrow list needs beyond one for each seat.
func (p *seatsPane) extraRows(width int) int {
	if width >= roomyRow {
		return 0
	}
	return len(p.all)
}

func (p *seatsPane) rowsEach(width, height int) int {
	if extra := p.extraRows(width); extra > 0 && height >= len(p.all)+extra {
		return 2
	}
	return 1
}

func (p *seatsPane) click(m *model, _, row int) {
	if row < len(p.drawn) && p.drawn[row] < len(p.all) {
		p.pinned = p.all[p.drawn[row]].Seat
		m.show(&m.output, false)
	}
}

func (p *seatsPane) draw(m *model, width, height int) (string, []string) {
	chosen, _ := p.chosen(m)
	each := p.rowsEach(width, height)
	p.at, p.drawn = max(p.index(chosen.Seat), 0), p.drawn[:0]
	from, to := p.window(len(p.all), height/each)
	nameWidth, harnessWidth, taskWidth := 0, 0, 0
	for _, seat := range p.all {
		nameWidth, taskWidth = max(nameWidth, min(len(seat.Seat), 16)), max(taskWidth, len(seat.Task.String()))
		harnessWidth = max(harnessWidth, min(len(harness(seat)), width/3))
	}
	var rows []string
	for i, seat := range p.all[from:to] {
		name, chosen := fit(seat.Seat, nameWidth)+" ", from+i == p.at
		state := fit(seatState(seat.State), len("! needs input")) + " " + faint(fit(inState(seat, m.now), 4)) + fit(seat.Task.String(), taskWidth)
		if each == 1 {
			rows = append(rows, mark(name+faint(fit(harness(seat), harnessWidth))+" "+state+" "+doing(seat), width, chosen, m.focus == p))
		} else {
			rows = append(rows, mark(spread(name+state+" ", faint(fit(harness(seat), harnessWidth+1)), width-1), width, chosen, m.focus == p))
			if text := doing(seat); text != "" {
				rows = append(rows, "   "+text)
			}
		}
		for len(p.drawn) < len(rows) {
			p.drawn = append(p.drawn, from+i)
		}
	}
	title := bold("Seats")
	if to-from < len(p.all) {
		title += faint(fmt.Sprintf(" %d of %d", p.at+1, len(p.all)))
	}
	return title, rows
}

func harness(seat api.SeatInfo) string {
	return strings.TrimSpace(string(seat.Harness) + " " + safe(seat.Model))
}

func seatState(state rig.SeatState) string {
	switch state {
	case rig.SeatWorking:
		return active("▶ working")
	case rig.SeatIdle:
		return "○ idle"
	case rig.SeatStarting:
		return faint("… starting")
	case rig.SeatAuthRequired:
		return urgent("! logged out")
	case rig.SeatExited:
		return urgent("x exited")
	default:
		return urgent("! " + spaced(state))
	}
}

func countsSeconds(seat api.SeatInfo, now time.Time) bool {
	return (seat.State == rig.SeatWorking || seat.State == rig.SeatStarting) && now.Sub(seat.Since) < time.Minute
}

func inState(seat api.SeatInfo, now time.Time) string {
	switch {
	case seat.Since.IsZero():
		return ""
	case countsSeconds(seat, now):
		return fmt.Sprintf("%ds", max(now.Sub(seat.Since), 0)/time.Second)
	}
	return age(now.Sub(seat.Since))
}

// doing is the seat's tool or need, and its waiting mail with the reason.
func doing(seat api.SeatInfo) string {
	mail := ""
	switch {
	case seat.Mail > 0 && seat.Waiting != "":
		return remark(rig.Count(seat.Mail, "message") + " held: " + safe(seat.Waiting))
	case seat.Mail > 0 && seat.State != rig.SeatIdle:
		mail = remark(rig.Count(seat.Mail, "message")+" held while "+spaced(seat.State)+".") + " "
	}
	if mail != "" || seat.Remark() != "" {
		return mail + faint(safe(seat.Remark()))
	}
	return faint(safe(billed(seat)))
}

// billed is what the seat has used, and on which account.
func billed(seat api.SeatInfo) string {
	return strings.Trim(seat.Account.String()+" · "+seat.String(), " ·")
}
