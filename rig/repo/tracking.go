package repo

import (
	"context"
	"strings"
)

// Tracking is how git regards a file.
type Tracking int

// The ways of it. A file that is staged for the first time is still Untracked.
const (
	Tracked Tracking = iota
	Untracked
	Ignored
)

// Tracking says how git regards a file of the user's checkout.
func (r *Repo) Tracking(ctx context.Context, name string) (Tracking, error) {
	status, err := r.git.out(ctx, append([]string{"status", "--porcelain", "--ignored", "--untracked-files=all", "--ignore-submodules=dirty", "--"}, literal(name)...)...)
	switch {
	case strings.HasPrefix(status, "!"):
		return Ignored, err
	case strings.HasPrefix(status, "?"), strings.HasPrefix(status, "A"):
		return Untracked, err
	}
	return Tracked, err
}

// TrackedPaths returns the files that git tracks in the user's checkout, and the folders that hold them.
func (r *Repo) TrackedPaths(ctx context.Context) (PathSet, error) { return r.git.trackedPaths(ctx) }

// TrackedPaths does the same for the worktree, as it was last laid out.
func (w *Worktree) TrackedPaths(ctx context.Context) (PathSet, error) {
	c, err := w.open()
	if err != nil {
		return nil, err
	}
	return c.trackedPaths(ctx)
}

func (g git) trackedPaths(ctx context.Context) (PathSet, error) {
	l, err := g.lsFiles(ctx)
	set := PathSet{}
	for _, e := range l.tracked {
		set[e.path] = true
		set.AddParents(e.path)
	}
	return set, err
}

// CleanUnignored deletes the untracked files in these folders that git does not ignore.
func (w *Worktree) CleanUnignored(ctx context.Context, folders []string) error {
	c, err := w.open()
	if err != nil {
		return err
	}
	return c.run(ctx, append([]string{"clean", "-d", "--force", "--force", "--quiet", "--"}, literal(folders...)...)...)
}
