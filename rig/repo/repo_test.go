package repo

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"rig/proc"
)

func TestLocate(t *testing.T) {
	f := newFixture(t, withSubmodule)
	f.user("mkdir -p deep/er deep/.git; ln -s shop/deep ../link; git worktree add -q ../linked; git clone -q --bare . ../bare/.git; git -C ../bare worktree add -q ../of-bare")
	for dir, want := range map[string][3]string{
		"shop/deep/er": {"shop", "shop/.git", "shop"},
		"link/er":      {"shop", "shop/.git", "shop"},
		"linked":       {"linked", "shop/.git", "shop"},
		"shop/lib":     {"shop/lib", "shop/.git/modules/lib", "shop/lib"},
		"of-bare":      {"of-bare", "bare/.git", "of-bare"},
	} {
		r := f.open(filepath.Join(f.home, dir))
		f.equal(r.loc, Location{Top: filepath.Join(f.home, want[0]), Common: filepath.Join(f.home, want[1])})
		f.equal(r.MainCheckout(), filepath.Join(f.home, want[2]))
	}
	_, err := Locate(f.home)
	f.equal(errors.Is(err, ErrNoRepository), true)
	f.user("echo 'gitdir: /gone' >deep/er/.git")
	_, err = Locate(filepath.Join(f.top, "deep/er"))
	fails[error](f, err, "git worktree repair")
}

func TestPreflight(t *testing.T) {
	f := newFixture(t, "echo '# *.psd filter=lfs' >.gitattributes")
	ctx := f.Context()
	f.ok(f.repo.Preflight(ctx))
	fails[error](f, Open(f.repo.loc, proc.Env{"PATH=" + f.home}).Preflight(ctx), "git is not on your PATH")

	f.user("git init -q ../empty; program ../old/git 'echo git version 2.9.5'")
	fails[error](f, f.open(filepath.Join(f.home, "empty")).Preflight(ctx), "make a first commit")
	fails[error](f, Open(f.repo.loc, proc.Env{"PATH=" + f.home + "/old"}).Preflight(ctx), "2.9 is too old")

	f.user(`mkdir art ../bin; echo '*.psd filter=lfs -text' >art/.gitattributes; commit; ln -s "$(command -v git)" ../bin/git`)
	bare := Open(f.repo.loc, f.env.With("PATH", f.home+"/bin").With("GIT_EXEC_PATH", f.home+"/bin"))
	fails[error](f, bare.Preflight(ctx), "needs git-lfs")
	f.user("program ../bin/git-lfs true")
	f.ok(bare.Preflight(ctx))
}

func TestBranchesAndRefs(t *testing.T) {
	f := newFixture(t, "")
	ctx := f.Context()
	r := f.open(f.top, "GIT_DIR=/nowhere", "GIT_INDEX_FILE=/nowhere")
	next := f.user("git branch topic/x; git tag trunk; commit")
	branch, err := r.CurrentBranch(ctx)
	f.ok(err)
	f.equal(branch, "trunk")
	tip, err := r.Tip(ctx, "trunk")
	f.ok(err)
	f.equal(tip, next)
	for _, name := range []string{"main", "trunk~1", "topic", "tr*", "--all", ""} {
		_, err = r.Tip(ctx, name)
		fails[error](f, err, "has no branch")
	}

	f.ok(r.SetRef(ctx, "refs/rig/x", f.base))
	for ref, want := range map[string]string{"refs/rig/x": f.base, "refs/rig/y": "", "--all": ""} {
		commit, ok, err := r.Resolve(ctx, ref)
		f.ok(err)
		f.equal(commit, want)
		f.equal(ok, want != "")
	}
	fails[error](f, r.SetRef(ctx, "HEAD", f.base), "full name")

	f.user("git checkout -q --detach")
	_, err = r.CurrentBranch(ctx)
	fails[error](f, err, "check out a branch", "`branch:`")
}

func TestDirtyLeavesTheIndexAlone(t *testing.T) {
	f := newFixture(t, "")
	f.user("git config status.showUntrackedFiles no")
	for _, step := range []struct {
		script string
		want   bool
	}{
		{"touch rig.yaml x.log; touch -t 200101010000 a", false},
		{"touch new", true},
		{"rm new; echo two >a", true},
	} {
		f.user(step.script)
		before := readLine(f.top, ".git/index")
		dirty, err := f.repo.Dirty(f.Context())
		f.ok(err)
		f.equal(dirty, step.want)
		f.equal(readLine(f.top, ".git/index") == before, true)
	}
}

func TestPlumbingNeedsNoIdentityAndRunsNoHooks(t *testing.T) {
	f := newFixture(t, "")
	ctx := f.Context()
	f.user(`for h in post-checkout reference-transaction post-index-change pre-commit; do program .git/hooks/$h 'touch ~/ran; exit 1'; done
		git config commit.gpgSign true; git config gpg.program false; git config user.useConfigOnly true`)
	f.ok(os.Remove(filepath.Join(f.home, ".gitconfig")))
	s := f.seat("owner", Recipe{})
	s.sh("echo two >a")
	wrapped, err := f.repo.Wrap(ctx, f.base, s.snapshot())
	f.ok(err)
	_, err = s.SaveIfChanged(ctx, f.base, "refs/rig/saved")
	f.ok(err)
	for _, commit := range []string{wrapped, f.user("git rev-parse refs/rig/saved")} {
		f.equal(f.user("git log -1 --format='%an %P' "+commit), "rig "+f.base)
		f.equal(f.changes(commit), "M a")
	}
	f.ok(s.Reset(ctx, wrapped, ""))
	f.equal(exists(f.home, "ran"), false)
}
