package repo

import (
	"context"
	"fmt"
	"strings"
)

// Contains reports whether commit has ancestor in its history, which may be one that this clone lacks.
func (r *Repo) Contains(ctx context.Context, commit, ancestor string) (bool, error) {
	if _, known, err := r.Resolve(ctx, ancestor); !known {
		return false, err
	}
	return r.contains(ctx, commit, ancestor)
}

// Parents lists a commit's parents.
func (r *Repo) Parents(ctx context.Context, commit string) ([]string, error) {
	out, err := r.stored().out(ctx, "rev-parse", commit+"^@")
	return strings.Fields(out), err
}

// Independent drops the commits that others among them have in their history.
func (r *Repo) Independent(ctx context.Context, commits ...string) ([]string, error) {
	out, err := r.git.out(ctx, append([]string{"merge-base", "--independent"}, commits...)...)
	return strings.Fields(out), err
}

// Fork returns the last commit that two share, or "".
func (r *Repo) Fork(ctx context.Context, one, other string) (string, error) {
	commit, err := r.git.line(ctx, "merge-base", one, other)
	if saidNo(err) {
		return "", nil
	}
	return commit, err
}

// Beyond lists the commits in the history of commit that none of the others has, newest first.
func (r *Repo) Beyond(ctx context.Context, commit string, others ...string) ([]Identity, error) {
	return r.identities(ctx, append([]string{commit, "--not"}, others...)...)
}

// Unfit names the files that tree adds to base and that are not to be pushed: those over the limit, and nested repositories.
func (r *Repo) Unfit(ctx context.Context, base, tree string) (string, error) {
	raw, err := r.diff(ctx, base, tree, "--raw", "-z", "--find-renames", "--diff-filter=AT")
	if err != nil {
		return "", err
	}
	added := entriesOf(parseRaw(raw))
	sizes, err := r.git.sizes(ctx, added)
	var unfit []string
	for i, size := range sizes {
		if size > sizeLimit {
			unfit = append(unfit, fmt.Sprintf("%s (over %d MB)", added[i].path, sizeLimit>>20))
		} else if added[i].mode == gitlinkMode {
			unfit = append(unfit, added[i].path+" (a repository of its own)")
		}
	}
	if len(unfit) == 0 {
		return "", err
	}
	return Names(unfit), err
}

// WithFolder returns tree with just these files in the folder dir.
func (r *Repo) WithFolder(ctx context.Context, tree, dir string, files map[string][]byte) (string, error) {
	entries, err := r.git.tree(ctx, tree, dir)
	if err != nil {
		return "", err
	}
	for i := range entries {
		entries[i].mode = "0" // which takes it out of the index
	}
	return r.withFiles(ctx, tree, entries, dir, files)
}
