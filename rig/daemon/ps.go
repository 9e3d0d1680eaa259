package daemon

import (
	"cmp"
	"context"
	"errors"

	"rig/rig"
	"rig/rig/api"
	"rig/seats"
)

// seatInfos is `rig ps`, under the lock.
func (d *Daemon) seatInfos() ([]api.SeatInfo, error) {
	held := d.holdings()
	unsent, err := d.store.UnsentBySeat()
	spent, spentErr := d.store.UsageSince("")
	infos, errs := make([]api.SeatInfo, len(d.spec.Seats)), []error{err, spentErr}
	for i, seat := range d.spec.Seats {
		info := &infos[i]
		*info = api.SeatInfo{
			Seat: seat.Name, Role: seat.Role, Harness: seat.Harness, Model: seat.Model, State: rig.SeatExited,
			Detail: "the rig is down", Task: held[seat.Name], Mail: unsent[seat.Name], Dir: d.worktreeDir(seat.Name),
			Group: seat.Group, Pod: seat.Pod, Shell: seat.Shell(), Adopted: seat.Adopted,
			Spending: rig.SpentBy(seat.Name, spent), FallbackFor: d.covers[seat.Name].For, ResetsAt: d.covers[seat.Name].Until,
		}
		if info.Task != 0 && info.Tokens > 0 {
			usage, err := d.store.Usage(info.Task)
			info.OnTask, errs = rig.SpentBy(seat.Name, usage), append(errs, err)
		}
		if m, ok := d.team[seat.Name]; ok {
			status := m.Status()
			info.State, info.Since, info.Detail, info.Waiting = status.State, status.Since, status.Detail, status.Waiting
			info.Session = cmp.Or(status.Pane.Session, d.sessionName(seat.Name))
			if info.Account = status.Account; status.State == rig.SeatLimited {
				info.ResetsAt = status.Limit.Until
			}
			if status.State != rig.SeatExited {
				info.PID, info.Began = status.Pane.PID, seats.Began(status.Resumed)
			}
		} else if d.config.Up && !d.live {
			info.Detail = "its daemon is not running"
		}
		if a, ok := d.config.Adopted[seat.Name]; ok {
			info.Session, info.Dir, info.Began = a.Session, a.Dir, ""
		}
	}
	return infos, errors.Join(errs...)
}

func (d *Daemon) seatInfo(name string) (api.SeatInfo, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	infos, err := d.seatInfos()
	for _, info := range infos {
		if info.Seat == name {
			return info, err
		}
	}
	return api.SeatInfo{}, err
}

func (d *Daemon) ps(context.Context, api.Caller, api.None) ([]api.SeatInfo, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.seatInfos()
}
