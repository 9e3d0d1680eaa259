package repo

import (
	"path/filepath"
	"testing"
	"time"

	"rig/test/gitrepo"
)

const userState = "git rev-parse trunk; git status --porcelain --ignored; git diff; git diff --cached; git stash list"

func TestLandKeepsTheUsersOtherWork(t *testing.T) {
	f := newFixture(t, "echo b >b; echo c >c")
	next := f.Candidate(f.Base, "echo two >a")
	f.User(`git branch -m 'v=1'; git config 'branch.v=1.mergeOptions' '--squash -s ours'; git config pull.twohead ours; git config merge.ff false
		program .git/hooks/post-merge 'echo "$LC_ALL$GIT_OPTIONAL_LOCKS" >>~/merged'
		echo staged >b; git add b; echo unstaged >c; touch new`)
	r := f.open(f.Top, "LC_ALL=C.UTF-8")
	for range 2 {
		f.OK(r.Land(f.Context(), "v=1", f.Base, next))
		f.Equal(f.User("git rev-parse HEAD; git status --porcelain; cat a b c ~/merged"), next+"\nM  b\n M c\n?? new\ntwo\nstaged\nunstaged\nC.UTF-8")
	}
	later := f.User("commit")
	f.OK(r.Land(f.Context(), "v=1", f.Base, next))
	f.Equal(f.User("git rev-parse HEAD"), later)
}

func TestLandIsBlocked(t *testing.T) {
	const diverge = "git checkout -qb side; echo side >b; commit; git checkout -q trunk; "
	for name, c := range map[string]struct{ script, cause string }{
		"unstaged":           {"git config merge.autoStash true; echo mine >a", "(a)"},
		"staged":             {"git config merge.autoStash true; echo mine >a; git add a", "(a)"},
		"deleted":            {"rm a", "(a)"},
		"untracked":          {"echo mine >né", "(né)"},
		"ignored":            {"echo mine >x.log", "(x.log)"},
		"staged in a folder": {"mkdir né; echo mine >né/x; git add né", "(né/x)"},
		"staged as a file":   {"echo mine >dir; git add dir", "(dir)"},
		"index lock":         {"touch .git/index.lock", "index.lock"},
		"ref lock":           {"touch .git/refs/heads/trunk.lock", "trunk.lock"},
		"merge":              {diverge + "git merge -q --no-ff --no-commit side", "a merge is under way"},
		"revert":             {"git revert -n HEAD", "a revert is under way"},
		"cherry-pick":        {"git cherry-pick HEAD || true", "a cherry-pick is under way"},
		"rebase":             {diverge + "git rebase -q --root -x false || true", "a rebase is under way"},
		"bisect":             {"git bisect start; git checkout -q --detach", "a bisect is under way"},
		"rebase elsewhere":   {"git checkout -q --detach; git worktree add -q ../other trunk; git -C ../other rebase --root -x false || true", "other"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "")
			next := f.Candidate(f.Base, "echo two >a; mkdir dir; touch né x.log dir/x; git add -f x.log")
			f.User(c.script)
			before := f.User(userState)
			gitrepo.Fails[*BlockedError](f.Fixture, f.repo.Land(f.Context(), "trunk", f.Base, next), c.cause, "land again")
			f.Equal(f.User(userState), before)
		})
	}
}

func TestLandWantsExactlyTheBase(t *testing.T) {
	f := newFixture(t, "")
	second := f.User("commit")
	next := f.Candidate(second, "echo two >a")
	for _, move := range []string{"touch b; commit", "git reset -q --hard " + f.Base} {
		f.User(move)
		before := f.User(userState)
		f.Equal(f.repo.Land(f.Context(), "trunk", second, next), ErrMoved)
		f.Equal(f.User(userState), before)
	}
	stray := f.User("git checkout -q --detach; git commit-tree -m root HEAD^{tree}")
	gitrepo.Fails[error](f.Fixture, f.repo.Land(f.Context(), "trunk", f.Base, stray), "does not build on")
	f.User("git checkout -q trunk; program .git/hooks/post-merge 'git reset -q --hard ORIG_HEAD'")
	gitrepo.Fails[*BlockedError](f.Fixture, f.repo.Land(f.Context(), "trunk", f.Base, next), "taken back")
}

func TestLandWhereverTheBranchIs(t *testing.T) {
	f := newFixture(t, gitrepo.WithSubmodule)
	next := f.Candidate(f.Base, "echo two >a")
	f.User("git branch idle; git worktree add -q ../busy; git worktree add -q ../gone; rm -r ../gone; echo mine >a")
	for _, branch := range []string{"idle", "busy", "gone"} {
		f.OK(f.repo.Land(f.Context(), branch, f.Base, next))
		f.Equal(f.User("git rev-parse "+branch), next)
	}
	f.Equal(f.User("git rev-parse HEAD; cat a ../busy/a; git -C ../busy status --porcelain"), f.Base+"\nmine\ntwo")

	// git lists a submodule's main worktree under its git folder.
	base := f.User("cd lib; git rev-parse HEAD; git worktree add -q --detach ~/lib-work")
	for _, from := range []string{"shop/lib", "lib-work"} {
		next := f.User("cd ../lib-work; echo " + from + " >code; commit")
		f.OK(f.open(filepath.Join(f.Home, from)).Land(f.Context(), "trunk", base, next))
		f.Equal(f.User("cat lib/code"), from)
		base = next
	}
}

func TestLandFinishesAfterACrashAndOutlastsAHook(t *testing.T) {
	f := newFixture(t, "")
	next := f.Candidate(f.Base, "echo two >a")
	f.User("git read-tree -mu " + next + "; program .git/hooks/post-merge 'exec tail -f /dev/null'")
	f.repo.landLimit = 2 * time.Second
	f.OK(f.repo.Land(f.Context(), "trunk", f.Base, next))
	f.Equal(f.User("git rev-parse HEAD; git status --porcelain"), next)
}
