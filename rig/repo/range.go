package repo

import (
	"cmp"
	"context"
	"fmt"
	"strings"
)

// Range turns a user's "A..B", "A...B" or single commit into the two commits whose diff is its change.
// So from is where B left A's history, and for a root commit it is a throw-away commit with no files.
func (r *Repo) Range(ctx context.Context, revisions string) (from, to string, err error) {
	if from, to, err = r.ends(ctx, revisions); err != nil {
		return "", "", err
	}
	if from == "" {
		from, err = r.before(ctx, to)
		return from, to, err
	}
	from, err = r.git.line(ctx, "merge-base", from, to)
	switch {
	case saidNo(err):
		return "", "", fmt.Errorf("the two ends of %q share no history: name two commits that do, or fetch more of a shallow clone", revisions)
	case from == to:
		return "", "", fmt.Errorf("%q holds no commits: put the older one first, as in main..feature", revisions)
	}
	return from, to, err
}

// ends resolves "A..B" or "A...B", where an end left out is HEAD. A single commit has no from.
func (r *Repo) ends(ctx context.Context, revisions string) (from, to string, err error) {
	first, second, ranged := strings.Cut(revisions, "..")
	if !ranged {
		to, err = r.named(ctx, first)
		return "", to, err
	}
	if from, err = r.named(ctx, first); err == nil {
		to, err = r.named(ctx, strings.TrimPrefix(second, "."))
	}
	return from, to, err
}

// named resolves what a user typed for a commit.
func (r *Repo) named(ctx context.Context, name string) (string, error) {
	name = cmp.Or(name, "HEAD")
	commit, ok, err := r.Resolve(ctx, name)
	// rev-parse answers ^A with ^HASH.
	if err == nil && (!ok || commit[0] == '^') {
		return "", fmt.Errorf("%q is not a commit in this repository: give a commit or a range such as main..HEAD, as `git log` shows them", name)
	}
	return commit, err
}

// before returns commit's first parent, or an empty stand-in.
func (r *Repo) before(ctx context.Context, commit string) (string, error) {
	if parent, ok, err := r.Resolve(ctx, commit+"^"); ok || err != nil {
		return parent, err
	}
	empty, err := r.git.line(ctx, "mktree")
	if err != nil {
		return "", err
	}
	return r.git.commitTree(ctx, "Before the first commit", empty, "")
}
