package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
	return names(unfit), err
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
