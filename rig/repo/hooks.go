package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"rig/proc"
)

// hookLists are the files from which hook managers learn what to run.
var hookLists = []string{".pre-commit-config.yaml", "lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml", ".lefthook"}

// commitHooks are those that `git commit` runs.
var commitHooks = []string{"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "post-index-change", "reference-transaction"}

// HookError says that a commit hook rejected the work. Its author can put that right.
type HookError struct{ Log string }

func (e *HookError) Error() string { return "a commit hook rejected the change:\n" + e.Log }

// HasCommitHooks reports whether `git commit` may run a hook in the user's repository.
func (r *Repo) HasCommitHooks(ctx context.Context) (bool, error) {
	settings, err := porcelain(r.env, r.loc.Top).settings(ctx, `^(core\.hookspath$|hook\.)`)
	return len(settings) > 0 || slices.ContainsFunc(commitHooks, func(name string) bool { return exists(r.loc.Common, "hooks/"+name) }), err
}

// HookRun is a worktree whose clone is ready for `git commit`.
type HookRun struct {
	checkout
	laid Layout
	// foreign are the files that only rig or the project's setup put there.
	foreign guard
}

// InstallHooks arranges for `git commit` in the clone to run the user's hooks as laid.Head has
// them, whatever the staged files or their setup have done to the hooks or to git's configuration.
func (w *Worktree) InstallHooks(ctx context.Context, laid Layout, copied PathSet) (HookRun, error) {
	c, err := w.open()
	if err != nil {
		return HookRun{}, err
	}
	s, err := c.readSource(ctx)
	if err == nil {
		err = c.replaceClone(s, laid.Head, laid.Branch)
	}
	if err != nil {
		return HookRun{}, err
	}
	g := newGuard(nil, slices.DeleteFunc(slices.Clone(hookLists), func(name string) bool { return !exists(s.top, name) })...)
	folder := s.hookFolderInTree()
	if path.Base(folder) == "_" && folder != "_" {
		folder = path.Dir(folder) // husky's shims, which call the hooks beside their folder
	}
	g.add(folder)
	err = c.copyHooks(ctx, s, g)
	if err == nil && folder == "" && s.settings["core.hookspath"] != "" {
		err = c.useOuterHooks(ctx, s)
	}
	if err == nil && len(g.roots) > 0 {
		err = c.putBack(ctx, laid.Head, g, func(ctx context.Context) (listing, error) { return c.lsFiles(ctx) }, copied)
	}
	if err == nil && folder != "" {
		err = c.borrowShims(ctx, folder)
	}
	if err != nil {
		return HookRun{}, err
	}
	l, err := c.files(ctx)
	for _, name := range slices.Concat(l.untracked, l.nested, copied.roots()) {
		g.roots[name] = true
	}
	return HookRun{c, laid, g}, err
}

// copyHooks copies the user's hooks into the clone, so that one which finds the repository from its own path finds this one.
// A link to a tracked file comes to lead to the worktree's, which is added to g.
func (c checkout) copyHooks(ctx context.Context, s source, g guard) error {
	from, to := proc.RealPath(filepath.Join(s.common, "hooks")), filepath.Join(c.dir, ".git", "hooks")
	tracked := sync.OnceValues(func() (PathSet, error) { return c.repo.TrackedPaths(ctx) })
	var copyOne func(from, to string) error
	copyOne = func(from, to string) error {
		target := proc.RealPath(from)
		info, err := os.Stat(target)
		if err != nil || strings.HasSuffix(from, ".sample") {
			return ctx.Err() // git passes over a broken link too
		}
		if name, inTree := strings.CutPrefix(target, s.top+"/"); inTree && Inside(name) {
			paths, err := tracked()
			if err != nil {
				return err
			}
			if paths[name] {
				g.add(name)
				return errors.Join(os.RemoveAll(to), os.Symlink(filepath.Join(c.dir, name), to))
			}
		}
		switch {
		case target != from:
			return os.Symlink(target, to)
		case info.IsDir():
			entries, err := os.ReadDir(from)
			errs := []error{err, os.MkdirAll(to, 0o750)}
			for _, entry := range entries {
				errs = append(errs, copyOne(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())))
			}
			return errors.Join(errs...)
		case info.Mode().IsRegular():
			return errors.Join(copyWithTime(from, to), os.Chmod(to, info.Mode().Perm()))
		}
		return nil
	}
	return copyOne(from, to)
}

// useOuterHooks points the clone at a core.hooksPath that lies outside the project, such as one for all of the user's repositories.
func (c checkout) useOuterHooks(ctx context.Context, s source) error {
	dir, err := porcelain(c.repo.env, s.top).line(ctx, "config", "--type=path", "core.hooksPath")
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(s.top, dir)
	}
	if err != nil || proc.RealPath(dir) == proc.RealPath(filepath.Join(s.common, "hooks")) {
		return err
	}
	return c.run(ctx, "config", "--file", filepath.Join(c.dir, ".git", "config"), "--", "core.hooksPath", dir)
}

// borrowShims copies the ignored files of the user's hook folder to the worktree.
func (c checkout) borrowShims(ctx context.Context, folder string) error {
	shims, err := c.repo.git.list(ctx, append([]string{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"}, literal(folder)...)...)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(c.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range shims {
		file := filepath.Join(c.repo.loc.Top, name)
		info, err := os.Stat(file)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		data, err := os.ReadFile(file)
		if err := errors.Join(err, root.MkdirAll(path.Dir(name), 0o750), root.RemoveAll(name), root.WriteFile(name, data, info.Mode().Perm())); err != nil {
			return err
		}
	}
	return nil
}

// Result returns the tree and the message of the commit that was made in the clone, which the hooks may have changed.
// It fails with a *HookError if they left nothing to commit.
func (h HookRun) Result(ctx context.Context) (tree, message string, _ error) {
	base, commit := h.laid.Head, h.clone().head()
	moved := fmt.Errorf("a commit hook moved HEAD, so the candidate is not one commit on %s: stop that hook from committing or resetting, then retry", base)
	if commit == "" {
		return "", "", moved
	}
	if err := h.importCommits(ctx, []string{commit}); err != nil {
		return "", "", err
	}
	text, err := h.out(ctx, "cat-file", "commit", commit)
	if err != nil {
		return "", "", err
	}
	header, message, _ := strings.Cut(text, "\n\n")
	if strings.Count(header, "\nparent ") != 1 || !strings.Contains(header, "\nparent "+base+"\n") {
		return "", "", moved
	}
	if tree, err = h.withoutForeignFiles(ctx, commit); err != nil {
		return "", "", err
	}
	left, err := h.repo.changedPaths(ctx, base, tree)
	if err != nil || len(left) > 0 {
		return tree, message, err
	}
	return "", "", &HookError{Log: "The hooks undid every change, which leaves nothing to commit."}
}

// withoutForeignFiles is the commit's tree, less what a hook that runs `git add -A` has swept in.
func (h HookRun) withoutForeignFiles(ctx context.Context, commit string) (string, error) {
	raw, err := h.repo.diff(ctx, commit, h.laid.Files.rev, "--raw", "-z", "--no-renames")
	if err != nil {
		return "", err
	}
	// A file that the submitted tree lacks has mode 0, which takes it out of the index.
	undone := slices.DeleteFunc(entriesOf(parseRaw(raw)), func(e entry) bool { return !h.foreign.matches(e.path) })
	if len(undone) == 0 {
		return h.repo.TreeOf(ctx, commit)
	}
	return h.repo.withFiles(ctx, commit, undone, "", nil)
}
