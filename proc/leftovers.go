package proc

import (
	"slices"
	"time"
)

// input is what a process has as its standard input.
type input int

const (
	inputOther input = iota
	inputNull
	inputSocket
)

// Program is a long-lived program, such as a harness, with all that it has started.
type Program struct {
	Mark  string
	Roots []ID
}

// EndLeftovers ends what the program has put in the background since a time, such as a server, and returns once that is gone.
//
// It spares what the program itself depends on: the process with the pid caller and its ancestors, rig's own
// commands, helpers that it talks to through their standard input, and whatever runs in its foreground.
func (p Program) EndLeftovers(since time.Time, caller int) {
	live := everyProcess()
	byPID := map[int]marked{}
	for _, process := range live {
		byPID[process.PID] = process
	}
	needed := map[int]bool{}
	for pid := caller; pid > 1 && !needed[pid]; pid = byPID[pid].parent {
		needed[pid] = true
	}
	earliest := startAt(since)
	leftovers := slices.DeleteFunc(family(live, p.Mark, p.Roots), func(id ID) bool {
		process := byPID[id.PID]
		return id.Start < earliest || needed[id.PID] || process.name == "rig" || !p.inBackground(process, byPID)
	})
	if len(leftovers) > 0 {
		end(everyProcess, p.Mark+"/-", leftovers) // which is no process's mark
	}
}

func (p Program) inBackground(process marked, byPID map[int]marked) bool {
	root := process
	for !slices.Contains(p.Roots, root.ID) {
		parent, attached := byPID[root.parent]
		if !attached {
			return true
		}
		root = parent
	}
	switch in := inputOf(process.PID); {
	case root.ID == process.ID || in == inputSocket:
		return false
	case process.session != root.session:
		return true
	default:
		// A shell gives /dev/null to what it starts with &.
		return in == inputNull && inputOf(root.PID) != inputNull
	}
}
