package daemon

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"rig/proc"
	"rig/rig"
	"rig/rig/api"
	"rig/rig/repo"
	"rig/rig/workspace"
)

// readingTime is how long a seat that reports no state may still want a file that it was sent.
const readingTime = time.Hour

// folders lists the names in a folder of the home.
func (d *Daemon) folders(parts ...string) (names []string) {
	entries, _ := os.ReadDir(d.home.Path(parts...))
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// seatFolders lists the seats that have a worktree, whether they are still in the team or not.
func (d *Daemon) seatFolders() []string {
	return slices.DeleteFunc(d.folders(workspace.SeatsFolder), func(name string) bool { return strings.Contains(name, ".") }) // which no seat's name has
}

// leftFiles finds what the home holds beyond the needs of the present team.
func (d *Daemon) leftFiles(ctx context.Context) (found []leftover) {
	d.mu.Lock()
	spec, project, held := d.config.Spec, d.place.project, d.holdings()
	busy := map[string]bool{}
	for name, m := range d.team {
		busy[name] = m.Status().State != rig.SeatIdle && m.Status().State != rig.SeatExited
	}
	d.mu.Unlock()
	for _, parent := range []string{workspace.SeatsFolder, workspace.ChecksFolder} {
		for _, name := range d.folders(parent) {
			dir := d.home.Path(parent, name)
			_, present := spec.Seat(name)
			plain := func(s standing, reason string) leftover {
				l := newLeftover(api.LeftFolder, parent+"/"+name, s, "%s", reason)
				l.remove = func() error { return proc.RemoveAll(dir) }
				return l
			}
			switch slot, _ := strconv.Atoi(name); {
			case strings.HasSuffix(name, repo.AsideSuffix):
				found = append(found, plain(owned, "what was in a worktree's way, in "+dir))
			case strings.HasSuffix(name, repo.FreedSuffix):
				found = append(found, plain(spent, "the rest of a worktree that rig could not finish deleting"))
			case parent == workspace.SeatsFolder && !present:
				found = append(found, d.leftSeat(ctx, name, held[name]))
			case parent == workspace.ChecksFolder && slot > max(spec.CheckJobs, 1):
				l := newLeftover(api.LeftFolder, parent+"/"+name, spent, "a check worktree beyond check_jobs")
				l.remove = func() error { return d.slots.WhileFree(slot, project.Slot(slot).Remove) }
				found = append(found, l)
			}
		}
	}
	for _, seat := range d.folders("seats") {
		entries, _ := os.ReadDir(d.readableDir(seat))
		for _, entry := range entries {
			info, err := entry.Info()
			if err != nil || !info.Mode().IsRegular() || time.Since(info.ModTime()) < readingTime || busy[seat] || held[seat] != 0 {
				continue
			}
			path := filepath.Join(d.readableDir(seat), entry.Name())
			name, _ := filepath.Rel(string(d.home), path)
			l := newLeftover(api.LeftFile, name, spent, "a long text that its seat is done with")
			l.remove = func() error { return os.RemoveAll(path) }
			found = append(found, l)
		}
	}
	return found
}

// leftSeat looks at the worktree of a seat that has left the team.
func (d *Daemon) leftSeat(ctx context.Context, seat string, task rig.TaskID) leftover {
	if task != 0 {
		return newLeftover(api.LeftSeat, seat, inUse, "it has left the team, but %s is still with it", task)
	}
	var unsaved string
	err := d.atDesk(seat, func(k *desk, tree *workspace.Workspace) (err error) {
		unsaved, err = tree.Unsaved(ctx, k.holds.Kept, k.holds.Freed)
		return err
	})
	var l leftover
	switch {
	case err != nil:
		l = newLeftover(api.LeftSeat, seat, owned, "it has left the team, and rig cannot tell what its worktree holds: %v", err)
	case unsaved != "":
		l = newLeftover(api.LeftSeat, seat, owned, "it has left the team, and %s holds %s", d.worktreeDir(seat), unsaved)
	default:
		l = newLeftover(api.LeftSeat, seat, spent, "it has left the team, with nothing unsaved in its worktree")
	}
	l.remove = func() error {
		return d.atDesk(seat, func(k *desk, tree *workspace.Workspace) error {
			folder, err := tree.Free()
			if err != nil {
				return err
			}
			// The slow part comes last, where the next gc can take it up.
			return errors.Join(k.set(contents{}), proc.RemoveAll(d.home.Path("seats", seat)), proc.RemoveAll(folder))
		})
	}
	return l
}
