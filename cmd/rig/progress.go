package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"rig/proc"
)

// progress is the terminal whose last line counts the seconds of a wait, if one does.
var progress struct {
	sync.Mutex
	on io.Writer
}

// working shows that the command is alive once it has taken a second, until done is called.
func (a *app) working(ctx context.Context) (done func()) {
	// A pager may own the terminal if the output goes elsewhere.
	terminal, ok := a.stderr.(*os.File)
	if !ok || !isTerminal(terminal) || !isTerminal(a.stdout) || a.env.Get("TERM") == "dumb" {
		return func() {}
	}
	ctx, stop := context.WithCancel(ctx)
	go func() {
		for began := time.Now(); proc.Pause(ctx, time.Second); {
			progress.Lock()
			// A job in the background would write over the shell's prompt.
			if group, _ := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP); group == unix.Getpgrp() && ctx.Err() == nil {
				progress.on = terminal
				fmt.Fprintf(terminal, "\rWorking… %s\x1b[K", time.Since(began).Truncate(time.Second))
			}
			progress.Unlock()
		}
	}()
	return func() {
		stop()
		withoutProgress(func() {})
	}
}

// withoutProgress erases the count, and keeps it away while write runs.
func withoutProgress(write func()) {
	progress.Lock()
	defer progress.Unlock()
	if progress.on != nil {
		fmt.Fprint(progress.on, "\r\x1b[K")
		progress.on = nil
	}
	write()
}
