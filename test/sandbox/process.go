package sandbox

import (
	"context"
	"fmt"
	"os"
	"slices"
	"syscall"

	"rig/proc"
)

// Process is a live process of a world.
type Process struct {
	PID  int
	Argv []string
}

// row is one line of the machine's process table.
type row struct {
	Process
	parent int
	env    proc.Env
}

// Processes lists the live processes that were started in this world, its tmux server included.
func (s *space) Processes() []Process {
	rest := slices.DeleteFunc(processTable(), func(r row) bool { return r.PID == os.Getpid() })
	var found []Process
	for before := -1; before < len(found); {
		before = len(found)
		rest = slices.DeleteFunc(rest, func(r row) bool {
			// Codex passes HOME to an MCP server but not the mark, and `env -i` passes neither.
			ours := proc.Under(r.env.Get(rootVar), s.Root) || proc.Under(r.env.Get("HOME"), s.Root) ||
				slices.ContainsFunc(found, func(p Process) bool { return p.PID == r.parent })
			if ours {
				found = append(found, r.Process)
			}
			return ours
		})
	}
	return found
}

// killAll goes round until nothing is left, since a process may fork or be restarted meanwhile.
func (s *space) killAll() error {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	for left := s.Processes(); len(left) > 0; left = s.Processes() {
		if ctx.Err() != nil {
			return fmt.Errorf("these processes would not end: %v", left)
		}
		var killed []proc.ID
		for _, p := range left {
			if id, alive := proc.Identify(p.PID); alive {
				_ = syscall.Kill(p.PID, syscall.SIGKILL)
				killed = append(killed, id)
			}
		}
		for _, id := range killed {
			_ = id.Wait(ctx) // the next round sees whatever is left
		}
	}
	return nil
}
