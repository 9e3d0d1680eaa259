package daemon

import (
	"context"
	"sync/atomic"

	"rig/rig/api"
	"rig/tmux"
)

// viewing is the one watch on a seat's pane, which all its viewers share. The daemon's lock guards it.
type viewing struct {
	tmux.Watcher
	viewers int
	// pid is the launch that is watched; stop ends that watch, and ended is closed once it has.
	pid    int
	stop   context.CancelFunc
	ended  chan struct{}
	latest atomic.Pointer[frame]
}

// frame is a screen, with a channel that is closed when there is a newer one.
type frame struct {
	screen *api.Screen
	stale  chan struct{}
}

func (v *viewing) show(screen *api.Screen) {
	if old := v.latest.Swap(&frame{screen, make(chan struct{})}); old != nil {
		close(old.stale)
	}
}

// follow watches pane, in place of the pane that was watched before.
func (d *Daemon) follow(v *viewing, pane tmux.Pane) {
	before, ended := v.ended, make(chan struct{})
	v.stop()
	ctx, stop := context.WithCancel(d.life)
	v.pid, v.stop, v.ended = pane.PID, stop, ended
	d.work.Go(func() {
		defer close(ended)
		if <-before; ctx.Err() != nil {
			return
		}
		// It ends with the session, and the seat's next launch starts another.
		_ = v.Watch(ctx, pane, d.home.Sockets(), func(s tmux.Screen) {
			v.show(&api.Screen{Rows: s.Rows, FullScreen: s.FullScreen})
		})
	})
}

// join counts a viewer of the seat in, until leave is called.
func (d *Daemon) join(seat string) (v *viewing, leave func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if v = d.viewings[seat]; v == nil {
		v = &viewing{Watcher: tmux.NewWatcher(), stop: func() {}, ended: make(chan struct{})}
		close(v.ended)
		v.show(nil)
		d.viewings[seat] = v
	}
	v.viewers++
	return v, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		if v.viewers--; v.viewers == 0 {
			v.stop()
			v.pid = 0
			v.show(nil)
		}
	}
}

// output streams a seat's screen through its restarts. A slow client skips screens.
func (d *Daemon) output(ctx context.Context, _ api.Caller, p api.OutputParams, send func(api.Screen) error) error {
	m, err := d.member(p.Seat)
	if err != nil {
		return err
	}
	name := m.spec.Name
	v, leave := d.join(name)
	defer leave()
	var sent *api.Screen
	for fitted := 0; ; {
		var pane tmux.Pane
		d.mu.Lock()
		changed := d.signal
		if m, ok := d.team[name]; ok && d.life.Err() == nil {
			pane = m.Status().Pane
		}
		if pane.ID != "" && pane.PID != v.pid {
			d.follow(v, pane)
		}
		d.mu.Unlock()

		if pane.ID != "" && pane.PID != fitted && p.Width > 0 && p.Height > 0 {
			fitted = pane.PID
			_ = pane.Resize(ctx, p.Width, p.Height) // the client crops what does not fit
			v.Refresh()
		}
		now := v.latest.Load()
		if now.screen != nil && now.screen != sent {
			if err := send(*now.screen); err != nil {
				return err
			}
			sent = now.screen
		}
		select {
		case <-now.stale:
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
