package repo

import (
	"context"
	"fmt"
	"strings"

	"rig/rig"
)

// hashIn returns the commit in one of git's ref files, which saves starting git. It returns ""
// wherever only git can tell: for a ref that is symbolic, packed, kept in a table or absent.
func hashIn(dir, ref string) string {
	hash := readLine(dir, ref)
	if !rig.IsCommit(hash) || strings.Trim(hash, "0") == "" {
		return ""
	}
	return hash
}

// Tip returns the commit that a branch points at.
func (r *Repo) Tip(ctx context.Context, branch string) (string, error) {
	ref := "refs/heads/" + branch
	// A file system also finds names that git would not, such as one in the wrong case.
	if _, known := r.branches.Load(branch); known {
		if hash := hashIn(r.loc.Common, ref); hash != "" {
			return hash, nil
		}
	}
	// Unlike rev-parse, this reads neither "main~1" nor a tag as a branch.
	out, err := r.git.out(ctx, "for-each-ref", "--format=%(objectname) %(refname)", ref)
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(out) {
		if hash, name, _ := strings.Cut(line, " "); name == ref+"\n" {
			r.branches.Store(branch, true)
			return hash, nil
		}
	}
	return "", fmt.Errorf("this repository has no branch %q: create it, or set `branch:` in rig.yaml to one that exists", branch)
}

// standsAt reports whether the worktree at dir is on the branch ref, with commit as its tip.
func (r *Repo) standsAt(ctx context.Context, dir, ref, commit string) (bool, error) {
	if admin, _ := adminDir(dir); readLine(admin, "HEAD") == "ref: "+ref && hashIn(r.loc.Common, ref) == commit {
		return true, nil
	}
	now, err := plumbing(r.env, dir).line(ctx, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD")
	return now == commit+"\n"+ref, err
}

// reachable reports whether some ref reaches commit. Those that are private to a worktree of rig's do not count.
// It tries the likely ones first, since every task adds refs, and reading them all gets slow.
func (r *Repo) reachable(ctx context.Context, commit string) (bool, error) {
	if ref, ok := r.keepers.Load(commit); ok && hashIn(r.loc.Common, fmt.Sprint(ref)) == commit {
		return true, nil
	}
	for _, refs := range []string{"--branches", "--glob=refs/*"} {
		if stranded, err := r.git.out(ctx, "rev-list", "--max-count=1", commit, "--not", refs, "--"); stranded == "" {
			return err == nil, err
		}
	}
	return false, nil
}

// HasFolder reports whether a branch has a folder at path.
func (r *Repo) HasFolder(ctx context.Context, branch, path string) bool {
	kind, _ := r.git.line(ctx, "cat-file", "-t", "refs/heads/"+branch+":"+path)
	return kind == "tree"
}
