package repo

import (
	"context"
	"strings"
)

// Differing returns HEAD's commit, or "" if there is none yet, and the files at or under paths
// that the checkout has otherwise, ignored ones included. There must be a path: none would mean all.
func (r *Repo) Differing(ctx context.Context, paths []string) (head string, files []string, err error) {
	records, err := r.git.list(ctx, append([]string{
		"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all", "--ignored", "--",
	}, literal(paths...)...)...)
	// How many fields come before the path, for each kind of record.
	before := map[byte]int{'1': 8, 'u': 10, '?': 1, '!': 1}
	for _, record := range records {
		if commit, ok := strings.CutPrefix(record, "# branch.oid "); ok && commit != "(initial)" {
			head = commit
		} else if n, ok := before[record[0]]; ok {
			fields := strings.SplitN(record, " ", n+1)
			files = append(files, fields[len(fields)-1])
		}
	}
	return head, files, err
}
