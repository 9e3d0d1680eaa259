package daemon

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"rig/rig"
	"rig/rig/api"
	"rig/tmux"
)

func (d *Daemon) up(ctx context.Context, _ api.Caller, p api.UpParams, send func([]api.SeatInfo) error) error {
	started, err := d.raise(p)
	if err != nil {
		return err
	}
	var shown []api.SeatInfo
	for done := false; !done; {
		err := d.await(ctx, func() (bool, error) {
			infos, err := d.seatInfos()
			for i, info := range infos {
				if !started[info.Seat] {
					infos[i].Began = "running"
				}
			}
			done = !p.Settle || settled(infos)
			news := done || !slices.Equal(infos, shown)
			shown = infos
			return news, err
		})
		if err == nil {
			err = send(shown)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// raise applies a rig file, and sets every seat that is not running well on its way.
func (d *Daemon) raise(p api.UpParams) (started map[string]bool, err error) {
	d.upDown.Lock()
	defer d.upDown.Unlock()
	if d.life.Err() != nil {
		return nil, errors.New("The rig was being stopped. Run `rig up` again.")
	}
	next, err := d.configOf(p)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(d.linkPrograms(p.Env, p.Checkout), d.home.WriteCard(api.Card{Name: p.Spec.Name, Checkout: p.Checkout, File: p.File})); err != nil {
		return nil, err
	}
	d.keep(p.Env)

	// Those who leave go first: a seat whose harness changes keeps its name, and so its session.
	d.mu.Lock()
	var left []*member
	for name, m := range d.team {
		if d.replaces(next, name) {
			left = append(left, m)
		}
	}
	server, team := d.place.tmux, maps.Clone(d.team)
	d.mu.Unlock()
	dismiss(left)
	gone := lost(d.life, server, team)

	d.mu.Lock()
	defer d.mu.Unlock()
	before := d.config
	next.Tmux = before.Tmux
	if !before.Up || !slices.ContainsFunc(slices.Collect(maps.Values(d.team)), (*member).Running) {
		next.Tmux, _, _ = strings.Cut(p.Env.Get("TMUX"), ",")
	}
	if err := d.store.SaveConfig(next); err != nil {
		return nil, err
	}
	d.config = next
	d.place = d.newPlace(p.Env)
	for _, m := range left {
		name := m.spec.Name
		delete(d.team, name)
		if _, stays := next.Spec.Seat(name); !stays {
			if unsent, _ := d.store.Unsent(name); unsent > 0 {
				d.note("left", name, fmt.Sprintf("it has left the team with %s unread, kept in case it returns", rig.Count(unsent, "message")))
			}
		}
	}
	held := d.holdings()
	for name, c := range d.covers {
		m, runs := d.team[name]
		if slices.Contains(p.Fresh, name) || c.over() && held[name] == 0 && (!runs || m.Status().State != rig.SeatWorking) {
			if err := d.store.SaveSeat(name, coverPart, cover{}); err != nil {
				return nil, err
			}
		}
	}
	stale, err := d.seatTeam()
	if err != nil {
		return nil, err
	}
	if !before.Up || len(stale) > 0 {
		for _, note := range p.Notes {
			d.note("up", "", note)
		}
	}
	prepare, started := d.opener(), map[string]bool{}
	for name, m := range d.team {
		if wantsStart(p, m) || gone[name] || slices.Contains(stale, name) {
			fresh := slices.Contains(p.Fresh, name)
			anew := fresh || !m.Resumes()
			m.Start(m.life, prepare(name), fresh)
			if anew { // only now, or the program on its way out would take the greeting
				err = errors.Join(err, d.greet(m.spec))
			}
			started[name] = true
		}
	}
	d.poke()
	return started, err
}

// configOf is what applying p stores, but for the tmux server.
func (d *Daemon) configOf(p api.UpParams) (config, error) {
	for i, seat := range p.Spec.Seats {
		p.Spec.Seats[i].Env = p.SeatEnv[seat.Name]
	}
	adopted, err := d.adoptions(p)
	return config{Spec: withAdopted(p.Spec, adopted), File: p.File, Checkout: p.Checkout, GitDir: p.GitDir, Up: true, Adopted: adopted}, err
}

// replaces reports whether a member has to leave for the next config, under the lock.
func (d *Daemon) replaces(next config, name string) bool {
	was, _ := d.config.Spec.Seat(name)
	now, stays := next.Spec.Seat(name)
	return !stays || now.Harness != was.Harness || next.Adopted[name].Process != d.config.Adopted[name].Process
}

// wantsStart reports whether `rig up` starts a seat even if its settings are the same.
func wantsStart(p api.UpParams, m *member) bool {
	status := m.Status()
	return slices.Contains(p.Fresh, m.spec.Name) || status.State == rig.SeatExited || status.State == rig.SeatAuthRequired || status.Deaf
}

// lost finds the seats whose panes have gone, though their harnesses may take a moment to notice.
func lost(ctx context.Context, server tmux.Server, team map[string]*member) map[string]bool {
	running := map[string]tmux.Pane{}
	for name, m := range team {
		if status := m.Status(); !status.Launching && !m.spec.Adopted {
			running[name] = status.Pane
		}
	}
	gone := map[string]bool{}
	alive := sync.OnceValue(func() func(tmux.Pane) bool { return server.Alive(ctx) })
	for name, pane := range running {
		// One that has moved on to another pane meanwhile is not lost.
		gone[name] = !alive()(pane) && team[name].Status().Pane.PID == pane.PID && !team[name].Status().Launching
	}
	return gone
}

func settled(infos []api.SeatInfo) bool {
	return !slices.ContainsFunc(infos, func(info api.SeatInfo) bool { return info.State == rig.SeatStarting })
}
