package repo

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rig/proc"
)

// migrate gives a clone to a linked worktree that shares the user's refs. Its files, its index and
// any unfinished rebase or merge stay as they are. The repositories of its submodules stay in the
// admin folder, where their checkouts look for them. It is safe to repeat after a crash.
func (w *Worktree) migrate(ctx context.Context, c checkout, branch string) error {
	// A seat could write this file, and from here on only rig's settings may apply to the admin folder.
	if err := removeAll(c.admin, "config.worktree", "locked"); err != nil {
		return err
	}
	head, born, err := c.resolve(ctx, "HEAD")
	if err != nil {
		return err
	}
	if name, onBranch := strings.CutPrefix(readLine(c.admin, "HEAD"), "ref: refs/heads/"); onBranch {
		branch = name
	} else if underWay(c.admin) != "" {
		branch = ""
	}
	source, err := c.readSource(ctx)
	if err != nil {
		return err
	}
	next := w.nextClone()
	if err := errors.Join(proc.RemoveAll(next), copyGitState(c.admin, next), c.writeClone(next, source, head, branch)); err != nil {
		return err
	}
	if born {
		// From here on it counts as a commit that rig gave the clone, and would not be saved.
		if safe, _ := c.repo.reachable(ctx, head); !safe {
			if err := c.rescue(ctx, head); err != nil {
				return err
			}
		}
		// On a branch, it would keep the user from checking that branch out.
		if err := c.updateRef(ctx, "--no-deref", "HEAD", head); err != nil {
			return err
		}
	}
	if err := errors.Join(w.link(c.admin), writeFiles(c.admin, map[string]string{madeFile: ""})); err != nil {
		return err
	}
	if err := os.Remove(filepath.Join(w.Dir, ".git")); err != nil {
		return err
	}
	return w.finishMigration(ctx, c)
}

// nextClone is where the clone is put together.
func (w *Worktree) nextClone() string { return filepath.Join(w.Private, "clone") }

// migrateIfDue does whatever is left of a migration.
func (w *Worktree) migrateIfDue(ctx context.Context, c checkout, branch string) error {
	switch {
	case c.clone().dir == c.admin:
		return w.migrate(ctx, c, branch)
	case !exists(w.Dir, ".git") && exists(w.nextClone(), "HEAD"):
		return w.finishMigration(ctx, c)
	}
	return nil
}

func (w *Worktree) finishMigration(ctx context.Context, c checkout) error {
	if err := os.Rename(w.nextClone(), filepath.Join(w.Dir, ".git")); err != nil {
		return err
	}
	return c.abandon(ctx)
}

// copyGitState copies what git keeps for one worktree, such as its reflog and the state of a rebase.
func copyGitState(admin, to string) error {
	return fs.WalkDir(os.DirFS(admin), ".", func(name string, file fs.DirEntry, err error) error {
		skip := slices.Contains([]string{"commondir", "gitdir", "modules"}, name) || strings.HasPrefix(name, "rig-") || strings.HasSuffix(name, ".lock")
		switch {
		case err != nil:
			return err
		case skip && file.IsDir():
			return fs.SkipDir
		case file.IsDir():
			return os.MkdirAll(filepath.Join(to, name), 0o750)
		case skip || !file.Type().IsRegular():
			return nil
		}
		return copyWithTime(filepath.Join(admin, name), filepath.Join(to, name))
	})
}
