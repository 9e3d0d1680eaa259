// Package proc starts, finds, watches and ends the processes that belong to rig.
//
// Every such process carries a mark in its environment. Children inherit it, so
// even one that has left its parent, group and session can be found and ended.
package proc

import (
	"bytes"
	"context"
	"strings"
	"syscall"
	"time"
)

// MarkVar is the environment variable that holds the mark: a slash-separated path.
const MarkVar = "STARTED_BY_RIG"

const (
	// grace is how long a process gets between SIGTERM and SIGKILL.
	grace = 2 * time.Second
	// killRounds bounds the chase after a process that forks while it is being killed.
	killRounds = 10
)

// ID names one process for good: a pid alone is reused.
type ID struct {
	PID   int   `json:"pid"`
	Start int64 `json:"start"`
}

// info is one row of the process table.
type info struct {
	ID
	name            string
	parent, session int
	zombie          bool
}

// Identify returns the ID of a live process.
func Identify(pid int) (ID, bool) {
	p, ok := inspect(pid)
	return p.ID, ok && !p.zombie
}

// Alive reports whether that very process still runs.
func (id ID) Alive() bool {
	now, ok := Identify(id.PID)
	return ok && now == id
}

// Under reports whether mark is prefix itself or lies below it.
func Under(mark, prefix string) bool {
	return mark == prefix || strings.HasPrefix(mark, prefix+"/")
}

func markOf(pid int) string {
	for entry := range bytes.SplitSeq(environ(pid), []byte{0}) {
		if value, ok := bytes.CutPrefix(entry, []byte(MarkVar+"=")); ok {
			return string(value)
		}
	}
	return ""
}

// Origin returns the outermost mark under prefix among pid and its ancestors.
// A process can change its own environment, but not that of its parents.
func Origin(pid int, prefix string) string {
	origin := ""
	for pid > 1 {
		if mark := markOf(pid); Under(mark, prefix) {
			origin = mark
		}
		p, ok := inspect(pid)
		if !ok {
			break
		}
		pid = p.parent
	}
	return origin
}

// Await returns once the processes that are marked under prefix now have ended by themselves, or ctx has.
func Await(ctx context.Context, prefix string) {
	for _, p := range everyProcess() {
		if Under(p.mark, prefix) {
			_ = p.Wait(ctx)
		}
	}
}

// End ends the roots, every process marked under prefix, and all that those
// started. It returns once they are gone.
func End(prefix string, roots ...ID) { end(everyProcess, prefix, roots) }

func end(look func() []marked, prefix string, roots []ID) {
	signal := syscall.SIGTERM
	for range killRounds {
		roots = family(look(), prefix, roots)
		if len(roots) == 0 {
			return
		}
		for _, id := range roots {
			_ = syscall.Kill(id.PID, signal)
			// An interactive shell ignores SIGTERM, and a stopped process sleeps through it.
			_ = syscall.Kill(id.PID, syscall.SIGHUP)
			_ = syscall.Kill(id.PID, syscall.SIGCONT)
		}
		ctx, cancel := context.WithTimeout(context.Background(), grace)
		for _, id := range roots {
			_ = id.Wait(ctx) // whatever is left meets SIGKILL in the next round
		}
		cancel()
		signal = syscall.SIGKILL
	}
}

// Wait blocks until the process has ended. It need not be a child.
func (id ID) Wait(ctx context.Context) error {
	err := id.awaitExit(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil && id.Alive() {
		return err
	}
	return nil
}
