package tui

import (
	"context"
	"slices"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"rig/rig"
	"rig/rig/api"
)

const (
	// reconnectPause is how often a rig that is down is looked for.
	reconnectPause = time.Second
	// The clock is redrawn each second only while some time on screen counts seconds.
	fastTick, slowTick = time.Second, 30 * time.Second
)

// feeds is what the dashboard has asked the daemon for.
type feeds struct {
	screens map[api.OutputParams]context.CancelFunc
	latest  latestScreens
	tick    time.Time // when the clock is next redrawn
}

// watch follows the event stream for as long as the dashboard runs.
func (m *model) watch() tea.Msg {
	for {
		err := api.Watch.Stream(m.ctx, m.Client, api.None{}, func(update api.Update) error {
			m.send(change(func(m *model) tea.Cmd { return m.take(update) }))
			return nil
		})
		m.send(change(func(m *model) tea.Cmd {
			if m.rig.Up || !m.connected {
				m.connected, m.rig.Up = true, false
				for i := range m.seats.all {
					seat := &m.seats.all[i]
					seat.State, seat.Since, seat.Detail, seat.Waiting = rig.SeatExited, time.Time{}, "", ""
				}
				return m.tell("", err)
			}
			return nil
		}))
		select {
		case <-time.After(reconnectPause):
		case <-m.ctx.Done():
			return nil
		}
	}
}

func (m *model) take(update api.Update) tea.Cmd {
	news := m.queue.take(update.Tasks) || slices.ContainsFunc(update.Inbox, func(item rig.Item) bool {
		return !slices.ContainsFunc(m.items, func(known rig.Item) bool { return known.ID == item.ID })
	})
	ring := news && m.connected && !update.Backlog
	if update.Rig.Up && !m.rig.Up {
		m.notice = notice{}
	}
	m.connected, m.rig, m.items, m.seats.all = true, update.Rig, update.Inbox, update.Seats
	m.timeline.take(update.Log)
	if ring {
		return tea.Raw("\a")
	}
	return nil
}

// feed asks for whatever the panes on screen lack, and drops the streams of those that have gone.
func (m *model) feed() tea.Cmd {
	if m.width == 0 || !m.connected {
		return nil
	}
	m.inbox.follow(m)
	m.feedScreens()
	if m.terminal != nil {
		m.terminal.resize(m.tabBox().inner())
	}
	return tea.Batch(m.review.feed(m), m.diff.feed(m), m.queue.feed(m), m.project.feed(m))
}

func (m *model) feedClock() tea.Cmd {
	wait := slowTick
	if slices.ContainsFunc(m.seats.all, func(s api.SeatInfo) bool { return countsSeconds(s, m.now) }) {
		wait = fastTick
	}
	if waited, ok := m.waited(); ok {
		wait = fastTick - waited%fastTick
	}
	if due := m.feeds.tick; due.After(m.now) && due.Sub(m.now) <= wait {
		return nil
	}
	m.feeds.tick = m.now.Add(wait)
	return tea.Tick(wait, func(time.Time) tea.Msg { return change(func(*model) tea.Cmd { return nil }) })
}

func (m *model) feedScreens() {
	var wanted []api.OutputParams
	if m.tab == &m.output && m.terminal == nil && m.rig.Up {
		wanted = m.output.wants(m)
	}
	for params, cancel := range m.feeds.screens {
		if !slices.Contains(wanted, params) {
			cancel()
			delete(m.feeds.screens, params)
		}
	}
	if m.feeds.screens == nil {
		m.feeds.screens = map[api.OutputParams]context.CancelFunc{}
	}
	for _, params := range wanted {
		if _, ok := m.feeds.screens[params]; !ok {
			ctx, cancel := context.WithCancel(m.ctx)
			m.feeds.screens[params] = cancel
			go m.streamScreens(ctx, params)
		}
	}
}

func (m *model) streamScreens(ctx context.Context, params api.OutputParams) {
	for {
		// The event stream reports a rig that is down, and a seat that is gone.
		_ = api.Output.Stream(ctx, m.Client, params, func(screen api.Screen) error {
			if m.feeds.latest.put(params.Seat, newScreen(screen)) {
				go m.send(change(func(m *model) tea.Cmd {
					m.output.take(m.feeds.latest.take())
					return nil
				}))
			}
			return nil
		})
		select {
		case <-time.After(reconnectPause):
		case <-ctx.Done():
			return
		}
	}
}

// latestScreens keeps only the newest screen of each seat, so that a flood never queues up in front of a key.
type latestScreens struct {
	mu      sync.Mutex
	screens map[string]screen
}

// put reports whether the model has to be told.
func (l *latestScreens) put(seat string, s screen) (first bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if first = l.screens == nil; first {
		l.screens = map[string]screen{}
	}
	l.screens[seat] = s
	return first
}

func (l *latestScreens) take() map[string]screen {
	l.mu.Lock()
	defer l.mu.Unlock()
	screens := l.screens
	l.screens = nil
	return screens
}

// fetch runs work in the background, and then hands its result to the model. Meanwhile the footer counts the seconds.
func fetch[R any](m *model, work func() (R, error), then func(*model, R, error) tea.Cmd) tea.Cmd {
	began := m.now
	m.fetching = append(m.fetching, began)
	return func() tea.Msg {
		result, err := work()
		return change(func(m *model) tea.Cmd {
			i := slices.IndexFunc(m.fetching, began.Equal)
			m.fetching = slices.Delete(m.fetching, i, i+1)
			return then(m, result, err)
		})
	}
}

// waited is how long the oldest answer that is still to come has taken.
func (m *model) waited() (_ time.Duration, waiting bool) {
	switch {
	case !m.connected:
		return m.now.Sub(m.opened), true
	case len(m.fetching) > 0:
		return m.now.Sub(m.fetching[0]), true
	}
	return 0, false
}

// call is fetch for one call to the daemon.
func call[P, R any](m *model, method api.Callable[P, R], params P, then func(*model, R, error) tea.Cmd) tea.Cmd {
	ctx, client := m.ctx, m.Client
	return fetch(m, func() (R, error) { return method.Call(ctx, client, params) }, then)
}
