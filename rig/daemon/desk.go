package daemon

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"rig/rig"
	"rig/rig/repo"
	"rig/rig/workspace"
)

// deskPart is the name under which a desk's contents are stored.
const deskPart = "worktree"

// personalFiles are the user's own settings for the project, which a seat that writes works under too.
var personalFiles = []string{".claude/settings.local.json", "CLAUDE.local.md"}

// desk is a seat's worktree. It outlives the seat, since edits do.
type desk struct {
	sync.Mutex
	daemon *Daemon
	seat   string
	holds  contents
}

// contents is what a worktree was last set up for. Its JSON is a stored format.
type contents struct {
	// Key names the work; it is empty in a worktree that has had none.
	Key  string     `json:"key"`
	Task rig.TaskID `json:"task,omitempty"`
	// Kept is a commit or tree that is safe elsewhere: whatever differs from it is unsaved.
	Kept string `json:"kept"`
	// Freed is the commit that the worktree stands on, if `rig gc` has let that go.
	Freed string `json:"freed,omitempty"`
	// Resetting is set from when the edits have been saved until the new work is in place.
	Resetting bool `json:"resetting"`
}

func ownerKey(t rig.Task, base string) string { return fmt.Sprintf("%s/%d/%s", t.UUID, t.Epoch, base) }

func reviewKey(t rig.Task) string { return t.UUID + "/" + t.Candidate }

func (d *Daemon) worktreeDir(seat string) string { return d.home.Path(workspace.SeatsFolder, seat) }

// atDesk runs use with the seat's worktree to itself.
func (d *Daemon) atDesk(seat string, use func(*desk, *workspace.Workspace) error) error {
	d.mu.Lock()
	k, ok := d.desks[seat]
	if !ok {
		k = &desk{daemon: d, seat: seat}
		d.desks[seat] = k
	}
	tree := d.place.project.Seat(seat)
	if s, ok := d.config.Spec.Seat(seat); ok && !s.Role.Reviews() && s.Access != rig.AccessRead {
		tree.Personal = personalFiles
	}
	d.mu.Unlock()
	k.Lock()
	defer k.Unlock()
	if err := d.store.LoadSeat(seat, deskPart, &k.holds); err != nil {
		return err
	}
	return use(k, tree)
}

// atOwners returns the files in the worktree of a task's last owner as a tree, or "" if that no longer holds its work on base.
func (d *Daemon) atOwners(ctx context.Context, task rig.Task, base string) (tree string, err error) {
	if task.LastOwner == "" {
		return "", nil
	}
	err = d.atDesk(task.LastOwner, func(k *desk, worktree *workspace.Workspace) (err error) {
		if _, gone := os.Stat(worktree.Dir()); k.holds.Key == ownerKey(task, base) && !errors.Is(gone, fs.ErrNotExist) {
			tree, err = worktree.Snapshot(ctx, base)
		}
		return err
	})
	return tree, err
}

func (k *desk) set(holds contents) error {
	k.holds = holds
	return k.daemon.store.SaveSeat(k.seat, deskPart, holds)
}

// idleBranch is the branch that a seat's worktree is on until it has had a task.
func (k *desk) idleBranch() string { return "rig/" + k.seat }

// open makes the worktree fit for a harness to start in, and keeps whatever is in it.
func (k *desk) open(ctx context.Context, tree *workspace.Workspace, tip string) (head string, err error) {
	if tree.Exists() && !k.holds.Resetting && k.holds.Kept != "" {
		err = tree.Resume(ctx, k.idleBranch())
		// Work under way may be what has broken the set-up, and only a running seat can mend that.
		if _, inSetup := errors.AsType[*workspace.SetupError](err); err != nil && (!inSetup || k.holds.Key == "") {
			return "", err
		}
		return tree.Head()
	}
	// It is new, was deleted or was left half reset, so any work that it had has to be laid out again.
	return tip, k.replace(ctx, tree, contents{Kept: tip}, func() error {
		return tree.LayOut(ctx, workspace.Revision{Head: tip, Branch: k.idleBranch()})
	})
}

// migrateDesks gives clones to the worktrees of seats that an older rig has left running.
func (d *Daemon) migrateDesks() {
	for _, seat := range d.seatFolders() {
		err := d.atDesk(seat, func(k *desk, tree *workspace.Workspace) error { return tree.Migrate(d.life, k.idleBranch()) })
		if err != nil {
			slog.Error("giving a worktree its clone", "seat", seat, "error", err) // its next start or task tries again
		}
	}
}

// turnTo saves what is unsaved in the worktree, and has lay put other work there.
func (k *desk) turnTo(ctx context.Context, tree *workspace.Workspace, next contents, lay func() error) error {
	if k.holds.Key == next.Key && tree.Exists() {
		return tree.RefreshRefs(ctx)
	}
	return k.replace(ctx, tree, next, lay)
}

func (k *desk) replace(ctx context.Context, tree *workspace.Workspace, next contents, lay func() error) error {
	if tree.Exists() {
		if err := k.saveAside(ctx, tree); err != nil {
			return err
		}
	}
	if err := k.set(contents{Resetting: true}); err != nil {
		return err
	}
	aside := k.daemon.folders(workspace.SeatsFolder, k.seat+repo.AsideSuffix)
	err := lay()
	for _, name := range k.daemon.folders(workspace.SeatsFolder, k.seat+repo.AsideSuffix) {
		if !slices.Contains(aside, name) {
			k.daemon.note("saved", k.seat, "a repository or folder that was in its worktree's way is kept in "+filepath.Join(tree.Dir()+repo.AsideSuffix, name))
		}
	}
	if err != nil {
		return err
	}
	return k.set(next)
}

// save stores what is unsaved in the worktree under ref, if there is any. That can be
// so even after a reset that failed, since the seat is still there to be used.
func (k *desk) save(ctx context.Context, tree *workspace.Workspace, ref string) (saved bool, err error) {
	return tree.SaveIfChanged(ctx, k.holds.Kept, k.holds.Freed, ref)
}

// saveAside saves edits that no task holds, before the worktree is reset.
func (k *desk) saveAside(ctx context.Context, tree *workspace.Workspace) error {
	ref := savedRef(k.seat, time.Now().UTC().Format("20060102T150405.000"))
	saved, err := k.save(ctx, tree, ref)
	if err != nil {
		return fmt.Errorf("The edits in %s could not be saved, so it was left as it is: %w", tree.Dir(), err)
	}
	if saved {
		k.daemon.record(rig.Entry{Kind: "saved", Task: k.holds.Task, Seat: k.seat, Text: "what was left in its worktree is kept as " + ref})
	}
	return nil
}

// letGo keeps a worktree from depending on commits that `rig gc` has freed, and from saving them anew.
func (k *desk) letGo(ctx context.Context, tree *workspace.Workspace, tasks map[rig.TaskID]bool, commits map[string]bool) error {
	holds := k.holds
	if head, _ := tree.Head(); commits[head] {
		holds.Freed = head
	}
	if tasks[holds.Task] || commits[holds.Kept] {
		if files, err := k.daemon.git().TreeOf(ctx, holds.Kept); err == nil {
			holds.Kept = files
		}
	}
	if holds == k.holds {
		return nil
	}
	return k.set(holds)
}
