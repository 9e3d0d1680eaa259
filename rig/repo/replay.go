package repo

import (
	"cmp"
	"context"
)

// ReplayTrees applies candidate's own change onto another commit without touching any file, and returns the
// resulting tree. That works only where no file is changed on both sides or deleted, and so none renamed.
func (r *Repo) ReplayTrees(ctx context.Context, candidate, onto string) (tree string, ok bool) {
	if revisions(candidate, onto) != nil {
		return "", false
	}
	// Otherwise this leaves paths unmerged, and no tree can be written.
	tree, err := r.users().buildTree(ctx, "", func(c checkout, _ string) error {
		return c.run(ctx, "read-tree", "-m", "-i", candidate+"^", onto, candidate)
	})
	return tree, err == nil
}

// CherryPick applies candidate's own change to the worktree, and returns the resulting
// tree. The paths in conflicts are in it as git left them, with markers where it can.
func (w *Worktree) CherryPick(ctx context.Context, candidate string) (tree string, conflicts []string, err error) {
	c, err := w.open()
	if err := cmp.Or(err, revisions(candidate)); err != nil {
		return "", nil, err
	}
	// The strategy is named because the user's default could be "ours", which drops the change.
	if failure := c.asRig().run(ctx, "cherry-pick", "--no-commit", "--strategy=ort", candidate); failure != nil {
		if conflicts, err = c.list(ctx, "diff-files", "--name-only", "-z", "--diff-filter=U"); len(conflicts) == 0 {
			return "", nil, cmp.Or(err, failure)
		}
		if err := c.onPaths(ctx, literal(conflicts...), "add", "--all", "--force", "--sparse"); err != nil {
			return "", nil, err
		}
	}
	tree, err = c.line(ctx, "write-tree")
	return tree, conflicts, err
}
