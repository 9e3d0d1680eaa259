package workspace

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"rig/proc"
	"rig/rig/repo"
	"rig/test/gitrepo"
)

func TestCommit(t *testing.T) {
	f := newFixture(t, "echo rules >CLAUDE.md")
	f.User(`git config commit.cleanup strip; program .git/hooks/commit-msg 'echo "Env: $LC_ALL$GIT_OPTIONAL_LOCKS$GPG_TTY" >>"$1"'`)
	f.extra = proc.Env{"LC_ALL=C.UTF-8", "GPG_TTY=/dev/tty"}
	owner, check := f.seat("owner", Recipe{}), f.slot(Recipe{})
	owner.sh("touch own; commit; echo two >a")
	commit, err := check.commitWith(owner.snapshot(), "--amend $(x)\n\n# kept\n", time.Minute)
	f.OK(err)
	f.Equal(f.User("git log -1 --format='%an %cn %P%n%B' "+commit), "Ann Ann "+f.Base+"\n--amend $(x)\n\n# kept\nEnv: C.UTF-8\n")
	f.Equal(f.Changes(commit), "M a\nA own")
	f.Equal(f.User("git rev-parse trunk; git status --porcelain"), f.Base)
}

func TestCommitRunsTheHooksOfTheBase(t *testing.T) {
	const hook = `'test -f ready.log && ! grep -q bad a || { echo base says no; exit 128; }; git add -A'`
	for name, c := range map[string]struct{ base, edit, changes string }{
		"edited":  {"program hooks/pre-commit " + hook, "program hooks/pre-commit true", "M hooks/pre-commit"},
		"deleted": {"program hooks/pre-commit " + hook, "rm -r hooks", "D hooks/pre-commit"},
		"added":   {"program hooks/pre-commit " + hook, "program hooks/commit-msg false", "A hooks/commit-msg"},
		"linked":  {"program lint " + hook + "; mkdir hooks; ln -s ../lint hooks/pre-commit", "program lint true", "M lint"},
		"husky": {
			`git config core.hooksPath h/_; program h/_/pre-commit 'sh "${0%/*}/../pre-commit"'; echo '*' >h/_/.gitignore; echo ` + hook + " >h/pre-commit",
			"echo true >h/pre-commit", "M h/pre-commit",
		},
		"manager": {
			"git config core.hooksPath .git/hooks; program .git/hooks/pre-commit 'sh lefthook.yml'; echo " + hook + " >lefthook.yml",
			"echo true >lefthook.yml", "M lefthook.yml",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "git config core.hooksPath hooks; "+c.base)
			f.User("echo secret >.env")
			owner, check := f.seat("owner", Recipe{}), f.slot(Recipe{Copy: []string{".env"}, Setup: []string{"touch ready.log made"}})
			owner.sh("echo bad >a; " + c.edit)
			_, err := check.commit(owner.snapshot())
			gitrepo.Fails[*repo.HookError](f.Fixture, err, "base says no")
			owner.sh("echo good >a")
			commit, err := check.commit(owner.snapshot())
			f.OK(err)
			f.Equal(f.Changes(commit), "M a\n"+c.changes)
			runs, err := check.Check(f.Context(), at(commit, ""), []string{"git ls-files -v | grep -v ^H; git status --porcelain"})
			f.OK(err)
			f.Equal(runs[0].Log, "?? .env\n?? made\n")
		})
	}
}

func TestCommitWithHooksThatEdit(t *testing.T) {
	f := newFixture(t, "")
	next, check := f.Candidate(f.Base, "echo two >a"), f.slot(Recipe{})
	f.User("program .git/hooks/pre-commit 'echo tidy >a; git add a'")
	commit, err := check.commit(next)
	f.OK(err)
	f.Equal(f.User("git show "+commit+":a"), "tidy")
	f.User("program .git/hooks/pre-commit 'echo one >a; git add a'")
	_, err = check.commit(next)
	gitrepo.Fails[*repo.HookError](f.Fixture, err, "undid every change")
}

func TestCommitIsSigned(t *testing.T) {
	f := newFixture(t, "")
	f.User(`program ~/gpg 'cat >/dev/null; printf "\n[GNUPG:] SIG_CREATED \n" >&2; echo signature'; git config gpg.program ~/gpg; git config commit.gpgSign true`)
	commit, err := f.slot(Recipe{}).commit(f.Candidate(f.Base, "touch b"))
	f.OK(err)
	f.Mentions(f.User("git cat-file commit "+commit), "gpgsig signature")
}

func TestCommitFailsForTheUserToFix(t *testing.T) {
	const sign = "git config commit.gpgSign true; git config gpg.program ~/gpg; program ~/gpg "
	for name, c := range map[string]struct {
		script, cause string
		limit         time.Duration
	}{
		"signing fails": {sign + "false", "failed to sign", time.Minute},
		"signing waits": {sign + "'exec tail -f /dev/null'", "did not finish within", 300 * time.Millisecond},
		"no identity":   {"rm ~/.gitconfig; git config user.useConfigOnly true", "user.email", time.Minute},
		"second commit": {`program .git/hooks/post-commit 'git -c core.hooksPath=/dev/null commit --allow-empty -m more'`, "moved HEAD", time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "")
			next := f.Candidate(f.Base, "touch b")
			f.User(c.script)
			_, err := f.slot(Recipe{}).commitWith(next, "Add b", c.limit)
			gitrepo.Fails[error](f.Fixture, err, c.cause, "retry")
			_, hook := errors.AsType[*repo.HookError](err)
			f.Equal(hook, false)
		})
	}
}

func TestReplay(t *testing.T) {
	f := newFixture(t, "echo b >b; git config rerere.enabled true; git config pull.twohead ours")
	next, check := f.Candidate(f.Base, "echo mine >a; echo mine >b; touch new"), f.slot(Recipe{})
	onto := f.Candidate(f.Base, "echo theirs >a; rm b")
	tree, conflicts, err := check.replay(next, onto)
	f.OK(err)
	f.Equal(fmt.Sprint(conflicts), "[a b]")
	f.Mentions(f.User("git show "+tree+":a"), "<<<<<<<", "theirs", "mine")
	f.Equal(f.Changes(tree), "M a\nM b\nA new")
	gitrepo.Fails[*repo.RefusedError](f.Fixture, check.Vet(f.Context(), onto, tree), "a:1")

	tree, conflicts, err = check.replay(next, f.Candidate(f.Base, "touch other"))
	f.OK(err)
	f.Equal(len(conflicts), 0)
	f.Equal(f.Changes(tree), "M a\nM b\nA new\nA other")
}

func TestReplayNeedsFilesOnlyWhereTheChangesMeet(t *testing.T) {
	for name, c := range map[string]struct{ mine, theirs, changes, conflicts string }{
		"apart":           {"echo two >a; touch d/new", "echo more >>d/n", "M a\nM d/n\nA d/new", "[]"},
		"one file":        {"echo more >>d/n", "seq 0 20 >d/n", "M d/n", "[]"},
		"file renamed":    {"echo two >a", "mv a b", "D a\nA b", "[]"},
		"folder renamed":  {"touch d/new", "mv d e", "D d/n\nA e/n\nA e/new", "[e/new]"},
		"renamed twice":   {"mv a b", "mv a c", "D a\nA b\nA c", "[a b c]"},
		"file and folder": {"touch x", "mkdir x; touch x/y", "", "[x~"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "mkdir d; seq 20 >d/n")
			check := f.slot(Recipe{})
			tree, conflicts, err := check.replay(f.Candidate(f.Base, c.mine), f.Candidate(f.Base, c.theirs))
			f.OK(err)
			f.Mentions(fmt.Sprint(conflicts), c.conflicts)
			f.Mentions(f.Changes(tree), c.changes)
			f.Equal(check.Exists(), name != "apart")
		})
	}
}

func TestCommitWithoutHooksIsTheSameCommit(t *testing.T) {
	f := newFixture(t, "")
	f.extra = proc.Env{"GIT_AUTHOR_DATE=@1700000000 +0100", "GIT_COMMITTER_DATE=@1700000000 +0100"}
	next, check := f.Candidate(f.Base, "touch b"), f.slot(Recipe{})
	const message = "\n \n --amend é \t\r\n\n\n\n# kept\v\n\tend\n\n "
	direct, err := check.Repo.Commit(f.Context(), next, message, time.Minute, f.Base)
	f.OK(err)
	f.User("program .git/hooks/pre-commit true")
	hooked, err := check.commitWith(next, message, time.Minute)
	f.OK(err)
	f.Equal(direct, hooked)
}

func TestHooksRunOnANamedBranchInARepositoryOfTheirOwn(t *testing.T) {
	f := newFixture(t, "")
	f.User(`program .git/hooks/pre-commit 'git symbolic-ref HEAD >~/branch && git tag from-hook && git config from.hook yes && git stash store $(git stash create)'`)
	before := f.User(repositoryState)
	_, err := f.slot(Recipe{}).commit(f.Candidate(f.Base, "echo two >a"))
	f.OK(err)
	f.Equal(f.User("cat ~/branch"), "refs/heads/rig/T1")
	f.Equal(f.User(repositoryState), before)
}

func TestSetupCannotSwitchOffTheHooksOrChooseTheSigner(t *testing.T) {
	f := newFixture(t, "")
	f.User(`program .git/hooks/pre-commit 'echo hooked >>a; git add a'`)
	setup := "git config core.hooksPath /dev/null; git config user.name Mallory; git config commit.gpgSign true; git config gpg.program false"
	commit, err := f.slot(Recipe{Setup: []string{setup}}).commit(f.Candidate(f.Base, "echo two >a"))
	f.OK(err)
	f.Equal(f.User("git log -1 --format=%an "+commit+"; git show "+commit+":a"), "Ann\ntwo\nhooked")
}

// BenchmarkSubmit takes one edit from an owner's workspace to a reviewer's.
func BenchmarkSubmit(b *testing.B) {
	f, ctx := &fixture{Fixture: gitrepo.New(b, "")}, b.Context()
	owner, check, checker := f.seat("owner", Recipe{}), f.slot(Recipe{}), f.seat("checker", Recipe{})
	for b.Loop() {
		owner.sh("echo more >>a")
		files := owner.snapshot()
		f.OK(owner.Vet(ctx, f.Base, files))
		commit, err := owner.Repo.Commit(ctx, files, "Change it", time.Minute, f.Base)
		f.OK(err)
		check.output(commit, "true")
		f.OK(checker.LayOutForReview(ctx, f.Base, at(commit, "")))
	}
}

func TestAHookThatLooksBesideItselfFindsTheCandidateAndNotTheUsersCheckout(t *testing.T) {
	const lint = `'cd "$(dirname "$0")/../.."; ! grep -q bad a && git add -u'`
	for name, script := range map[string]string{
		"a file":       "program .git/hooks/pre-commit " + lint,
		"a link":       "program scripts/lint " + lint + "; mkdir .git/hooks; ln -s ../../scripts/lint .git/hooks/pre-commit",
		"a dispatcher": `program .git/hooks/pre-commit.d/lint '! grep -q bad a'; program .git/hooks/pre-commit 'for h in $(git rev-parse --git-path hooks)/pre-commit.d/*; do $h || exit; done'`,
		"a global one": "program .git/hooks/pre-commit " + lint + `; program ~/hooks/pre-commit 'exec .git/hooks/pre-commit'; git config --global core.hooksPath '~/hooks'`,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, script)
			bad, good := f.Candidate(f.Base, "echo bad >a; program scripts/lint true"), f.Candidate(f.Base, "echo good >a")
			f.User("echo private >a")
			_, err := f.slot(Recipe{}).commit(bad)
			gitrepo.Fails[*repo.HookError](f.Fixture, err)
			_, err = f.slot(Recipe{}).commit(good)
			f.OK(err)
			f.Equal(f.User("git status --porcelain"), " M a")
		})
	}
}
