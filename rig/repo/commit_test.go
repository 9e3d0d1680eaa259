package repo

import (
	"errors"
	"fmt"
	"testing"
	"time"
)

func TestCommit(t *testing.T) {
	f := newFixture(t, "echo rules >CLAUDE.md")
	f.user(`git config commit.cleanup strip; program .git/hooks/commit-msg 'echo "Env: $LC_ALL$GIT_OPTIONAL_LOCKS$GPG_TTY" >>"$1"'`)
	f.repo = f.open(f.top, "LC_ALL=C.UTF-8", "GPG_TTY=/dev/tty")
	owner, check := f.seat("owner", Recipe{}), f.seat("check", Recipe{})
	owner.sh("touch own; commit; echo two >a")
	commit, err := check.Commit(f.Context(), f.base, owner.snapshot(), "--amend $(x)\n\n# kept\n", time.Minute)
	f.ok(err)
	f.equal(f.user("git log -1 --format='%an %cn %P%n%B' "+commit), "Ann Ann "+f.base+"\n--amend $(x)\n\n# kept\nEnv: C.UTF-8\n")
	f.equal(f.changes(commit), "M a\nA own")
	f.equal(f.user("git rev-parse trunk; git status --porcelain"), f.base)
	_, err = check.Commit(f.Context(), f.base, commit, " \n", time.Minute)
	fails[*RefusedError](f, err, "message is empty")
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
			f.user("echo secret >.env")
			owner, check := f.seat("owner", Recipe{}), f.seat("check", Recipe{Copy: []string{".env"}, Setup: []string{"touch ready.log made"}})
			owner.sh("echo bad >a; " + c.edit)
			_, err := check.commit(owner.snapshot())
			fails[*HookError](f, err, "base says no")
			owner.sh("echo good >a")
			commit, err := check.commit(owner.snapshot())
			f.ok(err)
			f.equal(f.changes(commit), "M a\n"+c.changes)
			runs, err := check.Check(f.Context(), commit, []string{"git ls-files -v | grep -v ^H; git status --porcelain"})
			f.ok(err)
			f.equal(runs[0].Log, "?? .env\n?? made\n")
		})
	}
}

func TestCommitWithHooksThatEdit(t *testing.T) {
	f := newFixture(t, "")
	next, check := f.candidate(f.base, "echo two >a"), f.seat("check", Recipe{})
	f.user("program .git/hooks/pre-commit 'echo tidy >a; git add a'")
	commit, err := check.commit(next)
	f.ok(err)
	f.equal(f.user("git show "+commit+":a"), "tidy")
	f.user("program .git/hooks/pre-commit 'echo one >a; git add a'")
	_, err = check.commit(next)
	fails[*HookError](f, err, "undid every change")
}

func TestCommitIsSigned(t *testing.T) {
	f := newFixture(t, "")
	f.user(`program ~/gpg 'cat >/dev/null; printf "\n[GNUPG:] SIG_CREATED \n" >&2; echo signature'; git config gpg.program ~/gpg; git config commit.gpgSign true`)
	commit, err := f.seat("check", Recipe{}).commit(f.candidate(f.base, "touch b"))
	f.ok(err)
	f.mentions(f.user("git cat-file commit "+commit), "gpgsig signature")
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
			next := f.candidate(f.base, "touch b")
			f.user(c.script)
			_, err := f.seat("check", Recipe{}).Commit(f.Context(), f.base, next, "Add b", c.limit)
			fails[error](f, err, c.cause, "retry")
			_, hook := errors.AsType[*HookError](err)
			f.equal(hook, false)
		})
	}
}

func TestReplay(t *testing.T) {
	f := newFixture(t, "echo b >b; git config rerere.enabled true; git config pull.twohead ours")
	next, check := f.candidate(f.base, "echo mine >a; echo mine >b; touch new"), f.seat("check", Recipe{})
	onto := f.candidate(f.base, "echo theirs >a; rm b")
	tree, conflicts, err := check.Replay(f.Context(), next, onto)
	f.ok(err)
	f.equal(fmt.Sprint(conflicts), "[a b]")
	f.mentions(f.user("git show "+tree+":a"), "<<<<<<<", "theirs", "mine")
	f.equal(f.changes(tree), "M a\nM b\nA new")
	fails[*RefusedError](f, check.Vet(f.Context(), onto, tree), "a:1")

	tree, conflicts, err = check.Replay(f.Context(), next, f.candidate(f.base, "touch other"))
	f.ok(err)
	f.equal(len(conflicts), 0)
	f.equal(f.changes(tree), "M a\nM b\nA new\nA other")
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
			check := f.seat("check", Recipe{})
			tree, conflicts, err := check.Replay(f.Context(), f.candidate(f.base, c.mine), f.candidate(f.base, c.theirs))
			f.ok(err)
			f.mentions(fmt.Sprint(conflicts), c.conflicts)
			f.mentions(f.changes(tree), c.changes)
			f.equal(check.sh("git rev-parse HEAD") == f.base, name == "apart")
		})
	}
}

func TestCommitWithoutHooksIsTheSameCommit(t *testing.T) {
	f := newFixture(t, "")
	f.repo = f.open(f.top, "GIT_AUTHOR_DATE=@1700000000 +0100", "GIT_COMMITTER_DATE=@1700000000 +0100")
	next, check := f.candidate(f.base, "touch b"), f.seat("check", Recipe{})
	const message = "\n \n --amend é \t\r\n\n\n\n# kept\v\n\tend\n\n "
	direct, err := check.Commit(f.Context(), f.base, next, message, time.Minute)
	f.ok(err)
	f.equal(exists(check.Dir(), "b"), false)
	f.user("program .git/hooks/pre-commit true")
	hooked, err := check.Commit(f.Context(), f.base, next, message, time.Minute)
	f.ok(err)
	f.equal(exists(check.Dir(), "b"), true)
	f.equal(direct, hooked)
}

// BenchmarkSubmit takes one edit from an owner's worktree to a reviewer's.
func BenchmarkSubmit(b *testing.B) {
	f, ctx := newRepository(b, ""), b.Context()
	owner, check, checker := f.seat("owner", Recipe{}), f.seat("check", Recipe{}), f.seat("checker", Recipe{})
	for b.Loop() {
		owner.sh("echo more >>a")
		tree := owner.snapshot()
		f.ok(owner.Vet(ctx, f.base, tree))
		commit, err := check.commit(tree)
		f.ok(err)
		_, err = check.Check(ctx, commit, []string{"true"})
		f.ok(errors.Join(err, checker.ResetForReview(ctx, f.base, commit)))
	}
}
