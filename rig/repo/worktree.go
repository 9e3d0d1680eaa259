package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"
)

const (
	// madeFile, in a worktree's admin folder, says that its first checkout was completed.
	madeFile = "rig-made"
	// defaultTimeout stands in for a time limit that was left at zero.
	defaultTimeout = 30 * time.Minute
)

// registry guards git's list of worktrees: a command that reads it dies on an entry that is half written.
var registry sync.Mutex

// Recipe says how to make a fresh checkout usable.
type Recipe struct {
	// Copy holds paths or globs, relative to the user's checkout. A folder or
	// a glob brings only what git does not track there.
	Copy []string
	// Personal holds files that are copied if the user has them and git does not track them.
	Personal []string
	// Setup holds shell lines.
	Setup []string
	// Timeout limits each setup line and each check.
	Timeout time.Duration
}

// Worktree is a linked worktree of rig's, with a detached HEAD. It is for one goroutine at a time.
//
// Methods that replace its files create it if need be. The others want Ensure called first.
type Worktree struct {
	repo   *Repo
	dir    string
	recipe Recipe
}

// Worktree returns a handle on the worktree at dir, an absolute path, without touching it.
func (r *Repo) Worktree(dir string, recipe Recipe) *Worktree {
	return &Worktree{repo: r, dir: filepath.Clean(dir), recipe: recipe}
}

// Dir returns the worktree's folder.
func (w *Worktree) Dir() string { return w.dir }

// Head returns the commit that the worktree is on.
func (w *Worktree) Head(ctx context.Context) (string, error) {
	c, err := w.open()
	if err != nil {
		return "", err
	}
	commit, born, err := c.head(ctx)
	if err == nil && !born {
		err = fmt.Errorf("%s is on a branch with no commits", w.dir)
	}
	return commit, err
}

// Ensure creates the worktree at commit, unless it is there already. Anything else
// at its path is moved to a folder beside it, whose name ends in ".aside".
func (w *Worktree) Ensure(ctx context.Context, commit string) error {
	_, err := w.ensure(ctx, commit)
	return err
}

// linked returns the checkout at w.dir, and whether it is a linked worktree of this repository.
func (w *Worktree) linked() (checkout, bool) {
	admin, ok := adminDir(w.dir)
	return w.repo.checkout(w.dir, admin, w.dir+".aside"), ok && commonDir(admin) == w.repo.loc.Common && registers(admin, w.dir)
}

// made tells a whole worktree from one that was cut short: git writes the index after the files.
func (c checkout) made() bool { return exists(c.admin, madeFile) || exists(c.admin, "index") }

func (w *Worktree) open() (checkout, error) {
	if top := w.repo.loc.Top; !filepath.IsAbs(w.dir) || (pathSet{realPath(w.dir): true}).covers(top) {
		return checkout{}, fmt.Errorf("%s: %w", w.dir, errMisplaced)
	}
	c, ok := w.linked()
	if !ok || !c.made() {
		return c, fmt.Errorf("%s is not a complete worktree of %s", w.dir, w.repo.loc.Top)
	}
	return c, nil
}

var errMisplaced = errors.New("a worktree of rig's needs an absolute path that does not hold the user's checkout")

func (w *Worktree) ensure(ctx context.Context, commit string) (checkout, error) {
	if err := revisions(commit); err != nil {
		return checkout{}, err
	}
	c, err := w.open()
	if err == nil || errors.Is(err, errMisplaced) {
		return c, err
	}
	if _, ok := w.linked(); !ok {
		if err := w.register(ctx, c, commit); err != nil {
			return c, err
		}
		if c, ok = w.linked(); !ok {
			return c, fmt.Errorf("git made no worktree at %s", w.dir)
		}
	}
	// A `git worktree add` that was killed leaves a lock, and a HEAD that git cannot update.
	if err := removeAll(c.admin, "locked"); err != nil {
		return c, err
	}
	if files, _ := os.ReadDir(w.dir); len(files) == 1 { // only .git, so there is nothing to keep or to clean
		err = c.restore(ctx, listing{}, commit, commit)
	} else {
		err = c.reset(ctx, commit, commit, nil)
	}
	if err != nil {
		return c, err
	}
	return c, os.WriteFile(filepath.Join(c.admin, madeFile), nil, 0o600)
}

// register makes w.dir an empty worktree. The slow part, its files, needs no lock.
func (w *Worktree) register(ctx context.Context, old checkout, commit string) error {
	registry.Lock()
	defer registry.Unlock()
	if files, _ := os.ReadDir(w.dir); len(files) > 0 || exists(w.dir, "") && !isDir(w.dir, "") {
		if err := old.moveAside("."); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(w.dir, 0o750); err != nil {
		return err
	}
	for _, admin := range w.repo.registrations(w.dir) {
		if exists(admin, "HEAD") && commonDir(admin) == w.repo.loc.Common {
			return w.relink(ctx, admin)
		}
		if err := os.RemoveAll(admin); err != nil {
			return err
		}
	}
	// Cut short, it would leave an entry that trips up the user's own git.
	return w.repo.git.run(context.WithoutCancel(ctx), "worktree", "add", "--detach", "--no-checkout", "--", w.dir, commit)
}

// relink reuses the admin folder of a worktree that lost its own, since commits
// made there, in submodules too, may exist nowhere else.
func (w *Worktree) relink(ctx context.Context, admin string) error {
	if err := w.repo.checkout(w.dir, admin, "").rescue(ctx, "HEAD"); err != nil {
		return err
	}
	if err := removeAll(admin, madeFile, stampFile, "index"); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(w.dir, ".git"), []byte("gitdir: "+admin+"\n"), 0o600)
}
