package repo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"rig/proc"
)

// Ref is a ref, by its full name, and the commit that it points at.
type Ref struct{ Name, Commit string }

// Refs lists the refs at or under a name.
func (r *Repo) Refs(ctx context.Context, under string) ([]Ref, error) {
	return r.refs(ctx, "--", under)
}

// RefsOn lists those of them whose commits a branch holds.
func (r *Repo) RefsOn(ctx context.Context, branch, under string) ([]Ref, error) {
	tip, err := r.Tip(ctx, branch)
	if err != nil {
		return nil, err
	}
	return r.refs(ctx, "--merged="+tip, "--", under)
}

func (r *Repo) refs(ctx context.Context, args ...string) (refs []Ref, _ error) {
	out, err := r.stored().out(ctx, append([]string{"for-each-ref", "--format=%(objectname) %(refname)"}, args...)...)
	for line := range strings.Lines(out) {
		commit, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		refs = append(refs, Ref{name, commit})
	}
	return refs, err
}

// DeleteRefs deletes all of refs or, if one has moved, none.
func (r *Repo) DeleteRefs(ctx context.Context, refs []Ref) error {
	if len(refs) == 0 {
		return nil
	}
	var records []string
	for _, ref := range refs {
		records = append(records, "delete "+ref.Name, ref.Commit)
	}
	return r.git.records(records).updateRef(ctx, "--no-deref", "-z", "--stdin")
}

// TreeOf returns the tree of a commit.
func (r *Repo) TreeOf(ctx context.Context, commit string) (string, error) {
	return r.git.line(ctx, "rev-parse", "--verify", "--end-of-options", commit+"^{tree}")
}

// TreesOf returns the tree of each commit.
func (r *Repo) TreesOf(ctx context.Context, commits ...string) ([]string, error) {
	if err := revisions(commits...); err != nil {
		return nil, err
	}
	args := []string{"rev-parse"}
	for _, commit := range commits {
		args = append(args, commit+"^{tree}")
	}
	out, err := r.git.out(ctx, args...)
	return strings.Fields(out), err
}

// FreedSuffix ends the name of a folder that was a worktree until Free.
const FreedSuffix = ".freed"

// Free makes the worktree a plain folder of another name, for the caller to delete: half a worktree would look like one with edits.
func (w *Worktree) Free() (folder string, _ error) {
	if _, err := w.open(); errors.Is(err, errMisplaced) {
		return "", err
	}
	admins := w.registrations()
	// The name is new each time, since what a container left in an earlier one may be beyond deleting.
	folder = fmt.Sprintf("%s.%d%s", w.Dir, time.Now().UnixMilli(), FreedSuffix)
	if err := os.Rename(w.Dir, folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	registry.Lock()
	defer registry.Unlock()
	return folder, errors.Join(removeAll("", admins...), proc.RemoveAll(w.Private))
}
