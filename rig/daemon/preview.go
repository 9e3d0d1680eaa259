package daemon

import (
	"context"

	"rig/rig/api"
)

// preview is raise, with nothing done.
func (d *Daemon) preview(_ context.Context, _ api.Caller, p api.UpParams) (plan []api.SeatPlan, _ error) {
	next, err := d.configOf(p)
	if err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, seat := range next.Spec.Seats {
		change, cast := api.Starts, seat
		if d.covers[seat.Name].holds(seat) {
			cast = seat.Covered()
		}
		if m, runs := d.team[seat.Name]; runs {
			change = api.Stays
			if d.replaces(next, seat.Name) || m.Stale(settingsOf(next.Spec, cast)) || wantsStart(p, m) {
				change = api.Restarts
			}
		}
		plan = append(plan, api.PlanOf(seat, change))
	}
	for _, seat := range d.config.Spec.Seats {
		if _, stays := next.Spec.Seat(seat.Name); !stays && d.team[seat.Name] != nil {
			plan = append(plan, api.PlanOf(seat, api.Leaves))
		}
	}
	return plan, nil
}
