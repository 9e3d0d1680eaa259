package repo

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rig/proc"
)

// Snapshot returns a tree of all the files that git does not ignore, with the copied ones as
// in base. It works on a copy of the index, so it neither disturbs an agent nor waits for one.
func (w *Worktree) Snapshot(ctx context.Context, base string, copied PathSet) (tree string, err error) {
	if err := revisions(base); err != nil {
		return "", err
	}
	c, err := w.open()
	if err != nil {
		return "", err
	}
	return c.buildTree(ctx, c.admin, func(c checkout, index string) error {
		// The clone's index knows the ignored files that were added by force, and how far a sparse cone reaches.
		err := fs.ErrNotExist
		if clone := c.clone(); clone.dir != "" {
			err = copyWithTime(filepath.Join(clone.dir, "index"), index)
		}
		if err == nil {
			err = c.addAll(ctx, base, copied)
		}
		if err == nil || ctx.Err() != nil {
			return err
		}
		// An agent may have deleted or damaged that index, which takes nothing from its files.
		if err := errors.Join(os.RemoveAll(index), c.borrowIndex(ctx, index, base)); err != nil {
			return err
		}
		return c.addAll(ctx, base, copied)
	})
}

// borrowIndex fills a scratch index from the checkout's own, or from base if it has none.
func (c checkout) borrowIndex(ctx context.Context, index, base string) error {
	err := copyWithTime(filepath.Join(c.admin, "index"), index)
	if errors.Is(err, fs.ErrNotExist) {
		return c.run(ctx, "read-tree", base)
	}
	return err
}

// copyWithTime keeps the file's time, by which git spots an edit made in the same second as a checkout.
func copyWithTime(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	data, err := io.ReadAll(source)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// addAll stages every file, except that the copied ones are as in base.
func (c checkout) addAll(ctx context.Context, base string, copied PathSet) error {
	staging := proc.Ahead(func() (string, error) {
		return c.clone().lent.out(ctx, "diff-index", "--cached", "--raw", "-z", "--diff-filter=AMT", "--ignore-submodules=all", base, "--")
	})
	l, err := c.files(ctx)
	raw, stagedErr := staging()
	if err := errors.Join(err, stagedErr); err != nil {
		return err
	}
	staged := parseRaw(raw)
	// These are read anew: marks hide edits, and a staged file's content is only in the clone.
	// A skipped file that is absent is no edit, but a sparse checkout.
	absent := func(e entry) bool { return !exists(c.dir, e.path) }
	fresh := slices.Concat(l.assumed, slices.DeleteFunc(slices.Concat(l.skipped, entriesOf(staged)), absent))
	var unseen strings.Builder // changed, and then left out of the cone
	for _, change := range staged {
		if slices.Contains(l.skipped, change.entry) && absent(change.entry) {
			unseen.WriteString(change.id + "\n")
		}
	}
	if unseen.Len() > 0 {
		if err := c.importObjects(ctx, unseen.String()); err != nil {
			return err
		}
	}
	// git add would run git in each repository within, under that one's configuration, so rig records them itself.
	var repositories []string
	for _, name := range slices.Concat(l.nested, c.gitlinks(l.tracked)) {
		sub, ok := c.nested(name)
		if !ok {
			continue
		}
		head := sub.head()
		if head == "" { // any commit will do to make it a gitlink
			if head, err = c.line(ctx, "rev-parse", "--verify", base); err != nil {
				return err
			}
		}
		fresh, repositories = append(fresh, entry{mode: gitlinkMode, id: head, path: name}), append(repositories, name)
	}
	if err := c.setEntries(ctx, fresh); err != nil {
		return err
	}
	// Copies may be secret, so they stay out of the object store. Ignored ones must go unnamed, or git add fails.
	exposed := PathSet{}
	for _, name := range l.untracked {
		exposed[name] = true
		exposed.AddParents(name)
	}
	roots := copied.roots()
	if len(l.untracked)+len(repositories) == 0 { // which spares git a second search of every folder
		err = c.run(ctx, "add", "--update", "--sparse")
	} else {
		err = c.addExcept(ctx, append(repositories, slices.DeleteFunc(slices.Clone(roots), func(name string) bool { return !exposed[name] })...))
	}
	if err != nil || len(roots) == 0 {
		return err
	}
	return c.onPaths(ctx, literal(roots...), "reset", "--quiet", base)
}

// addExcept stages all but these paths, which git must not be ignoring.
func (c checkout) addExcept(ctx context.Context, paths []string) error {
	pathspecs := []string{"."}
	for _, name := range paths {
		pathspecs = append(pathspecs, ":(exclude,literal)"+name)
	}
	return c.onPaths(ctx, pathspecs, "add", "--all", "--sparse")
}
