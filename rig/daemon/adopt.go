package daemon

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"rig/proc"
	"rig/rig"
	"rig/rig/api"
	"rig/tmux"
)

// adoption is a pane of the user's that is a seat for as long as the rig is up. Its JSON is a stored format.
type adoption struct {
	tmux.Found
	Process proc.ID `json:"process"`
	// Listed says that it stands in a seat of the rig file, and leaves with that.
	Listed bool `json:"listed"`
}

// adoptions is those that there are once p is applied: the new ones, and the old ones that last.
func (d *Daemon) adoptions(p api.UpParams) (map[string]adoption, error) {
	d.mu.Lock()
	next, held := map[string]adoption{}, d.holdings()
	maps.Copy(next, d.config.Adopted)
	d.mu.Unlock()
	maps.DeleteFunc(next, func(name string, a adoption) bool {
		_, listed := p.Spec.Seat(name)
		return !a.Process.Alive() || a.Listed != listed
	})
	for _, b := range p.Adopt {
		panes := tmux.Server{Socket: b.Socket, Env: p.Env}.Others(d.life)
		i := slices.IndexFunc(panes, func(f tmux.Found) bool { return f.Pane.PID == b.PID })
		process, alive := proc.Identify(b.PID)
		switch {
		case i < 0 || !alive:
			return nil, fmt.Errorf("The session for %s has just ended. See `rig discover`.", b.Seat)
		case proc.Origin(b.PID, d.mark()) != "":
			return nil, fmt.Errorf("%s was started from this rig, and ends with it, so it cannot be adopted.", panes[i].Session)
		case held[b.Seat] != 0:
			return nil, fmt.Errorf("%s is working on %s. Wait for that, or adopt the session under another name.", b.Seat, held[b.Seat])
		}
		_, listed := p.Spec.Seat(b.Seat)
		next[b.Seat] = adoption{panes[i], process, listed}
	}
	return next, nil
}

// withAdopted seats the adopted sessions. They take no tasks, since they have neither a worktree nor rig's tools.
func withAdopted(s rig.Spec, adopted map[string]adoption) rig.Spec {
	s.Seats = slices.Clone(s.Seats)
	for _, name := range slices.Sorted(maps.Keys(adopted)) {
		seat := rig.Seat{
			Name: name, Group: name, Role: rig.RoleNone, Harness: rig.HarnessTerminal, Access: rig.AccessWrite,
			Command: adopted[name].Program, Adopted: true,
		}
		if i := slices.IndexFunc(s.Seats, func(s rig.Seat) bool { return s.Name == name }); i >= 0 {
			seat.Pod = s.Seats[i].Pod
			s.Seats[i] = seat
		} else {
			s.Seats = append(s.Seats, seat)
		}
	}
	return s
}

// without is the config once these adopted seats have left.
func (c config) without(names ...string) config {
	c.Adopted = maps.Clone(c.Adopted)
	maps.DeleteFunc(c.Adopted, func(name string, _ adoption) bool { return slices.Contains(names, name) })
	c.Spec.Seats = slices.DeleteFunc(slices.Clone(c.Spec.Seats), func(s rig.Seat) bool { return slices.Contains(names, s.Name) })
	return c
}

func (d *Daemon) releaseSession(_ context.Context, _ api.Caller, seat string) (api.None, error) {
	d.upDown.Lock()
	defer d.upDown.Unlock()
	m, err := d.member(seat)
	if err != nil {
		return api.None{}, err
	}
	name := m.spec.Name
	if !m.spec.Adopted {
		return api.None{}, rig.Invalidf("%s is rig's own seat, not an adopted session. Take it out of the rig file, then run `rig up`.", name)
	}
	dismiss([]*member{m})
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.team, name)
	d.config = d.config.without(name)
	d.note("left", name, "its session is released, and runs on")
	if err := d.store.SaveConfig(d.config); err != nil {
		return api.None{}, err
	}
	return api.None{}, d.cast()
}
