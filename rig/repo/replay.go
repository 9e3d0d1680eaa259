package repo

import (
	"cmp"
	"context"
)

// Replay applies candidate's own change onto another commit, and returns the resulting
// tree. The paths in conflicts are in it as git left them, with markers where it can.
func (w *Worktree) Replay(ctx context.Context, candidate, onto string) (tree string, conflicts []string, err error) {
	if err := revisions(candidate, onto); err != nil {
		return "", nil, err
	}
	// Where no file is changed on both sides or deleted, so none renamed, the trees alone give the answer.
	// Otherwise this leaves paths unmerged, and no tree can be written.
	if tree, err = w.repo.users().buildTree(ctx, "", func(c checkout, _ string) error {
		return c.run(ctx, "read-tree", "-m", "-i", candidate+"^", onto, candidate)
	}); err == nil {
		return tree, nil, nil
	}
	c, err := w.reset(ctx, onto, onto)
	if err != nil {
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
