package repo

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Ref is a ref, by its full name, and the commit that it points at.
type Ref struct{ Name, Commit string }

// Refs lists the refs at or under a name.
func (r *Repo) Refs(ctx context.Context, under string) ([]Ref, error) {
	return r.refs(ctx, "--", under)
}

// RefsOn lists those of them whose commits a branch holds.
func (r *Repo) RefsOn(ctx context.Context, branch, under string) ([]Ref, error) {
	tip, err := r.Tip(ctx, branch)
	if err != nil {
		return nil, err
	}
	return r.refs(ctx, "--merged="+tip, "--", under)
}

func (r *Repo) refs(ctx context.Context, args ...string) (refs []Ref, _ error) {
	out, err := r.stored().out(ctx, append([]string{"for-each-ref", "--format=%(objectname) %(refname)"}, args...)...)
	for line := range strings.Lines(out) {
		commit, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		refs = append(refs, Ref{name, commit})
	}
	return refs, err
}

// DeleteRefs deletes all of refs or, if one has moved, none.
func (r *Repo) DeleteRefs(ctx context.Context, refs []Ref) error {
	if len(refs) == 0 {
		return nil
	}
	var records []string
	for _, ref := range refs {
		records = append(records, "delete "+ref.Name, ref.Commit)
	}
	return r.git.records(records).updateRef(ctx, "--no-deref", "-z", "--stdin")
}

// TreeOf returns the tree of a commit.
func (r *Repo) TreeOf(ctx context.Context, commit string) (string, error) {
	return r.git.line(ctx, "rev-parse", "--verify", "--end-of-options", commit+"^{tree}")
}

// Unsaved names work that would be lost with the worktree, or returns "". since and spare
// are as for SaveIfChanged, and an empty since is HEAD. Files that git ignores do not count.
func (w *Worktree) Unsaved(ctx context.Context, since string, spare ...string) (string, error) {
	s, err := w.state(ctx)
	if err != nil {
		return "", err
	}
	if operation := underWay(s.admin); operation != "" {
		return "an unfinished " + operation, nil
	}
	if exists(s.admin, "locked") {
		return "a `git worktree lock`", nil
	}
	if what, err := s.unsavedBelow(ctx); what != "" || err != nil {
		return what, err
	}
	return s.unsaved(ctx, cmp.Or(since, "HEAD"), spare)
}

// unsavedBelow is Unsaved for the repositories within a checkout.
func (c checkout) unsavedBelow(ctx context.Context) (what string, _ error) {
	l, err := c.files(ctx)
	if err != nil || len(l.nested) > 0 {
		return "the repository " + names(l.nested), err
	}
	// A submodule that is no longer checked out still has its commits here.
	admins := map[string]string{}
	modules := filepath.Join(c.admin, "modules")
	_ = filepath.WalkDir(modules, func(dir string, _ fs.DirEntry, _ error) error {
		if exists(dir, "HEAD") && isDir(dir, "objects") {
			admins[dir] = strings.TrimPrefix(dir, modules+"/")
			return fs.SkipDir
		}
		return nil
	})
	for _, name := range c.gitlinks(l.tracked) {
		sub, ok := c.submodule(name)
		if !ok {
			return "files in " + name + ", a submodule that is not checked out", nil
		}
		if edits, err := sub.out(ctx, "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none"); edits != "" || err != nil {
			return "edits in the submodule " + name, err
		}
		if what, err := sub.unsavedBelow(ctx); what != "" || err != nil {
			return what, err
		}
		admins[sub.admin] = name
	}
	for admin, name := range admins {
		local, err := c.repo.checkout(admin, admin, "").out(ctx, "rev-list", "--max-count=1", "--ignore-missing", "--all", "--not", "--remotes", "--")
		if local != "" || err != nil {
			return "commits or a stash in the submodule " + name + " that none of its remotes has", err
		}
	}
	return "", nil
}

// FreedSuffix ends the name of a folder that was a worktree until Free.
const FreedSuffix = ".freed"

// Free makes the worktree a plain folder of another name, for RemoveFolder: half a worktree would look
// like one with edits. `git worktree remove` refuses one with submodules.
func (w *Worktree) Free() (folder string, _ error) {
	if _, err := w.open(); errors.Is(err, errMisplaced) {
		return "", err
	}
	// A symlink may lead to a worktree of the user's, which stays.
	var admins []string
	if info, err := os.Lstat(w.dir); err != nil || info.IsDir() {
		admins = w.repo.registrations(w.dir)
	}
	folder = w.dir + FreedSuffix
	if err := RemoveFolder(folder); err != nil {
		return "", err
	}
	if err := os.Rename(w.dir, folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	registry.Lock()
	defer registry.Unlock()
	return folder, removeAll("", admins...)
}

// Remove deletes the worktree with all that is in it.
func (w *Worktree) Remove() error {
	folder, err := w.Free()
	if err != nil {
		return err
	}
	return RemoveFolder(folder)
}

// RemoveFolder deletes a folder, even one with read-only folders in it, as caches of dependencies have.
func RemoveFolder(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // RemoveAll reports what stays
		}
		return nil
	})
	return os.RemoveAll(dir)
}
