package main

import (
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// progress counts a command's seconds on the terminal's last line, once it has taken one.
var progress struct {
	sync.Mutex
	terminal *os.File
	tick     *time.Timer // nil if there is nowhere to count
	since    time.Time   // zero during a pause
	shown    bool
}

func (a *app) startProgress() {
	if !isTerminal(a.stderr) || a.env.Get("TERM") == "dumb" || piped(a.stdout) {
		return
	}
	progress.Lock()
	defer progress.Unlock()
	progress.terminal, progress.since, progress.tick = a.stderr.(*os.File), time.Now(), time.AfterFunc(time.Second, drawProgress)
}

// piped reports whether another program reads the stream. That may be a pager, which owns the terminal.
func piped(stream any) bool {
	file, ok := stream.(*os.File)
	if !ok {
		return true
	}
	info, err := file.Stat()
	return err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0
}

func drawProgress() {
	progress.Lock()
	defer progress.Unlock()
	if progress.since.IsZero() {
		return
	}
	progress.tick.Reset(time.Second)
	// A job in the background would write over the shell's prompt.
	if group, _ := unix.IoctlGetInt(int(progress.terminal.Fd()), unix.TIOCGPGRP); group == unix.Getpgrp() {
		progress.shown = true
		fmt.Fprintf(progress.terminal, "\rWorking… %s\x1b[K", time.Since(progress.since).Truncate(time.Second))
	}
}

// pauseProgress leaves the terminal to the person, or to another program.
func pauseProgress() { withoutProgress(func() { progress.since = time.Time{} }) }

// resumeProgress counts from zero, since the pause was not the command's time.
func resumeProgress() {
	withoutProgress(func() {
		if progress.tick != nil {
			progress.since = time.Now()
			progress.tick.Reset(time.Second)
		}
	})
}

// withoutProgress erases the count, and keeps it away while write runs.
func withoutProgress(write func()) {
	progress.Lock()
	defer progress.Unlock()
	if progress.shown {
		fmt.Fprint(progress.terminal, "\r\x1b[K")
		progress.shown = false
	}
	write()
}
