package workspace

import (
	"errors"
	"testing"

	"rig/test/gitrepo"
)

func TestCopy(t *testing.T) {
	f := newFixture(t, "mkdir conf; touch .env.example conf/app.go; ln -s conf alias")
	f.User("echo 1 >.env; echo key >conf/key; touch conf/via; mkdir -p data/deep; program data/deep/run true; ln -s deep/run data/link")
	s := f.seat("owner", Recipe{Copy: []string{".env*", "conf/", "alias/via", "./data", "absent"}})
	f.OK(s.resume())
	f.Equal(s.sh("cat .env conf/key conf/via; readlink data/link; data/link"), "1\nkey\ndeep/run")

	s.sh("echo x | tee .env .env.example conf/app.go conf/new.go >data/cache")
	f.OK(s.resume())
	f.Equal(s.sh("cat .env"), "x")
	f.Equal(f.Changes(s.snapshot()), "M .env.example\nM conf/app.go\nA conf/new.go")
	f.OK(s.layOutAt(f.Base, ""))
	f.Equal(s.sh("cat .env; ls data"), "1\ndeep\nlink")

	f.User("echo 22 >.env; rm conf/key")
	f.Equal(f.Changes(s.snapshot()), "")
	f.OK(s.resume())
	f.Equal(s.sh("cat .env; ls conf"), "22\napp.go\nvia")
	gitrepo.Fails[error](f.Fixture, f.project(Recipe{Copy: []string{"../x"}}).Seat("owner").Resume(f.Context(), ""), "inside the repository")
}

func TestCopyFollowsNoSymlinkOfTheCandidates(t *testing.T) {
	f := newFixture(t, "")
	f.User("mkdir conf ../outside; echo secret | tee .env >conf/key")
	s := f.seat("owner", Recipe{Copy: []string{".env", "conf/key"}})
	for _, target := range []string{"docs", "~/outside"} {
		f.User("touch .env")
		s.sh("mkdir -p docs; rm -rf conf; ln -sf a .env; ln -s " + target + " conf")
		gitrepo.Fails[*SetupError](f.Fixture, s.resume(), "copy conf/key", "conf is not a folder")
		f.Equal(s.sh("cat a .env; ls "+target), "one\nsecret")
	}
}

func TestCopiesThatLeadIntoTheCheckoutLeadIntoTheWorkspace(t *testing.T) {
	f := newFixture(t, "")
	f.User(`mkdir deps ../beside .claude; echo near >../beside/f; ln -s "$PWD/a" deps/self; ln -s ../../beside deps/beside
		echo "DB=sqlite:///$PWD/db OTHER=$PWD-old" | tee .env >.claude/settings.local.json; printf '\0%s' "$PWD" >deps/binary; echo users >a`)
	s := f.seat("owner", Recipe{Copy: []string{".env", "deps", ".claude"}})
	f.Equal(s.sh("cat deps/self deps/beside/f .env"), "one\nnear\nDB=sqlite:///"+s.Dir()+"/db OTHER="+f.Top+"-old")
	s.sh("cmp deps/binary ~/shop/deps/binary; cmp .claude/settings.local.json ~/shop/.env")
}

func TestASeatRunsSetupForEachCommitButNotTwiceForOne(t *testing.T) {
	f := newFixture(t, "")
	f.User("touch .env")
	next := f.Candidate(f.Base, "echo two >a")
	recipe := Recipe{Copy: []string{".env"}, Setup: []string{"test -f .env", "printf x >>~/runs; cp a made.log; git config set.by setup; echo rewritten >>a"}}
	s := f.seat("owner", recipe)
	want := func(runs, made string) {
		f.Helper()
		f.Equal(s.sh("cat ~/runs; echo; cat made.log a; git config set.by"), runs+"\n"+made+"\n"+made+"\nsetup")
	}
	want("x", "one")
	f.OK(errors.Join(s.resume(), s.layOutAt(f.Base, "")))
	want("x", "one")
	f.OK(s.layOutAt(next, ""))
	want("xx", "two")
	s.sh("echo spoilt >made.log")
	f.OK(s.layOutAt(next, ""))
	want("xxx", "two")
	f.User("echo changed >.env")
	f.OK(s.layOutAt(next, ""))
	want("xxxx", "two")

	recipe.Setup = []string{"printf y >>~/runs"}
	s.Workspace = f.project(recipe).Seat("owner")
	f.OK(errors.Join(s.resume(), s.resume()))
	want("xxxxy", "two")
}

func TestASetupThatFailedRunsAgainWhenTheSeatStarts(t *testing.T) {
	f := newFixture(t, "")
	s := tree{f.project(Recipe{Setup: []string{"test -f ~/online", "echo x >made"}}).Seat("owner"), f}
	gitrepo.Fails[*SetupError](f.Fixture, s.layOutAt(f.Base, ""), "exit status 1", "test -f ~/online")
	s.sh("touch ~/online")
	f.OK(s.resume())
	f.Equal(s.sh("cat made"), "x")
}
