package daemon

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"rig/proc"
	"rig/rig"
	"rig/rig/api"
	"rig/rig/repo"
	"rig/rig/spec"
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
	if err := errors.Join(d.linkSelf(), d.home.WriteCard(api.Card{Name: p.Spec.Name, Checkout: p.Checkout, File: p.File})); err != nil {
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
			if fresh || !m.Resumes() {
				err = errors.Join(err, d.greet(m.spec))
			}
			m.Start(m.life, prepare(name), fresh)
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
		if status := m.Status(); status.State != rig.SeatStarting && !m.spec.Adopted {
			running[name] = status.Pane
		}
	}
	gone := map[string]bool{}
	alive := sync.OnceValue(func() func(tmux.Pane) bool { return server.Alive(ctx) })
	for name, pane := range running {
		// One that has moved on to another pane meanwhile is not lost.
		gone[name] = !alive()(pane) && team[name].Status().Pane.PID == pane.PID && team[name].Status().State != rig.SeatStarting
	}
	return gone
}

// recover takes over from a daemon that did not stop in order. Unless it crashed just
// now or some seat still runs, as after a reboot, the rig is down until `rig up`.
func (d *Daemon) recover(crashed bool) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	filed, err := d.store.Inbox()
	if err != nil {
		return err
	}
	for _, item := range filed {
		if strings.HasPrefix(item.Source, fromSeat) || item.Source == fromBudget {
			d.needs[item.Source] = item.Key
			if item.Kind == rig.NeedPermission || item.Kind == rig.NeedQuestion {
				d.inherited[item.Source] = time.Now().Add(adoptionTime)
			}
		}
	}
	if !d.config.Up {
		return nil
	}
	proc.End(d.mark(markJob))
	d.rereadEnv()
	if _, err := d.seatTeam(); err != nil {
		return err
	}
	members := slices.Collect(maps.Values(d.team))
	if !crashed && !slices.ContainsFunc(members, (*member).Running) {
		dismiss(members)
		if err := d.markDown(); err != nil {
			slog.Error("recording that the rig is down", "error", err) // the inbox says why
		}
		return nil
	}
	prepare := d.opener()
	for name, m := range d.team {
		if !m.Status().Failed {
			m.Adopt(m.life, prepare(name))
		}
	}
	return nil
}

// rereadEnv fetches the seats' `env:` from the rig file, the only place where it is kept.
func (d *Daemon) rereadEnv() {
	if d.config.File == "" {
		return
	}
	data, err := os.ReadFile(d.config.File)
	if spec.IsRigSpec(data) {
		return // which has no such key
	}
	var now rig.Spec
	if err == nil {
		now, err = spec.Parse(d.config.File, data, d.config.Spec.Name, os.DirFS(d.config.Checkout))
	}
	if err != nil {
		slog.Warn("seats that restart before the next `rig up` will lack their env", "error", err)
	}
	for i, seat := range d.config.Spec.Seats {
		fresh, _ := now.Seat(seat.Name)
		d.config.Spec.Seats[i].Env = fresh.Env
	}
}

// markDown records that no seat is to run, under the lock.
func (d *Daemon) markDown() error {
	clear(d.team)
	d.config = d.config.without(slices.Collect(maps.Keys(d.config.Adopted))...)
	d.config.Up = false
	return errors.Join(d.store.SaveConfig(d.config), d.cast(), d.fileNeeds())
}

func (d *Daemon) down(ctx context.Context, _ api.Caller, _ api.None) (api.Stopped, error) {
	ctx = context.WithoutCancel(ctx)
	d.upDown.Lock()
	defer d.upDown.Unlock()
	d.mu.Lock()
	wasUp, members := d.config.Up, slices.Collect(maps.Values(d.team))
	// Stored only once the seats are gone, so that a daemon killed half way is followed by one that finds them.
	d.config.Up = false
	d.end(errDown)
	server := d.place.tmux
	d.mu.Unlock()

	if wasUp {
		_ = server.DropKeys(ctx, d.keyTable()) // there may be none
	}
	dismiss(members)
	d.work.Wait()
	var stopped api.Stopped
	for _, m := range members {
		if m.spec.Adopted {
			stopped.Notes = append(stopped.Notes, m.spec.Name+" is released: its session is yours, and is left as it is.")
		} else if note := d.keepEdits(ctx, m); note != "" {
			stopped.Notes = append(stopped.Notes, note)
		}
	}
	slices.Sort(stopped.Notes)
	if wasUp {
		if dashboard, err := d.sharedDashboard(server); err == nil && dashboard.ID.Alive() {
			_ = dashboard.Pane.Kill(ctx) // its process is ended below in any case
		}
		d.note("down", "", "the rig was stopped")
	}
	proc.End(d.mark())
	for _, pid := range []int{os.Getpid(), d.parent} {
		if id, ok := proc.Identify(pid); ok {
			stopped.Processes = append(stopped.Processes, id)
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.markDown(); err != nil {
		stopped.Notes = append(stopped.Notes, err.Error()) // it is down all the same, as the next daemon will find
	}
	return stopped, nil
}

// keepEdits says where a stopped seat's unsubmitted edits are, if it has any.
func (d *Daemon) keepEdits(ctx context.Context, m *member) (note string) {
	ref := savedRef(m.spec.Name, "down")
	_ = d.atDesk(m.spec.Name, func(k *desk, tree *repo.Worktree) error {
		if m.spec.Role == rig.RoleChecker {
			return nil
		}
		saved, err := k.save(ctx, tree, ref)
		if saved {
			note = fmt.Sprintf("%s has edits that it has not submitted. They stay in %s, with a copy in %s.", m.spec.Name, tree.Dir(), ref)
		}
		return err // they stay in the worktree either way
	})
	return note
}
