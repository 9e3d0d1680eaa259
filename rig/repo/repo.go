// Package repo is all of rig's dealings with git: worktrees and their clones, candidates and landing.
//
// Only Land writes to the user's checkout, and only it and MoveBranch to a branch. The user's hooks run
// for Land and PullRequest, and for nothing else here.
package repo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"rig/proc"
)

// rescuedRefs keeps commits that would otherwise become unreachable, each under its own hash.
const rescuedRefs = "refs/rig/rescued/"

// rigFile is no work of the user's while git does not track it.
const rigFile = "rig.yaml"

// Repo is a user's repository. It is cheap, and safe for concurrent use.
type Repo struct {
	loc       Location
	env       proc.Env // what git and its hooks get
	git       git      // plumbing in the user's checkout
	landLimit time.Duration
	branches  sync.Map // the names that git has confirmed to be branches
	keepers   sync.Map // the ref that SetRef last pointed at a commit, which may have moved since
	// unfetchable holds the addresses and commits of submodules that were slow to fail, each with the time of its next try.
	unfetchable sync.Map
	// reading lets worktrees that are laid out together share one git.
	reading singleflight.Group
}

// Open returns a handle on the repository, without touching it.
func Open(loc Location, env proc.Env) *Repo {
	env = WithoutGitLocation(env)
	if loc.View != "" {
		env = env.With("GIT_DIR", loc.View).With("GIT_WORK_TREE", loc.Top)
	}
	g := plumbing(env, loc.Top)
	g.common = loc.Common
	return &Repo{loc: loc, env: env, git: g, landLimit: 2 * time.Minute}
}

// Top returns the user's checkout.
func (r *Repo) Top() string { return r.loc.Top }

// Preflight says why rig cannot work in this repository, if it cannot.
func (r *Repo) Preflight(ctx context.Context) error {
	if _, err := r.env.LookPath("git"); err != nil {
		return errors.New("git is not on your PATH: install it, then try again")
	}
	usesLFS := proc.Ahead(func() (bool, error) {
		return r.Holds(ctx, "HEAD^{commit}", ":(glob)**/.gitattributes", `^[^#]*[[:space:]]filter=lfs([[:space:]]|$)`)
	})
	version, err := r.git.line(ctx, "version")
	if err != nil {
		return err
	}
	var major, minor int
	if _, err := fmt.Sscanf(version, "git version %d.%d", &major, &minor); err == nil && slices.Compare([]int{major, minor}, []int{2, 34}) < 0 {
		return fmt.Errorf("git %d.%d is too old for rig: install 2.34 or later", major, minor)
	}
	lfs, err := usesLFS()
	if err != nil {
		if _, born, failed := r.Resolve(ctx, "HEAD"); failed == nil && !born {
			return errors.New("this repository has no commits yet: make a first commit, then try again")
		}
	}
	if lfs && r.git.run(ctx, "lfs", "version") != nil {
		return errors.New("this repository needs git-lfs, which is not installed: install it, run `git lfs install`, then try again")
	}
	return err
}

// Identity fails if git does not know whom to name as the author of a commit.
func (r *Repo) Identity(ctx context.Context) error {
	if porcelain(r.env, r.loc.Top).run(ctx, "var", "GIT_COMMITTER_IDENT") != nil {
		return errors.New("git has no name and address for you, so no task could be committed")
	}
	return nil
}

// CurrentBranch returns the branch that the user has checked out.
func (r *Repo) CurrentBranch(ctx context.Context) (string, error) {
	ref, err := r.git.line(ctx, "symbolic-ref", "-q", "HEAD")
	if saidNo(err) {
		return "", errors.New("HEAD is detached, so there is no branch to land on: check out a branch, or set `branch:` in rig.yaml")
	}
	return strings.TrimPrefix(ref, "refs/heads/"), err
}

// Dirty reports whether the user's checkout has uncommitted edits. An untracked rig.yaml is not one.
func (r *Repo) Dirty(ctx context.Context) (bool, error) {
	if r.loc.View != "" {
		return false, nil // a seat's edits are not the user's
	}
	out, err := r.git.out(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal")
	return out != "" && out != "?? "+rigFile+"\x00", err
}

// SetRef points a ref, given in full, at a commit. Its reflog keeps what it held before.
func (r *Repo) SetRef(ctx context.Context, ref, commit string) error {
	r.keepers.Store(commit, ref)
	return r.git.setRef(ctx, ref, commit)
}

// Resolve returns the commit that ref names, if there is one.
func (r *Repo) Resolve(ctx context.Context, ref string) (commit string, ok bool, err error) {
	return r.git.resolve(ctx, ref)
}

// Wrap makes a throw-away, unsigned commit of tree on base, for checking work in progress.
func (r *Repo) Wrap(ctx context.Context, base, tree string) (string, error) {
	if err := revisions(base, tree); err != nil {
		return "", err
	}
	return r.git.commitTree(ctx, "Work in progress", tree, base)
}
