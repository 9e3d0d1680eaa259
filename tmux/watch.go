package tmux

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"rig/proc"
)

// frameTime is the least time between two screens, and restShare how much longer than a capture
// took the rest after it is at least. So a flood costs a bounded share of a core.
const frameTime, restShare = 16 * time.Millisecond, 5

// Watcher follows one pane's screen. A quiet pane costs nothing.
//
// The sign of a change comes through pipe-pane, and each screen from a call of its own. A
// client in control mode would be quicker, but tmux 3.3 crashes, with all of the user's
// sessions, if one connects while another client leaves or is sent a respawned pane's output.
type Watcher struct{ changed chan struct{} }

// NewWatcher makes a watcher.
func NewWatcher() Watcher { return Watcher{make(chan struct{}, 1)} }

// Refresh asks for a screen, as after a resize.
func (w Watcher) Refresh() {
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

// Watch calls show with the pane's screen, now and after each change, until ctx ends or the pane
// cannot be read. A pane can have one watcher at a time, which needs a private folder for a moment.
func (w Watcher) Watch(ctx context.Context, p Pane, folder string, show func(Screen)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if p.Borrowed {
		go tick(ctx, w.Refresh)
	} else if err := p.tap(ctx, folder, w.Refresh); err != nil {
		return err
	}
	for {
		began := time.Now()
		screen, err := p.screen(ctx, "-peN") // with the spaces at the ends of rows, which may have a colour
		if err != nil {
			return err
		}
		next := began.Add(max(frameTime, restShare*time.Since(began)))
		show(screen)
		select {
		case <-w.changed:
			proc.Pause(ctx, time.Until(next))
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// tap calls wrote whenever the pane's program writes, until ctx ends.
func (p Pane) tap(ctx context.Context, folder string, wrote func()) error {
	path := filepath.Join(folder, rand.Text()[:8]+".tap")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		return err
	}
	defer os.Remove(path) // both ends are open by then
	pipe, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	connected := make(chan struct{})
	go func() {
		defer pipe.Close() // which ends the writer at its next write
		connect, buffer := sync.OnceFunc(func() { close(connected) }), make([]byte, 64<<10)
		for {
			if _, err := pipe.Read(buffer); err != nil {
				return
			}
			if connect(); ctx.Err() != nil {
				return
			}
			wrote()
		}
	}()
	line := strings.ReplaceAll(literal("exec > "+proc.Quote(path)+"; echo; exec cat"), "%", "%%")
	// It fails for a program that has ended, whose screen will not change any more.
	if _, err := p.run(context.WithoutCancel(ctx), command{"pipe-pane", "-O", "-t", p.target(), line}); err == nil {
		select {
		case <-connected:
		case <-time.After(callTimeout):
		}
	}
	// A write, since macOS cannot interrupt the read of a named pipe.
	context.AfterFunc(ctx, func() { _, _ = pipe.WriteString("\n") })
	return nil
}
