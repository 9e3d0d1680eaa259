package daemon

import (
	"context"
	"fmt"

	"rig/rig"
	"rig/rig/api"
	"rig/tmux"
)

// pane is where a seat can be seen.
func (d *Daemon) pane(name string) (tmux.Pane, error) {
	m, err := d.member(name)
	if err != nil {
		return tmux.Pane{}, err
	}
	status := m.Status()
	if status.State == rig.SeatExited && !status.Pane.Exists(d.life) {
		return status.Pane, fmt.Errorf("%s has exited, and has no screen. See why with `rig inbox`, and start it again with `rig up`.", m.spec.Name)
	}
	if status.Pane.ID == "" {
		return status.Pane, fmt.Errorf("%s has no screen yet: it is %s. See `rig ps`.", m.spec.Name, status.State)
	}
	return status.Pane, nil
}

func (d *Daemon) capture(ctx context.Context, _ api.Caller, p api.CaptureParams) (api.Captured, error) {
	pane, err := d.pane(p.Seat)
	if err != nil {
		return api.Captured{}, err
	}
	text, err := pane.Capture(ctx, p.History)
	return api.Captured{Seat: p.Seat, Text: text}, err
}

func (d *Daemon) scrollback(ctx context.Context, _ api.Caller, seat string) (api.Screen, error) {
	pane, err := d.pane(seat)
	if err != nil {
		return api.Screen{}, err
	}
	rows, err := pane.Scrollback(ctx)
	return api.Screen{Rows: rows}, err
}

// locate is asked by someone who is about to step in, so it sets up the key that brings them back.
func (d *Daemon) locate(ctx context.Context, _ api.Caller, seat string) (api.Session, error) {
	pane, err := d.pane(seat)
	if err == nil {
		_ = pane.AddKeys(ctx, d.keyTable()) // tmux's own detach key works either way
		err = pane.Front(ctx)
	}
	return api.Session{Socket: pane.Socket, Name: pane.Session, Adopted: pane.Borrowed}, err
}
