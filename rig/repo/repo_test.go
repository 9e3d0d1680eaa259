package repo

import (
	"errors"
	"path/filepath"
	"testing"

	"rig/proc"
	"rig/test/gitrepo"
)

func TestLocate(t *testing.T) {
	f := newFixture(t, gitrepo.WithSubmodule)
	f.User("mkdir -p deep/er deep/.git; ln -s shop/deep ../link; git worktree add -q ../linked; git clone -q --bare . ../bare/.git; git -C ../bare worktree add -q ../of-bare")
	for dir, want := range map[string][3]string{
		"shop/deep/er": {"shop", "shop/.git", "shop"},
		"link/er":      {"shop", "shop/.git", "shop"},
		"linked":       {"linked", "shop/.git", "shop"},
		"shop/lib":     {"shop/lib", "shop/.git/modules/lib", "shop/lib"},
		"of-bare":      {"of-bare", "bare/.git", "of-bare"},
	} {
		r := f.open(filepath.Join(f.Home, dir))
		f.Equal(r.loc, Location{Top: filepath.Join(f.Home, want[0]), Common: filepath.Join(f.Home, want[1])})
		f.Equal(r.MainCheckout(), filepath.Join(f.Home, want[2]))
	}
	_, err := Locate(f.Home)
	f.Equal(errors.Is(err, ErrNoRepository), true)
	f.User("echo 'gitdir: /gone' >deep/er/.git")
	_, err = Locate(filepath.Join(f.Top, "deep/er"))
	gitrepo.Fails[error](f.Fixture, err, "git worktree repair")
}

func TestPreflight(t *testing.T) {
	f := newFixture(t, "echo '# *.psd filter=lfs' >.gitattributes")
	ctx := f.Context()
	f.OK(f.repo.Preflight(ctx))
	gitrepo.Fails[error](f.Fixture, Open(f.repo.loc, proc.Env{"PATH=" + f.Home}).Preflight(ctx), "git is not on your PATH")

	f.User("git init -q ../empty; program ../old/git 'echo git version 2.9.5'")
	gitrepo.Fails[error](f.Fixture, f.open(filepath.Join(f.Home, "empty")).Preflight(ctx), "make a first commit")
	gitrepo.Fails[error](f.Fixture, Open(f.repo.loc, proc.Env{"PATH=" + f.Home + "/old"}).Preflight(ctx), "2.9 is too old")

	f.User(`mkdir art ../bin; echo '*.psd filter=lfs -text' >art/.gitattributes; commit; ln -s "$(command -v git)" ../bin/git`)
	bare := Open(f.repo.loc, f.Env.With("PATH", f.Home+"/bin").With("GIT_EXEC_PATH", f.Home+"/bin"))
	gitrepo.Fails[error](f.Fixture, bare.Preflight(ctx), "needs git-lfs")
	f.User("program ../bin/git-lfs true")
	f.OK(bare.Preflight(ctx))
}

func TestBranchesAndRefs(t *testing.T) {
	f := newFixture(t, "")
	ctx := f.Context()
	r := f.open(f.Top, "GIT_DIR=/nowhere", "GIT_INDEX_FILE=/nowhere")
	next := f.User("git branch topic/x; git tag trunk; commit")
	branch, err := r.CurrentBranch(ctx)
	f.OK(err)
	f.Equal(branch, "trunk")
	tip, err := r.Tip(ctx, "trunk")
	f.OK(err)
	f.Equal(tip, next)
	for _, name := range []string{"main", "trunk~1", "topic", "tr*", "--all", ""} {
		_, err = r.Tip(ctx, name)
		gitrepo.Fails[error](f.Fixture, err, "has no branch")
	}

	f.OK(r.SetRef(ctx, "refs/rig/x", f.Base))
	for ref, want := range map[string]string{"refs/rig/x": f.Base, "refs/rig/y": "", "--all": ""} {
		commit, ok, err := r.Resolve(ctx, ref)
		f.OK(err)
		f.Equal(commit, want)
		f.Equal(ok, want != "")
	}
	gitrepo.Fails[error](f.Fixture, r.SetRef(ctx, "HEAD", f.Base), "full name")

	f.User("git checkout -q --detach")
	_, err = r.CurrentBranch(ctx)
	gitrepo.Fails[error](f.Fixture, err, "check out a branch", "`branch:`")
}

func TestDirtyLeavesTheIndexAlone(t *testing.T) {
	f := newFixture(t, "")
	f.User("git config status.showUntrackedFiles no")
	for _, step := range []struct {
		script string
		want   bool
	}{
		{"touch rig.yaml x.log; touch -t 200101010000 a", false},
		{"touch new", true},
		{"rm new; echo two >a", true},
	} {
		f.User(step.script)
		before := readLine(f.Top, ".git/index")
		dirty, err := f.repo.Dirty(f.Context())
		f.OK(err)
		f.Equal(dirty, step.want)
		f.Equal(readLine(f.Top, ".git/index") == before, true)
	}
}
