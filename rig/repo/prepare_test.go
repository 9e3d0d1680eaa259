package repo

import (
	"testing"
	"time"

	"rig/proc"
)

func TestCopy(t *testing.T) {
	f := newFixture(t, "mkdir conf; touch .env.example conf/app.go; ln -s conf alias")
	ctx := f.Context()
	f.user("echo 1 >.env; echo key >conf/key; touch conf/via; mkdir -p data/deep; program data/deep/run true; ln -s deep/run data/link")
	s := f.seat("owner", Recipe{Copy: []string{".env*", "conf/", "alias/via", "./data", "absent"}})
	f.ok(s.Prepare(ctx))
	f.equal(s.sh("cat .env conf/key conf/via; readlink data/link; data/link"), "1\nkey\ndeep/run")

	s.sh("echo x | tee .env .env.example conf/app.go conf/new.go >data/cache")
	f.ok(s.Prepare(ctx))
	f.equal(s.sh("cat .env"), "x")
	f.equal(f.changes(s.snapshot()), "M .env.example\nM conf/app.go\nA conf/new.go")
	f.ok(s.Reset(ctx, f.base, ""))
	f.ok(s.Prepare(ctx))
	f.equal(s.sh("cat .env data/cache"), "1\nx")

	f.user("echo 22 >.env; rm conf/key")
	f.equal(f.changes(s.snapshot()), "")
	f.ok(s.Prepare(ctx))
	f.equal(s.sh("cat .env; ls conf"), "22\napp.go\nvia")
	fails[error](f, f.repo.Worktree(s.Dir(), Recipe{Copy: []string{"../x"}}).Prepare(ctx), "inside the repository")
}

func TestCopyFollowsNoSymlinkOfTheCandidates(t *testing.T) {
	f := newFixture(t, "")
	f.user("mkdir conf ../outside; echo secret | tee .env >conf/key")
	s := f.seat("owner", Recipe{Copy: []string{".env", "conf/key"}})
	for _, target := range []string{"docs", "~/outside"} {
		s.sh("mkdir -p docs; rm -f conf; ln -sf a .env; ln -s " + target + " conf")
		fails[*SetupError](f, s.Prepare(f.Context()), "copy conf/key", "conf is not a folder")
		f.equal(s.sh("cat a .env; ls "+target), "one\nsecret")
	}
}

func TestSetupRunsOnlyWhenItMust(t *testing.T) {
	f := newFixture(t, "mkdir web; touch web/yarn.lock")
	f.user("touch .env")
	recipe := Recipe{Copy: []string{".env"}, Setup: []string{"test -f .env && test ! -f broken.lock", "printf x >>~/runs; touch made"}}
	s := f.seat("owner", recipe)
	prepare := func(script, runs string) {
		f.Helper()
		s.sh(script)
		f.ok(f.repo.Worktree(s.Dir(), recipe).Prepare(f.Context()))
		f.equal(readLine(f.home, "runs"), runs)
	}
	prepare("", "x")
	prepare("echo two >a", "x")
	prepare("echo dep >web/yarn.lock", "xx")
	prepare("touch requirements-dev.txt", "xxx")
	prepare("rm made", "xxxx")
	s.sh("touch broken.lock")
	fails[*SetupError](f, s.Prepare(f.Context()), "exit status 1", recipe.Setup[0])
	prepare("rm broken.lock", "xxxxx")
	recipe.Setup = append(recipe.Setup, "echo more >>web/yarn.lock")
	prepare("", "xxxxxx")
	prepare("", "xxxxxx")
	f.ok(Open(f.repo.loc, proc.Env{}).Worktree(f.seat("other", Recipe{}).Dir(), Recipe{}).Prepare(f.Context()))
}

func TestWhatAFailedSetupMadeIsMadeAgainAfterAReset(t *testing.T) {
	f := newFixture(t, "")
	s := f.seat("owner", Recipe{Setup: []string{"echo x >made", "test -f ~/online"}})
	fails[*SetupError](f, s.Prepare(f.Context()), "exit status 1")
	s.sh("touch ~/online")
	f.ok(s.Prepare(f.Context()))
	f.ok(s.Reset(f.Context(), f.base, ""))
	f.ok(s.Prepare(f.Context()))
	f.equal(s.sh("cat made"), "x")
}

func TestCheck(t *testing.T) {
	f := newFixture(t, "echo base >local.json")
	f.user("echo user >local.json")
	next := f.candidate(f.base, "echo two >a")
	f.repo = f.open(f.top, "LC_ALL=C.UTF-8", "GIT_DIR=/nowhere")
	s := f.seat("check", Recipe{Copy: []string{"local.json"}, Setup: []string{"echo setup >a; touch made"}})
	s.sh("touch stale cache.log")
	checks := []struct {
		command string
		passed  bool
		log     string
	}{
		{"cat a local.json; echo *; touch output", true, "two\nuser\na cache.log local.json made\n"},
		{"echo $LC_ALL; env | grep -c ^GIT_", true, "C.UTF-8\n1\n"},
		{"printf no; exit 3", false, "no\n[rig: exit status 3]"},
		{"echo fmt >a", false, "[rig: a check must not change tracked files, and this one changed a]"},
		{"git reset -q --soft HEAD^", false, "[rig: a check must not move HEAD, and this one moved it to " + f.base + "]"},
		{"git rev-parse HEAD; cat a local.json output", true, next + "\ntwo\nuser\n"},
	}
	var commands []string
	for _, check := range checks {
		commands = append(commands, check.command)
	}
	for range 2 {
		runs, err := s.Check(f.Context(), next, commands)
		f.ok(err)
		for i, check := range checks {
			f.equal(runs[i], CheckRun{Command: check.command, Passed: check.passed, Log: check.log, Took: runs[i].Took})
		}
	}
}

func TestCheckTimesOut(t *testing.T) {
	f := newFixture(t, "")
	runs, err := f.seat("check", Recipe{Timeout: 100 * time.Millisecond}).Check(f.Context(), f.base, []string{"tail -f /dev/null"})
	f.ok(err)
	f.equal(runs[0].Passed, false)
	f.mentions(runs[0].Log, "[rig: timed out after")
}

func TestCheckIsNotBlamedForLineEndings(t *testing.T) {
	f := newFixture(t, `printf 'x\r\n' >dos`)
	next := f.user("echo 'dos text' >.gitattributes; git add .gitattributes; git commit -qm text; git rev-parse HEAD")
	runs, err := f.seat("check", Recipe{}).Check(f.Context(), next, []string{"touch dos"})
	f.ok(err)
	f.equal(runs[0].Log, "")
}
