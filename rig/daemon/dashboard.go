package daemon

import (
	"cmp"
	"context"

	"rig/proc"
	"rig/rig/api"
	"rig/tmux"
)

// IsSharedDashboard reports whether env is that of the dashboard that the daemon keeps in tmux.
func IsSharedDashboard(home api.Home, env proc.Env) bool {
	return env.Get(proc.MarkVar) == home.ID()+"/"+markDashboard
}

// dashboardRecord is where the shared dashboard was last started. Its JSON is a stored format.
type dashboardRecord struct {
	Pane tmux.Pane `json:"pane"`
	ID   proc.ID   `json:"id"`
}

func (d *Daemon) sharedDashboard(server tmux.Server) (record dashboardRecord, err error) {
	err = d.store.LoadSeat("", markDashboard, &record)
	record.Pane.Server = server
	return record, err
}

// openDashboard returns the session of the shared dashboard, which it starts if need be.
func (d *Daemon) openDashboard(ctx context.Context, _ api.Caller, _ api.None) (api.Session, error) {
	d.upDown.Lock()
	defer d.upDown.Unlock()
	d.mu.Lock()
	up, place, label := d.config.Up, d.place, cmp.Or(d.statusLabel, calmLabel)
	program := tmux.Program{Session: d.sessionName(), Title: d.config.Spec.Name, Dir: d.config.Checkout, Argv: []string{d.launcher.Self, "tui"}}
	d.mu.Unlock()
	if !up {
		return api.Session{}, errDown
	}
	record, err := d.sharedDashboard(place.tmux)
	if err == nil && !record.ID.Alive() {
		env := place.env.With(proc.MarkVar, d.mark(markDashboard)).With("RIG_HOME", d.home.Path(".."))
		if record.Pane, record.ID, err = d.launcher.Start(ctx, place.tmux, tmux.Pane{}, program, env); err == nil {
			_ = place.tmux.Label(ctx, []string{program.Session}, label, label != calmLabel) // the next change tries again
			err = d.store.SaveSeat("", markDashboard, record)
		}
	}
	if err == nil {
		err = record.Pane.Front(ctx)
	}
	return api.Session{Socket: record.Pane.Socket, Name: record.Pane.Session}, err
}
