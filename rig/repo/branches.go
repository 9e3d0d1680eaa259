package repo

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"
)

// Branch is a local branch, or what was last fetched of a remote's.
type Branch struct {
	Remote string // "" for a local one
	Name   string
	Commit string
	// Upstream is the commit that a local branch is set to follow, if any.
	Upstream string
}

func (b Branch) String() string { return path.Join(b.Remote, b.Name) }

func (r *Repo) remotes(ctx context.Context) ([]string, error) {
	out, err := r.git.out(ctx, "remote")
	return strings.Fields(out), err
}

// Branches lists the local branches, and then each remote's.
func (r *Repo) Branches(ctx context.Context) (branches []Branch, _ error) {
	remotes, err := r.remotes(ctx)
	if err != nil {
		return nil, err
	}
	out, err := r.git.out(ctx, "for-each-ref", "--format=%(refname) %(objectname) %(upstream)", "refs/heads", "refs/remotes")
	commits := map[string]string{}
	for line := range strings.Lines(out) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), " ")
		ref, commit := fields[0], fields[1]
		commits[ref] = commit
		if name, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
			branches = append(branches, Branch{Name: name, Commit: commit, Upstream: fields[2]})
		}
		for _, remote := range remotes {
			if name, ok := strings.CutPrefix(ref, "refs/remotes/"+remote+"/"); ok {
				branches = append(branches, Branch{Remote: remote, Name: name, Commit: commit})
			}
		}
	}
	for i := range branches {
		branches[i].Upstream = commits[branches[i].Upstream]
	}
	return branches, err
}

// PushRemote names the remote that work on branch is pushed to, or "" if there is none.
func (r *Repo) PushRemote(ctx context.Context, branch string) (string, error) {
	remotes, err := r.remotes(ctx)
	if err != nil || len(remotes) == 0 {
		return "", err
	}
	set, err := r.git.settings(ctx, `^(remote\.pushdefault|branch\..*\.(push)?remote)$`)
	for _, name := range []string{set["branch."+branch+".pushremote"], set["remote.pushdefault"], set["branch."+branch+".remote"], "origin"} {
		if slices.Contains(remotes, name) {
			return name, err
		}
	}
	return remotes[0], err
}

// Movable says why a branch of this name may not be made or moved, if it may not.
func (r *Repo) Movable(ctx context.Context, branch string) error {
	if valid, err := r.git.holds(ctx, "check-ref-format", "refs/heads/"+branch); !valid {
		return cmp.Or(err, blocked("git allows no branch named %q", branch))
	}
	dir, err := r.holder(ctx, branch)
	if _, busy := errors.AsType[*BlockedError](err); busy || dir != "" {
		return blocked("%s is checked out in %s", branch, cmp.Or(dir, "a worktree"))
	}
	return err
}

// MoveBranch points a branch that is not checked out at commit, if it is still at old. With no old it must not exist.
func (r *Repo) MoveBranch(ctx context.Context, branch, old, commit string) error {
	if err := r.Movable(ctx, branch); err != nil {
		return err
	}
	return r.git.updateRef(ctx, "--no-deref", "-m", "rig: handoff", "--", "refs/heads/"+branch, commit, old)
}

// BranchNames lists the local and remote-tracking branches.
func (r *Repo) BranchNames(ctx context.Context) ([]string, error) {
	out, err := r.git.out(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads", "refs/remotes")
	return strings.Fields(out), err
}
