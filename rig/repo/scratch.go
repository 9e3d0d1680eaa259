package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// buildTree has fill work on an index of its own, at first absent, and returns that as a tree.
// The index is kept in a new folder under dir.
func (c checkout) buildTree(ctx context.Context, dir string, fill func(c checkout, index string) error) (tree string, err error) {
	scratch, err := os.MkdirTemp(dir, "rig-index-")
	if err != nil {
		return "", orFull(err, dir)
	}
	defer func() { err = errors.Join(orFull(err, scratch), os.RemoveAll(scratch)) }()
	index := filepath.Join(scratch, "index")
	c.git = c.with("GIT_INDEX_FILE", index)
	if err := fill(c, index); err != nil {
		return "", err
	}
	return c.line(ctx, "write-tree")
}

// users is the user's own checkout, for buildTree alone.
func (r *Repo) users() checkout {
	admin, _ := adminDir(r.loc.Top)
	return r.checkout(r.loc.Top, admin)
}

// Graft makes a throw-away commit on base, in which just these files or folders are as candidate has them.
func (r *Repo) Graft(ctx context.Context, base, candidate string, paths []string) (commit string, err error) {
	raw, err := r.diff(ctx, base, candidate, "--raw", "-z", "--no-renames")
	if err != nil {
		return "", err
	}
	wanted := PathSet{}
	for _, name := range paths {
		wanted[path.Clean(name)] = true
	}
	var entries []entry
	for _, change := range parseRaw(raw) {
		// A deleted file has mode 0, which takes it out of the index.
		if wanted.Covers(change.path) {
			entries = append(entries, change.entry)
		}
	}
	tree, err := r.withFiles(ctx, base, entries, "", nil)
	if err != nil {
		return "", err
	}
	return r.Wrap(ctx, base, tree)
}

// Uncommitted makes a throw-away commit on HEAD of the edits that `git status` shows in the user's
// checkout, less nested repositories and an untracked rig.yaml. Their index and files stay as they are.
func (r *Repo) Uncommitted(ctx context.Context) (head, commit string, err error) {
	if head, err = r.named(ctx, "HEAD"); err != nil {
		return "", "", err
	}
	tree, err := r.users().buildTree(ctx, "", func(c checkout, index string) error {
		if err := c.borrowIndex(ctx, index, head); err != nil {
			return err
		}
		l, err := c.files(ctx)
		if err != nil {
			return err
		}
		if slices.Contains(l.untracked, rigFile) {
			l.nested = append(l.nested, rigFile)
		}
		return c.addExcept(ctx, l.nested)
	})
	if err != nil {
		return "", "", err
	}
	if changed, err := r.changedPaths(ctx, head, tree); err != nil {
		return "", "", err
	} else if len(changed) == 0 {
		return "", "", fmt.Errorf("%s has no uncommitted changes: name a commit or a range instead", r.loc.Top)
	}
	commit, err = r.git.commitTree(ctx, "Uncommitted changes", tree, head)
	return head, commit, err
}
