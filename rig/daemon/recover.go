package daemon

import (
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"rig/proc"
	"rig/rig"
	"rig/rig/spec"
)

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
		if strings.HasPrefix(item.Source, fromSeat) || item.Source == fromBudget || item.Source == fromBase {
			d.needs[item.Source] = item.Key
			if item.Kind == rig.NeedPermission || item.Kind == rig.NeedQuestion {
				d.inherited[item.Source] = time.Now().Add(adoptionTime)
			}
		}
	}
	proc.End(d.mark(markJob)) // `rig land` runs checks on a rig that is down too
	if !d.config.Up {
		return nil
	}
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
	d.work.Go(d.migrateDesks)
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
