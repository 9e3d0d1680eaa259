package workspace

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	"rig/rig/repo"
	"rig/test/gitrepo"
)

func TestLayingOutInParallel(t *testing.T) {
	f := newFixture(t, "")
	var group sync.WaitGroup
	failures := make([]error, 8)
	for i := range failures {
		w := f.project(Recipe{}).Seat(fmt.Sprint("owner-", i))
		group.Go(func() { failures[i] = w.LayOut(f.Context(), at(f.Base, "")) })
	}
	group.Wait()
	f.OK(errors.Join(failures...))
	f.Equal(f.User("cat ../state/shop/worktrees/*/a | grep -c one; git branch"), "8\n* trunk")
}

func TestResumeLeavesTheFilesAloneAndRepairsTheClone(t *testing.T) {
	for _, damage := range []string{"rm .git/index", "echo garbage >.git/index", "rm .git/HEAD", "rm -rf .git", "echo '[[' >.git/config"} {
		t.Run(damage, func(t *testing.T) {
			f := newFixture(t, "")
			s := f.seat("owner", Recipe{})
			s.sh("rm a; touch new kept.log; " + damage)
			f.Equal(f.Changes(s.snapshot()), "D a\nA new")
			f.OK(s.resume())
			head, err := s.Head()
			f.OK(err)
			f.Equal(head+s.sh("ls"), f.Base+"kept.log\nnew")
			saved, err := s.SaveIfChanged(f.Context(), f.Base, "", "refs/rig/saved")
			f.OK(errors.Join(err, s.layOutAt(f.Base, "")))
			f.Equal(fmt.Sprint(saved, s.sh("git status --porcelain; ls")), "truea")
		})
	}
}

func TestLayOutFinishesAHalfMadeWorktree(t *testing.T) {
	for name, script := range map[string]string{
		"during checkout":  "touch -t 200101010000 index.lock; mkdir -p ~/state/shop/worktrees/half; echo o >~/state/shop/worktrees/half/a",
		"before HEAD":      "echo initializing >locked; printf '%040d\n' 0 >HEAD",
		"before commondir": "echo initializing >locked; rm commondir HEAD",
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "")
			f.User("git worktree add -q --detach --no-checkout ../state/shop/private/seat-half; cd .git/worktrees/seat-half; " + script)
			_, err := f.project(Recipe{}).Seat("half").Snapshot(f.Context(), f.Base)
			gitrepo.Fails[error](f.Fixture, err, "not a complete worktree")
			f.Equal(f.seat("half", Recipe{}).sh("git rev-parse HEAD; git status --porcelain; cat a"), f.Base+"\none")
		})
	}
}

func TestWhatIsInAWorktreesWayIsMovedAside(t *testing.T) {
	f := newFixture(t, "")
	s := f.seat("owner", Recipe{})
	f.User("git worktree add -q ../unmounted; rm -r ../unmounted; git init -q ~")
	for _, damage := range []string{"rm -r ../../private", "rm -r ~/shop/.git/worktrees/seat-owner"} {
		s.sh("rm -rf ../owner.aside; echo precious >notes; " + damage)
		f.OK(s.layOutAt(f.Base, ""))
		f.Equal(s.sh("ls; cat ../owner.aside/*/owner/notes"), "a\nprecious")
	}
	f.Mentions(f.User("git worktree list"), "unmounted")
	for _, dir := range []string{f.Top, f.Home, "relative"} {
		err := s.Repo.Worktree(repo.Site{Dir: dir, Private: f.Home + "/private"}).Reset(f.Context(), repo.Layout{Head: f.Base})
		gitrepo.Fails[error](f.Fixture, err, "does not hold the user's checkout")
	}
}

func TestLayOut(t *testing.T) {
	f := newFixture(t, "echo b >b; echo c >c")
	work := f.Candidate(f.Base, "echo two >a; rm b; touch new forced.log; git add -f forced.log")
	f.User("touch 'my env'")
	s := f.seat("owner", Recipe{Copy: []string{"my env"}})
	topic := s.sh(`git checkout -qb topic; echo mine >a; commit; git checkout -q rig/T1; echo hidden >c; git update-index --skip-worktree c
		mkdir -p empty junk; echo 'x' >junk/.gitignore; touch junk/x stray stale.log .git/index.lock`)
	f.OK(s.layOutAt(f.Base, work))
	f.Equal(s.sh("git rev-parse HEAD; git branch --show-current; cat a c; LC_ALL=C ls"), f.Base+"\nrig/T1\ntwo\nc\na\nc\nforced.log\nmy env\nnew")
	f.Equal(s.snapshot(), f.User("git rev-parse "+work+"^{tree}"))
	f.Equal(f.User("git show "+rescued+topic+":a"), "mine")
	f.OK(s.layOutAt(f.Base, ""))
	f.Equal(f.Changes(s.snapshot()), "")
}

func TestLayOutEndsARebaseAndKeepsItsWorkAndEveryStash(t *testing.T) {
	f := newFixture(t, "echo b >b")
	theirs := f.Candidate(f.Base, "echo theirs >a")
	s := f.seat("owner", Recipe{})
	s.sh("for n in first second; do echo $n-stash >b; git stash -q; done")
	mine := s.sh("echo mine >a; commit; echo draft >b; git rebase --autostash " + theirs + " >/dev/null || true")
	f.OK(s.layOutAt(f.Base, ""))
	f.Equal(s.sh("git status --porcelain; git stash list; git branch --show-current; cat a"), "rig/T1\none")
	f.Mentions(f.User("git log -p -m --glob="+rescued), mine, "draft", "first-stash", "second-stash")
}

func TestLayOutMovesNestedRepositoriesAside(t *testing.T) {
	f := newFixture(t, "")
	next := f.Candidate(f.Base, "touch loose staged")
	s := f.seat("owner", Recipe{})
	s.sh("for r in loose staged; do git init -q $r; (cd $r; echo $r >work; commit); done; git add staged")
	f.OK(s.layOutAt(next, ""))
	f.Equal(s.sh("git status --porcelain; cat ../owner.aside/*/*/work | sort"), "loose\nstaged")
}
