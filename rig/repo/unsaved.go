package repo

import "context"

// Differing returns HEAD's commit, or "" if there is none yet, and the files at or under paths
// that the checkout has otherwise, ignored ones included. There must be a path: none would mean all.
func (r *Repo) Differing(ctx context.Context, paths []string) (head string, files []string, err error) {
	records, err := r.git.list(ctx, append([]string{
		"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all", "--ignored", "--ignore-submodules=dirty", "--",
	}, literal(paths...)...)...)
	if head, files = parseStatus(records); head == "(initial)" {
		head = ""
	}
	return head, files, err
}
