package repo

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// hookLists are the files from which hook managers learn what to run.
var hookLists = []string{".pre-commit-config.yaml", "lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml", ".lefthook"}

// commitHooks are those that `git commit` runs.
var commitHooks = []string{"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "post-index-change", "reference-transaction"}

// hasCommitHook looks in git's default folder for hooks.
func (r *Repo) hasCommitHook() bool {
	return slices.ContainsFunc(commitHooks, func(name string) bool { return exists(r.loc.Common, "hooks/"+name) })
}

// baseHooks arranges for the hooks of base to run, whatever the staged candidate does to them.
// It returns the git to commit with, and the files that now differ from the index on purpose.
func (w *Worktree) baseHooks(ctx context.Context, c checkout, base string) (git, guard, error) {
	top, user := w.repo.loc.Top, porcelain(w.repo.env, w.dir)
	g := newGuard(nil, slices.DeleteFunc(slices.Clone(hookLists), func(name string) bool { return !exists(top, name) })...)
	setting, err := user.line(ctx, "config", "--type=path", "--default=", "core.hooksPath")
	if err != nil {
		return user, g, err
	}
	folder := ""
	switch dir := path.Clean(setting); {
	case setting == "" || path.IsAbs(dir):
	case !inside(dir):
		// Such as .git/hooks or ../hooks, which lead nowhere from a linked worktree.
		user = user.config("core.hooksPath", filepath.Join(top, dir))
	case path.Base(dir) == "_" && dir != "_":
		folder = path.Dir(dir) // husky's shims, which call the hooks beside their folder
	default:
		folder = dir
	}
	if g.add(folder); len(g.roots) == 0 {
		return user, g, nil
	}
	index := func(ctx context.Context) (listing, error) { return c.lsFiles(ctx) }
	if err := c.putBack(ctx, base, g, index, w.copied(c)); err != nil || folder == "" {
		return user, g, err
	}
	return user, g, w.borrowShims(ctx, folder)
}

// borrowShims copies the ignored files in the user's hook folder that the worktree lacks.
func (w *Worktree) borrowShims(ctx context.Context, folder string) error {
	top := w.repo.loc.Top
	shims, err := w.repo.git.list(ctx, append([]string{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"}, literal(folder)...)...)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(w.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range shims {
		if info, err := os.Stat(filepath.Join(top, name)); err == nil && info.Mode().IsRegular() && !exists(w.dir, name) {
			if _, err := copyAll(root, top, []string{name}, map[string]fs.FileInfo{name: info}); err != nil {
				return err
			}
		}
	}
	return nil
}
