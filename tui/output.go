package tui

import (
	"fmt"
	"maps"
	"slices"

	tea "charm.land/bubbletea/v2"

	"rig/rig"
	"rig/rig/api"
)

const (
	// A seat's pane is fitted to the preview, but not below what its program needs to show a dialog.
	minPaneWidth, minPaneHeight = 40, 24
	// The least room that a tile is worth drawing in.
	minTileWidth, minTileHeight = 38, 7
)

type outputPane struct {
	screens map[string]screen
	tiled   bool
	// While the person looks back, past is the seat's scrollback as it was then.
	past     *screen
	pastSeat string
	back     int // rows from the end
	asking   bool
}

func (p *outputPane) take(screens map[string]screen) {
	if p.screens == nil {
		p.screens = map[string]screen{}
	}
	maps.Copy(p.screens, screens)
}

// tiles places as many seats as fit, on the page that has the chosen one.
func (p *outputPane) tiles(m *model, width, height int) (seats []api.SeatInfo, places []box) {
	chosen, _ := m.seats.chosen(m)
	all := m.seats.all
	most := max(height/minTileHeight, 1)
	columns := 1
	for columns < width/minTileWidth && (columns*most < len(all) || columns*columns < len(all) && width/(columns+1) >= 2*minTileWidth) {
		columns++
	}
	page := columns * most
	from := max(m.seats.index(chosen.Seat), 0) / page * page
	seats = all[from:min(from+page, len(all))]
	rows := max((min(len(all), page)+columns-1)/columns, 1)
	for i := range seats {
		x, y := i%columns, i/columns
		places = append(places, box{
			x: x * width / columns, width: (x+1)*width/columns - x*width/columns,
			y: y * height / rows, height: (y+1)*height/rows - y*height/rows,
		})
	}
	return seats, places
}

// wants lists the screens to stream.
func (p *outputPane) wants(m *model) (wanted []api.OutputParams) {
	want := func(seat api.SeatInfo, b box) {
		width, height := b.inner()
		wanted = append(wanted, api.OutputParams{Seat: seat.Seat, Width: max(width, minPaneWidth), Height: max(height, minPaneHeight)})
	}
	if p.tiled {
		width, height := m.tabBox().inner()
		seats, places := p.tiles(m, width, height)
		for i, seat := range seats {
			want(seat, places[i])
		}
	} else if seat, ok := m.seats.chosen(m); ok {
		want(seat, m.tabBox())
	}
	return wanted
}

func (p *outputPane) draw(m *model, width, height int) (string, []string) {
	seat, ok := m.seats.chosen(m)
	if p.pastSeat != seat.Seat || p.past != nil && len(p.past.rows) <= height {
		p.past, p.back = nil, 0
	}
	switch {
	case m.terminal != nil:
		return strong("Typing into " + m.terminal.seat), m.terminal.rows(width)
	case !ok:
		return "", nil
	case p.tiled:
		return bold("all seats"), p.drawTiles(m, seat, width, height)
	case p.past != nil:
		p.back = min(p.back, len(p.past.rows)-height)
		end := len(p.past.rows) - p.back
		return bold(seat.Seat) + remark(fmt.Sprintf(" ↑%d", p.back)), screen{rows: p.past.rows[:end], empty: make([]bool, end)}.tail(width, height)
	}
	return bold(seat.Seat), p.live(m, seat, width, height)
}

func (p *outputPane) live(m *model, seat api.SeatInfo, width, height int) []string {
	shown, arrived := p.screens[seat.Seat]
	rows := shown.tail(width, height)
	switch {
	case !m.rig.Up:
		return hint("Nothing runs while the rig is down.", width)
	case len(rows) > 0:
		return rows
	case seat.State == rig.SeatExited:
		return hint(seat.Detail, width)
	case !arrived:
		return hint("Waiting for its screen…", width)
	}
	return hint(seat.Seat+" has printed nothing yet.", width)
}

func (p *outputPane) drawTiles(m *model, chosen api.SeatInfo, width, height int) []string {
	rows := make([]string, height)
	seats, places := p.tiles(m, width, height)
	for i, seat := range seats {
		b := places[i]
		width, height := b.inner()
		title := bold(seat.Seat) + " " + seatState(seat.State) + " " + seat.Task.String()
		for y, line := range frame(title, p.live(m, seat, width, height), b.width, b.height, seat.Seat == chosen.Seat) {
			rows[b.y+y] += line
		}
	}
	return rows
}

func (p *outputPane) click(m *model, column, row int) {
	width, height := m.tabBox().inner()
	seats, places := p.tiles(m, width, height)
	if i := slices.IndexFunc(places, func(b box) bool { return b.has(column, row) }); p.tiled && i >= 0 {
		m.seats.pinned = seats[i].Seat
	}
}

func (p *outputPane) move(m *model, rows int) tea.Cmd {
	seat, ok := m.seats.chosen(m)
	switch {
	case !ok:
		return nil
	case p.tiled:
		return m.seats.move(m, rows)
	case p.screens[seat.Seat].fullScreen:
		return p.page(m, seat.Seat, rows)
	}
	if p.pastSeat, p.back = seat.Seat, max(p.back-rows, 0); p.back == 0 {
		p.past = nil
	}
	if p.back == 0 || p.past != nil || p.asking {
		return nil
	}
	p.asking = true
	ctx, client := m.ctx, m.Client
	return fetch(m, func() (screen, error) {
		past, err := api.Scrollback.Call(ctx, client, seat.Seat)
		return newScreen(past), err
	}, func(m *model, past screen, err error) tea.Cmd {
		if p.asking = false; err != nil {
			return m.tell("", err)
		}
		if p.back > 0 && p.pastSeat == seat.Seat {
			p.past = &past
		}
		return nil
	})
}

// page has a program that keeps its own scrollback move through it.
func (p *outputPane) page(m *model, seat string, rows int) tea.Cmd {
	if p.asking {
		return nil
	}
	p.asking = true
	return call(m, api.Page, api.PageParams{Seat: seat, Back: rows < 0}, func(m *model, _ api.None, err error) tea.Cmd {
		p.asking = false
		return m.tell("", err)
	})
}
