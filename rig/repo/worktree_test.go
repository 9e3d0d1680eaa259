package repo

import (
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"testing"
)

func TestEnsureInParallel(t *testing.T) {
	f := newFixture(t, "")
	var group sync.WaitGroup
	failures := make([]error, 8)
	for i := range failures {
		w := f.open(f.top).Worktree(filepath.Join(f.home, fmt.Sprint("rig", i), "owner"), Recipe{})
		group.Go(func() { failures[i] = w.Ensure(f.Context(), f.base) })
	}
	group.Wait()
	f.ok(errors.Join(failures...))
	f.equal(f.user("cat ../rig*/owner/a | grep -c one; git branch"), "8\n* trunk")
}

func TestEnsureLeavesAWorktreeAlone(t *testing.T) {
	f := newFixture(t, "")
	s := f.seat("owner", Recipe{})
	s.sh(`rm a "$(git rev-parse --git-path index)"; touch new`)
	f.ok(s.Ensure(f.Context(), f.user("commit")))
	head, err := s.Head(f.Context())
	f.ok(err)
	f.equal(head, f.base)
	f.equal(f.changes(s.snapshot()), "D a\nA new")
}

func TestEnsureFinishesAHalfMadeWorktree(t *testing.T) {
	for name, script := range map[string]string{
		"during checkout":  "touch index.lock; echo o >~/half/a",
		"before HEAD":      "echo initializing >locked; printf '%040d\n' 0 >HEAD",
		"before commondir": "echo initializing >locked; rm commondir HEAD",
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "")
			f.user("git worktree add -q --detach --no-checkout ../half; cd .git/worktrees/half; " + script)
			s := seat{f.repo.Worktree(filepath.Join(f.home, "half"), Recipe{}), f}
			_, err := s.Snapshot(f.Context(), f.base)
			fails[error](f, err, "not a complete worktree")
			f.ok(s.Ensure(f.Context(), f.base))
			f.equal(s.sh("git rev-parse HEAD; git status --porcelain; cat a"), f.base+"\none")
		})
	}
}

func TestEnsureLosesNothing(t *testing.T) {
	f := newFixture(t, "")
	s := f.seat("owner", Recipe{})
	f.user("git worktree add -q ../unmounted; rm -r ../unmounted; git init -q ~")
	lost := s.sh(`echo two >a; commit; rm -rf "$PWD"`)
	f.ok(s.Ensure(f.Context(), f.base))
	f.equal(s.sh("cat a; git rev-parse "+rescuedRefs+lost), "one\n"+lost)
	f.mentions(f.user("git worktree list"), "unmounted")

	for _, damage := range []string{"rm .git", "rm .git; git init -q", "rm -r ~/shop/.git/worktrees/owner"} {
		s.sh("rm -rf ../owner.aside; echo precious >notes; " + damage)
		f.ok(s.Reset(f.Context(), f.base, ""))
		f.equal(s.sh("ls; cat ../owner.aside/*/owner/notes"), "a\nprecious")
	}
	for _, dir := range []string{f.top, f.home, "relative"} {
		f.equal(errors.Is(f.repo.Worktree(dir, Recipe{}).Reset(f.Context(), f.base, ""), errMisplaced), true)
	}
}

func TestReset(t *testing.T) {
	f := newFixture(t, "echo b >b; echo c >c")
	work := f.candidate(f.base, "echo two >a; rm b; touch new forced.log; git add -f forced.log")
	s := f.seat("owner", Recipe{Copy: []string{"my env"}})
	topic := s.sh(`git checkout -qb topic; echo mine >a; commit; echo hidden >c; git update-index --skip-worktree c
		mkdir -p empty junk; echo 'x' >junk/.gitignore; touch junk/x stray kept.log 'my env' "$(git rev-parse --git-path index.lock)"`)
	f.ok(s.Reset(f.Context(), f.base, work))
	f.equal(s.sh("git rev-parse HEAD topic; git branch --show-current; cat a c; LC_ALL=C ls"),
		f.base+"\n"+topic+"\ntwo\nc\na\nc\nforced.log\nkept.log\nmy env\nnew")
	f.equal(s.snapshot(), f.user("git rev-parse "+work+"^{tree}"))
	f.ok(s.Reset(f.Context(), f.base, ""))
	f.equal(f.changes(s.snapshot()), "")
}

func TestResetEndsARebaseAndKeepsItsWork(t *testing.T) {
	f := newFixture(t, "echo b >b")
	theirs := f.candidate(f.base, "echo theirs >a")
	s := f.seat("owner", Recipe{})
	mine := s.sh("echo mine >a; commit; echo draft >b; git rebase --autostash " + theirs + " >/dev/null || true")
	f.ok(s.Reset(f.Context(), f.base, ""))
	c, err := s.open()
	f.ok(err)
	f.equal(underWay(c.admin), "")
	f.equal(s.sh("git status --porcelain; cat a"), "one")
	f.mentions(f.user("git log -p --cc --glob="+rescuedRefs), mine, "draft")
}

func TestResetMovesNestedRepositoriesAside(t *testing.T) {
	f := newFixture(t, "")
	next := f.candidate(f.base, "touch loose staged; echo >.gitignore")
	s := f.seat("owner", Recipe{})
	s.sh("for r in loose staged was.log; do git init -q $r; (cd $r; echo $r >work; commit); done; git add staged")
	f.ok(s.Reset(f.Context(), next, ""))
	f.equal(s.sh("git status --porcelain; cat ../owner.aside/*/*/work | sort"), "loose\nstaged\nwas.log")
}

func TestResetWithSubmodules(t *testing.T) {
	f := newFixture(t, withSubmodule)
	s := f.seat("owner", Recipe{})
	own := s.sh("git submodule -q update --init; cd lib; touch own; commit; echo edit >code; echo new >new")
	bumped := f.user("(cd ../lib; echo v2 >code; commit >/dev/null); git -C lib pull -q; commit")
	f.ok(s.Reset(f.Context(), bumped, ""))
	f.equal(s.sh("git status --porcelain; cd lib; cat code; git show stash:code stash^3:new; git rev-parse "+rescuedRefs+own), "v2\nedit\nnew\n"+own)

	s.sh("echo last >lib/code")
	f.ok(s.Reset(f.Context(), f.user("git rm -q lib; commit"), ""))
	f.equal(s.sh("ls; cat ../owner.aside/*/lib/code"), "a\nlast")
}

func TestSparseCheckout(t *testing.T) {
	f := newFixture(t, "mkdir in out; touch in/x out/x")
	f.user("git sparse-checkout set in")
	s := f.seat("owner", Recipe{})
	s.sh("mkdir other; touch other/new")
	tree := s.snapshot()
	f.equal(f.changes(tree), "A other/new")
	commit, err := f.seat("check", Recipe{}).commit(tree)
	f.ok(err)
	f.equal(f.changes(commit), "A other/new")
}
