package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"rig/proc"
)

const (
	// madeFile, in a worktree's admin folder, says that its first checkout was completed.
	madeFile = "rig-made"
	// defaultTimeout stands in for a time limit that was left at zero.
	defaultTimeout = 30 * time.Minute
)

// registry guards git's list of worktrees: a command that reads it dies on an entry that is half written.
var registry sync.Mutex

// Worktree is a folder of the project's files, which two git folders look at.
//
// The one at .git is a clone for whatever runs in the folder. rig writes it and reads its refs
// and objects, but never runs git in it, since its configuration may be an agent's.
// The other is the admin folder of a linked worktree of the user's repository, which only rig uses.
// Through it the files are checked out and recorded under the user's own settings and filters.
//
// A Worktree is for one goroutine at a time.
type Worktree struct {
	repo *Repo
	Site
}

// Site says where a worktree is, and how what is left in it is treated.
type Site struct {
	Dir string // the files; an absolute path
	// Private is a folder outside Dir that belongs to this worktree. git lists the worktree under that path.
	Private string
	// Disposable marks a worktree that holds nobody's work. Nothing in it is saved, and it is never sparse.
	Disposable bool
}

// Worktree returns a handle on a worktree, without touching it.
func (r *Repo) Worktree(site Site) *Worktree {
	site.Dir = filepath.Clean(site.Dir)
	return &Worktree{repo: r, Site: site}
}

// Head returns the commit that the worktree's clone is on or, on a branch with no commits, the one that it was laid out at.
func (w *Worktree) Head() (string, error) {
	c, err := w.open()
	if err != nil {
		return "", err
	}
	return cmp.Or(c.clone().head(), hashIn(c.admin, "HEAD")), nil
}

// StateFile is the path of a file that lasts as long as the worktree, and that no commit can pick up.
func (w *Worktree) StateFile(name string) string {
	c, ok := w.linked()
	if !ok {
		return filepath.Join(w.Private, name)
	}
	return filepath.Join(c.admin, name)
}

// linked returns rig's view of the files, and whether git has it registered.
func (w *Worktree) linked() (c checkout, ok bool) {
	// Until it has been migrated, a worktree from before there were clones is registered under Dir.
	for _, dir := range []string{w.Dir, w.Private} {
		admin, found := adminDir(dir)
		c = w.repo.checkout(w.Dir, admin)
		c.aside, c.disposable = w.Dir+AsideSuffix, w.Disposable
		if found && isRealDir(dir, "") && commonDir(admin) == w.repo.loc.Common && registers(admin, dir) {
			return c, true
		}
	}
	return c, false
}

// made tells a whole worktree from one that was cut short: git writes the index after the files.
func (c checkout) made() bool { return exists(c.admin, madeFile) || exists(c.admin, "index") }

var errMisplaced = errors.New("a worktree of rig's needs an absolute path that does not hold the user's checkout")

func (w *Worktree) open() (checkout, error) {
	if top := w.repo.loc.Top; !filepath.IsAbs(w.Dir) || proc.Under(top, filepath.Join(proc.RealPath(filepath.Dir(w.Dir)), filepath.Base(w.Dir))) {
		return checkout{}, fmt.Errorf("%s: %w", w.Dir, errMisplaced)
	}
	c, ok := w.linked()
	if !ok || !c.made() || !isRealDir(w.Dir, "") {
		return c, fmt.Errorf("%s is not a complete worktree of %s", w.Dir, w.repo.loc.Top)
	}
	return c, nil
}

// Exists reports whether the worktree has been made, and is whole.
func (w *Worktree) Exists() bool {
	_, err := w.open()
	return err == nil
}

// EnsureClone gives an existing worktree a clone, on branch, if it lacks one. None of its files is changed.
func (w *Worktree) EnsureClone(ctx context.Context, branch string) error {
	c, err := w.open()
	if err == nil {
		err = w.migrateIfDue(ctx, c, branch)
	}
	if err != nil || c.clone().dir != "" {
		return err
	}
	return c.makeClone(ctx, hashIn(c.admin, "HEAD"), branch)
}

// register makes sure that git knows the worktree, and reports whether its files have been checked out.
// Anything else at its path is moved aside.
func (w *Worktree) register(ctx context.Context, commit string) (c checkout, whole bool, err error) {
	if err := revisions(commit); err != nil {
		return c, false, err
	}
	c, err = w.open()
	if err == nil || errors.Is(err, errMisplaced) {
		return c, err == nil, err
	}
	_, known := w.linked()
	// Without a registration, nothing says that the files there are rig's to overwrite.
	if !known && occupied(w.Dir, "") || exists(w.Dir, "") && !isRealDir(w.Dir, "") {
		if err := c.moveAside("."); err != nil {
			return c, false, err
		}
	}
	if !known {
		if err := w.add(ctx, commit); err != nil {
			return c, false, err
		}
	}
	if c, known = w.linked(); !known {
		return c, false, fmt.Errorf("git made no worktree at %s", w.Private)
	}
	// A `git worktree add` that was killed leaves a lock, and a HEAD that git cannot update.
	if err := removeAll(c.admin, "locked", madeFile, "index"); err != nil {
		return c, false, err
	}
	return c, false, os.MkdirAll(w.Dir, 0o750)
}

// add has git register the worktree. The slow part, its files, needs no lock.
func (w *Worktree) add(ctx context.Context, commit string) error {
	registry.Lock()
	defer registry.Unlock()
	if err := errors.Join(proc.RemoveAll(w.Private), os.MkdirAll(w.Private, 0o750)); err != nil {
		return err
	}
	for _, admin := range w.registrations() {
		if exists(admin, "HEAD") && commonDir(admin) == w.repo.loc.Common {
			// Commits that were made there, in submodules too, may exist nowhere else.
			if err := w.repo.checkout(w.Private, admin).rescue(ctx, "HEAD"); err != nil {
				return err
			}
			return w.link(admin)
		}
		if err := os.RemoveAll(admin); err != nil {
			return err
		}
	}
	// Cut short, it would leave an entry that trips up the user's own git.
	return w.repo.git.run(context.WithoutCancel(ctx), "worktree", "add", "--detach", "--no-checkout", "--", w.Private, commit)
}

// link registers an existing admin folder under the private folder.
func (w *Worktree) link(admin string) error {
	if err := os.MkdirAll(w.Private, 0o750); err != nil {
		return err
	}
	gitFile := filepath.Join(proc.RealPath(w.Private), ".git")
	return errors.Join(
		os.WriteFile(gitFile, []byte("gitdir: "+admin+"\n"), 0o600),
		os.WriteFile(filepath.Join(admin, "gitdir"), []byte(gitFile+"\n"), 0o600))
}

func (w *Worktree) registrations() []string {
	admins := w.repo.registrations(w.Private)
	// A symlink may lead to a worktree of the user's.
	if !exists(w.Dir, "") || isRealDir(w.Dir, "") {
		admins = append(admins, w.repo.registrations(w.Dir)...)
	}
	return admins
}
