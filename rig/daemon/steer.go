package daemon

import (
	"context"
	"fmt"

	"rig/adapters"
	"rig/rig"
	"rig/rig/api"
)

func (d *Daemon) reorder(_ context.Context, _ api.Caller, p api.MoveParams) ([]rig.Summary, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	moves, err := rig.Reorder(d.tasks, p.Task, p.To)
	if err == nil {
		err = d.move(moves)
	}
	if err != nil {
		return nil, err
	}
	return d.summaries(0)
}

func (d *Daemon) interrupt(ctx context.Context, _ api.Caller, seat string) (api.SeatInfo, error) {
	m, err := d.member(seat)
	if err != nil {
		return api.SeatInfo{}, err
	}
	name := m.spec.Name
	switch state := m.Status().State; {
	case m.contract.Capabilities[adapters.Cancel] == adapters.Unsupported:
		err = fmt.Errorf("%s is a %s seat, which has no turn that rig can end. Step in with `rig attach %[1]s`, or use `rig restart %[1]s`.", name, m.spec.Harness)
	case state != rig.SeatWorking && state != rig.SeatNeedsInput:
		err = fmt.Errorf("%s is %s, so there is no turn to interrupt.", name, state)
	default:
		err = m.Interrupt(ctx)
	}
	if err != nil {
		return api.SeatInfo{}, err
	}
	d.note("interrupted", name, "by the user")
	return d.seatInfo(name)
}

func (d *Daemon) restart(_ context.Context, _ api.Caller, seat string) (api.SeatInfo, error) {
	d.upDown.Lock()
	defer d.upDown.Unlock()
	m, err := d.member(seat)
	if err != nil {
		return api.SeatInfo{}, err
	}
	if m.spec.Adopted {
		return api.SeatInfo{}, fmt.Errorf("%s is your own session, which rig never restarts. Step in with `rig attach %[1]s`.", m.spec.Name)
	}
	d.mu.Lock()
	m.Start(m.life, d.opener()(m.spec.Name), false)
	d.mu.Unlock()
	d.note("restarted", m.spec.Name, "by the user")
	return d.seatInfo(m.spec.Name)
}

// page presses a page key for the user, but only where that does nothing but scroll.
func (d *Daemon) page(ctx context.Context, _ api.Caller, p api.PageParams) (api.None, error) {
	m, err := d.member(p.Seat)
	if err != nil {
		return api.None{}, err
	}
	status := m.Status()
	if m.contract.Capabilities[adapters.Streaming] != adapters.Native || status.State == rig.SeatNeedsInput {
		return api.None{}, fmt.Errorf("%s keeps its own scrollback. Step into it to scroll there.", m.spec.Name)
	}
	if p.Back {
		return api.None{}, status.Pane.Press(ctx, "PPage")
	}
	return api.None{}, status.Pane.Press(ctx, "NPage")
}
