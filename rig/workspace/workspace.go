// Package workspace is the folders in which code is written and checked.
//
// Whenever one is laid out it becomes what a fresh clone would be after `copy` and `setup`.
// What it keeps from before, for speed, is decided in keep.go.
package workspace

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"rig/proc"
	"rig/rig/repo"
	"rig/rig/runner"
)

// The folders of a rig's state that hold workspaces. Their names are a stored format.
const (
	SeatsFolder   = "worktrees"
	ChecksFolder  = "checks"
	privateFolder = "private"
)

// Recipe says how to make a fresh clone usable.
type Recipe struct {
	// Copy holds paths or globs, relative to the user's checkout. A folder or
	// a glob brings only what git does not track there.
	Copy []string
	// Setup holds shell lines.
	Setup []string
	// Cache holds the paths or globs of ignored folders that stay from one commit to the next.
	Cache []string
	// Timeout limits each setup line and each check.
	Timeout time.Duration
}

// Project is what all the workspaces of one rig share. It is safe for concurrent use.
type Project struct {
	Repo *repo.Repo
	Recipe
	State string   // the rig's state folder
	Env   proc.Env // the user's, less what agents' code must not see

	History History
	python  python
}

// Workspace is one folder of the project's files. It is for one goroutine at a time.
type Workspace struct {
	*Project
	git *repo.Worktree
	// Personal holds files that are copied if the user has them and git does not track them.
	Personal []string
	// OnRun, if set, is told of each shell line before it runs.
	OnRun func(line string)
}

// Seat returns a handle on a seat's workspace, without touching it.
func (p *Project) Seat(name string) *Workspace {
	return p.workspace(SeatsFolder, name, "seat-"+name, false)
}

// Slot returns a handle on one of the workspaces in which rig makes commits and runs checks.
func (p *Project) Slot(number int) *Workspace {
	name := strconv.Itoa(number)
	return p.workspace(ChecksFolder, name, "check-"+name, true)
}

func (p *Project) workspace(parent, name, private string, disposable bool) *Workspace {
	site := repo.Site{Dir: filepath.Join(p.State, parent, name), Private: filepath.Join(p.State, privateFolder, private), Disposable: disposable}
	return &Workspace{Project: p, git: p.Repo.Worktree(site)}
}

// Dir returns the workspace's folder.
func (w *Workspace) Dir() string { return w.git.Dir }

// Revision is what a workspace is to hold.
type Revision struct {
	Head string // a commit's full hash
	// Files is a commit or tree whose difference from Head is staged; "" means none.
	Files  string
	Branch string
}

// Resume makes an existing workspace fit for a harness to start in, and keeps all that is in it.
// If its clone has to be made, that is on branch. If only `copy` or `setup` fails, the error is a *SetupError.
func (w *Workspace) Resume(ctx context.Context, branch string) error {
	if err := w.git.EnsureClone(ctx, branch); err != nil {
		return err
	}
	_ = w.git.Unlock(ctx) // a seat can start beside a git that still runs
	if err := errors.Join(w.git.RefreshRefs(ctx), w.copyFiles(ctx, false)); err != nil {
		return err
	}
	return w.resumeSetup(ctx)
}

// Migrate gives the workspace a clone of its own, on branch, if it exists and has none.
func (w *Workspace) Migrate(ctx context.Context, branch string) error {
	if !w.git.Exists() {
		return nil
	}
	return w.git.EnsureClone(ctx, branch)
}

// Exists reports whether the workspace has been made, and is whole.
func (w *Workspace) Exists() bool { return w.git.Exists() }

// LayOut makes the workspace a fresh clone of rev, with `copy` and `setup` done. Edits are lost:
// call SaveIfChanged first. After a *SetupError, the files are in place all the same.
func (w *Workspace) LayOut(ctx context.Context, rev Revision) error {
	_, err := w.layOut(ctx, rev, nil)
	return err
}

// LayOutForReview is LayOut, with the instruction files as in base, so that a candidate cannot brief its own reviewer.
func (w *Workspace) LayOutForReview(ctx context.Context, base string, candidate Revision) error {
	_, err := w.layOut(ctx, candidate, func() error { return w.git.RestoreInstructions(ctx, base, w.copied()) })
	return err
}

// RefreshRefs brings the workspace's copies of the user's branches and tags up to date.
func (w *Workspace) RefreshRefs(ctx context.Context) error { return w.git.RefreshRefs(ctx) }

// Head returns the commit that the workspace is on.
func (w *Workspace) Head() (string, error) { return w.git.Head() }

// Snapshot returns a tree of all the files that git does not ignore, with the copied ones as in base.
func (w *Workspace) Snapshot(ctx context.Context, base string) (tree string, err error) {
	return w.git.Snapshot(ctx, base, w.copied())
}

// Vet returns a *repo.RefusedError if tree, a snapshot of this workspace, is unfit to be a candidate on base.
func (w *Workspace) Vet(ctx context.Context, base, tree string) error {
	return w.git.Vet(ctx, base, tree)
}

// VetLinks is the part of Vet that refuses symlinks which lead out of the repository.
func (w *Workspace) VetLinks(ctx context.Context, base, tree string) error {
	return w.git.VetLinks(ctx, base, tree)
}

// SaveIfChanged stores the workspace's state under ref, unless its files are those of since, a
// commit or tree, and HEAD is spare or some ref reaches it. It reports whether it saved.
func (w *Workspace) SaveIfChanged(ctx context.Context, since, spare, ref string) (bool, error) {
	return w.git.SaveIfChanged(ctx, repo.Baseline{Files: since, Spare: spare, Copied: w.copied()}, ref)
}

// Unsaved names work that would be lost with the workspace, or returns "". since and spare are as for SaveIfChanged.
func (w *Workspace) Unsaved(ctx context.Context, since, spare string) (string, error) {
	return w.git.Unsaved(ctx, repo.Baseline{Files: since, Spare: spare, Copied: w.copied()})
}

// Free turns the workspace into a plain folder of another name, which the caller deletes.
func (w *Workspace) Free() (folder string, _ error) { return w.git.Free() }

// Remove deletes the workspace with all that is in it.
func (w *Workspace) Remove() error {
	folder, err := w.Free()
	if err != nil {
		return err
	}
	return proc.RemoveAll(folder)
}

// Environment is the user's environment as code in the workspace gets it. The variables named in keep stay as they are.
func (w *Workspace) Environment(user proc.Env, keep ...string) proc.Env {
	return w.withPython(w.tree().Env(user, keep...))
}

// OuterFolders lists the folders outside the workspace that env, which Environment made, has tools write to.
func (w *Workspace) OuterFolders(env proc.Env) (folders []string) {
	if w.hasVirtualenv() {
		folders = append(folders, w.virtualenv(), w.bytecode())
	}
	builds := w.tree().BuildFolders()
	if slices.ContainsFunc(env, func(entry string) bool { return strings.Contains(entry, builds) }) {
		folders = append(folders, builds)
	}
	return folders
}

func (w *Workspace) tree() runner.Tree {
	checkouts := slices.Compact([]string{w.Repo.Top(), w.Repo.MainCheckout()})
	// A repository of dotfiles holds all of the user's tools, which are no part of any tree.
	home := proc.RealPath(w.Env.Get("HOME"))
	checkouts = slices.DeleteFunc(checkouts, func(dir string) bool { return proc.Under(home, dir) })
	// The user may have entered the checkout through a symlink, and have paths that are spelled so.
	pwd := w.Env.Get("PWD")
	if below, inCheckout := strings.CutPrefix(proc.RealPath(pwd), w.Repo.Top()); inCheckout && len(checkouts) > 0 {
		if alias := strings.TrimSuffix(pwd, below); alias != w.Repo.Top() && proc.RealPath(alias) == w.Repo.Top() {
			checkouts = append(checkouts, alias)
		}
	}
	root := filepath.Dir(w.State)
	name := fmt.Sprintf("rig-%.4x-%s", sha256.Sum256([]byte(w.State)), strings.ToLower(filepath.Base(w.git.Private)))
	return runner.Tree{
		Relocation: runner.Relocation{From: checkouts, To: w.Dir(), Except: []string{root, proc.RealPath(root)}},
		Name:       name, Private: w.git.Private,
	}
}

// temp is short, since tests put sockets there, and the same each time, since Go's test cache depends on it.
func (w *Workspace) temp() string {
	parent := cmp.Or(w.Env.Get("TMPDIR"), "/tmp")
	if !isDir(parent) || !filepath.IsAbs(parent) || w.tree().Path(parent) != parent {
		parent = "/tmp"
	}
	return filepath.Join(parent, fmt.Sprintf("rig-%.4x", sha256.Sum256([]byte(w.Dir()))))
}
