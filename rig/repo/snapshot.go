package repo

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"rig/proc"
)

// Snapshot returns a tree of all the files that git does not ignore, with copied ones as
// in base. It works on a copy of the index, so it neither disturbs an agent nor waits for one.
func (w *Worktree) Snapshot(ctx context.Context, base string) (tree string, err error) {
	if err := revisions(base); err != nil {
		return "", err
	}
	c, err := w.open()
	if err != nil {
		return "", err
	}
	return c.buildTree(ctx, c.admin, func(c checkout, index string) error {
		if err := c.borrowIndex(ctx, index, base); err != nil {
			return err
		}
		return c.addAll(ctx, base, w.copied(c))
	})
}

// borrowIndex fills a scratch index from the checkout's own, or from base if it has none.
func (c checkout) borrowIndex(ctx context.Context, index, base string) error {
	err := copyIndex(filepath.Join(c.admin, "index"), index)
	if errors.Is(err, fs.ErrNotExist) {
		return c.run(ctx, "read-tree", base)
	}
	return err
}

// copyIndex keeps the file's time, by which git spots an edit made in the same second as a checkout.
func copyIndex(from, to string) error {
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
func (c checkout) addAll(ctx context.Context, base string, copied pathSet) error {
	l, err := c.files(ctx)
	if err != nil {
		return err
	}
	// Marks hide edits. A skipped file that is absent is no edit, but a sparse checkout.
	fresh := slices.Concat(l.assumed, slices.DeleteFunc(l.skipped, func(e entry) bool { return !exists(c.dir, e.path) }))
	if len(l.nested) > 0 {
		// git add dies on a repository with no commit, unless the index has some gitlink for it.
		placeholder, err := c.line(ctx, "rev-parse", "--verify", base)
		if err != nil {
			return err
		}
		for _, name := range l.nested {
			fresh = append(fresh, entry{mode: gitlinkMode, id: placeholder, path: name})
		}
	}
	if err := c.setEntries(ctx, fresh); err != nil {
		return err
	}
	// Copies may be secret, so they stay out of the object store. Ignored ones must go unnamed, or git add fails.
	exposed := pathSet{}
	for _, name := range l.untracked {
		exposed[name] = true
		exposed.addParents(name)
	}
	roots := copied.roots()
	if len(l.untracked)+len(l.nested) == 0 { // which spares git a second search of every folder
		err = c.run(ctx, "add", "--update", "--sparse")
	} else {
		err = c.addExcept(ctx, slices.DeleteFunc(slices.Clone(roots), func(name string) bool { return !exposed[name] }))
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

// SaveIfChanged stores the worktree's state under ref, as a commit of rig's on top of HEAD or as HEAD itself,
// unless the files are those of since, a commit or tree, and HEAD is one of spare or some ref reaches it. It reports whether it saved.
func (w *Worktree) SaveIfChanged(ctx context.Context, since, ref string, spare ...string) (bool, error) {
	if w.untouched(ctx, since) {
		if safe, _ := w.repo.reachable(ctx, since); safe {
			return false, nil
		}
	}
	s, err := w.state(ctx)
	if err != nil {
		return false, err
	}
	if what, err := s.unsaved(ctx, since, spare); what == "" || err != nil {
		return false, err
	}
	_, err = s.save(ctx, ref)
	return err == nil, err
}

// untouched is the quick proof that the worktree is exactly at commit, as a reviewer mostly leaves it. In any doubt it says no.
func (w *Worktree) untouched(ctx context.Context, commit string) bool {
	c, err := w.open()
	if err != nil || commit == "" || hashIn(c.admin, "HEAD") != commit {
		return false
	}
	listed := proc.Ahead(func() (listing, error) { return c.files(ctx) })
	_, changed, err := c.status(ctx)
	l, listErr := listed()
	return err == nil && listErr == nil && len(changed)+len(l.untracked)+len(l.nested)+len(l.assumed)+len(l.skipped) == 0
}

// unsaved names what would be lost with the worktree, outside its submodules, or returns "".
func (s state) unsaved(ctx context.Context, since string, spare []string) (string, error) {
	if err := revisions(since); err != nil {
		return "", err
	}
	if same, err := s.equals(ctx, since); !same || s.head == "" {
		return "edits that are not saved", err
	}
	if slices.Contains(spare, s.head) {
		return "", nil
	}
	if safe, err := s.repo.reachable(ctx, s.head); !safe {
		return "commits that no ref holds", err
	}
	return "", nil
}

// state is all that a worktree holds at one moment.
type state struct {
	checkout
	head     string // "" on a branch with no commits
	snapshot string
}

func (w *Worktree) state(ctx context.Context) (state, error) {
	c, err := w.open()
	if err != nil {
		return state{}, err
	}
	head, born, err := c.head(ctx)
	base := head
	if err == nil && !born {
		base, err = c.line(ctx, "mktree")
	}
	if err != nil {
		return state{}, err
	}
	tree, err := w.Snapshot(ctx, base)
	return state{checkout: c, head: head, snapshot: tree}, err
}

func (s state) equals(ctx context.Context, rev string) (bool, error) {
	tree, err := s.line(ctx, "rev-parse", "-q", "--verify", rev+"^{tree}")
	if saidNo(err) {
		return false, nil // it has been pruned
	}
	return tree == s.snapshot, err
}

func (s state) save(ctx context.Context, ref string) (commit string, err error) {
	commit, unedited := s.head, false
	if s.head != "" {
		unedited, err = s.equals(ctx, s.head)
	}
	if err == nil && !unedited {
		commit, err = s.commitTree(ctx, "Uncommitted edits, saved by rig", s.snapshot, s.head)
	}
	if err != nil {
		return "", err
	}
	return commit, s.setRef(ctx, ref, commit)
}
