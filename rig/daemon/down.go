package daemon

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"rig/proc"
	"rig/rig"
	"rig/rig/api"
	"rig/rig/workspace"
)

func (d *Daemon) down(ctx context.Context, _ api.Caller, _ api.None) (api.Stopped, error) {
	ctx = context.WithoutCancel(ctx)
	d.upDown.Lock()
	defer d.upDown.Unlock()
	d.mu.Lock()
	wasUp, members := d.config.Up, slices.Collect(maps.Values(d.team))
	// Stored only once the seats are gone, so that a daemon killed half way is followed by one that finds them.
	d.config.Up = false
	d.end(errDown)
	server := d.place.tmux
	d.mu.Unlock()

	if wasUp {
		_ = server.DropKeys(ctx, d.keyTable()) // there may be none
	}
	dismiss(members)
	d.work.Wait()
	var stopped api.Stopped
	for _, m := range members {
		if m.spec.Adopted {
			stopped.Notes = append(stopped.Notes, m.spec.Name+" is released: its session is yours, and is left as it is.")
		} else if note := d.keepEdits(ctx, m); note != "" {
			stopped.Notes = append(stopped.Notes, note)
		}
	}
	slices.Sort(stopped.Notes)
	if wasUp {
		if dashboard, err := d.sharedDashboard(server); err == nil && dashboard.ID.Alive() {
			_ = dashboard.Pane.Kill(ctx) // its process is ended below in any case
		}
		d.note("down", "", "the rig was stopped")
	}
	proc.End(d.mark())
	for _, pid := range []int{os.Getpid(), d.parent} {
		if id, ok := proc.Identify(pid); ok {
			stopped.Processes = append(stopped.Processes, id)
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.markDown(); err != nil {
		stopped.Notes = append(stopped.Notes, err.Error()) // it is down all the same, as the next daemon will find
	}
	return stopped, nil
}

// markDown records that no seat is to run, under the lock.
func (d *Daemon) markDown() error {
	clear(d.team)
	clear(d.baseRuns)
	d.config = d.config.without(slices.Collect(maps.Keys(d.config.Adopted))...)
	d.config.Up = false
	return errors.Join(d.store.SaveConfig(d.config), d.cast(), d.fileNeeds())
}

// keepEdits says where a stopped seat's unsubmitted edits are, if it has any.
func (d *Daemon) keepEdits(ctx context.Context, m *member) (note string) {
	ref := savedRef(m.spec.Name, "down")
	_ = d.atDesk(m.spec.Name, func(k *desk, tree *workspace.Workspace) error {
		if m.spec.Role == rig.RoleChecker {
			return nil
		}
		saved, err := k.save(ctx, tree, ref)
		if saved {
			note = fmt.Sprintf("%s has edits that it has not submitted. They stay in %s, with a copy in %s.", m.spec.Name, tree.Dir(), ref)
		}
		return err // they stay in the worktree either way
	})
	return note
}
