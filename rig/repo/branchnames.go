package repo

import (
	"context"
	"strings"
)

// BranchNames lists the local and remote-tracking branches.
func (r *Repo) BranchNames(ctx context.Context) ([]string, error) {
	out, err := r.git.out(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads", "refs/remotes")
	return strings.Fields(out), err
}
