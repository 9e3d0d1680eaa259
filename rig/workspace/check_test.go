package workspace

import (
	"testing"
	"time"

	"rig/proc"
)

func TestCheck(t *testing.T) {
	f := newFixture(t, "echo base >local.json")
	f.User("echo user >local.json")
	next := f.Candidate(f.Base, "echo two >a")
	f.extra = proc.Env{"LC_ALL=C.UTF-8", "GIT_DIR=/nowhere"}
	s := f.slot(Recipe{Copy: []string{"local.json"}, Setup: []string{"echo setup >a; touch made"}})
	s.output(f.Base, "touch stale cache.log")
	checks := []struct {
		command string
		passed  bool
		log     string
	}{
		{"cat a local.json; echo *; touch output", true, "two\nuser\na local.json made\n"},
		{"echo $LC_ALL $GIT_DIR $GIT_CONFIG_COUNT", true, "C.UTF-8\n"},
		{"printf no; exit 3", false, "no\n[rig: exit status 3]"},
		{"echo fmt >a", false, "[rig: a check must not change tracked files, and this one changed a]"},
		{"git reset -q --soft HEAD^", false, "[rig: a check must not move HEAD, and this one moved it to " + f.Base + "]"},
		{"git rev-parse HEAD; cat a local.json output", true, next + "\ntwo\nuser\n"},
	}
	var commands []string
	for _, check := range checks {
		commands = append(commands, check.command)
	}
	for range 2 {
		runs, err := s.Check(f.Context(), at(next, ""), commands)
		f.OK(err)
		for i, check := range checks {
			f.Equal(runs[i], CheckRun{Command: check.command, Passed: check.passed, Log: check.log, Took: runs[i].Took})
		}
	}
}

func TestCheckTimesOut(t *testing.T) {
	f := newFixture(t, "")
	runs, err := f.slot(Recipe{Timeout: 100 * time.Millisecond}).Check(f.Context(), at(f.Base, ""), []string{"tail -f /dev/null"})
	f.OK(err)
	f.Equal(runs[0].Passed, false)
	f.Mentions(runs[0].Log, "[rig: timed out after")
}

func TestCheckIsNotBlamedForLineEndings(t *testing.T) {
	f := newFixture(t, `printf 'x\r\n' >dos`)
	next := f.User("echo 'dos text' >.gitattributes; git add .gitattributes; git commit -qm text; git rev-parse HEAD")
	runs, err := f.slot(Recipe{}).Check(f.Context(), at(next, ""), []string{"touch dos"})
	f.OK(err)
	f.Equal(runs[0].Log, "")
}

func TestACheckSeesNothingOfTheCommitBefore(t *testing.T) {
	f := newFixture(t, "mkdir src; touch src/kept; echo 'a text eol=lf' >.gitattributes")
	s := f.slot(Recipe{})
	const list = "find . $TMPDIR -name .git -prune -o -print | sort; git for-each-ref; git stash list; cat .git/config; ls .git/hooks"
	fresh := s.output(f.Base, list)
	s.output(f.Base, `mkdir -p empty deep.log/x src/sub; touch x.log src/y.log deep.log/x/y $TMPDIR/t; mkfifo src/pipe; git init -q src; git init -q nested
		echo '*' >src/sub/.gitignore; git tag t; git config a.b c; touch .git/hooks/pre-commit`)
	f.Equal(s.output(f.Base, list), fresh)
	f.Equal(s.output(f.Candidate(f.Base, "echo 'a text eol=crlf' >.gitattributes"), "wc -c <a | tr -d ' '"), "5")
}

func TestACheckThatDeletesItsFolderFailsAndHarmsNoOther(t *testing.T) {
	f := newFixture(t, "")
	s := f.slot(Recipe{})
	for _, command := range []string{`rm -rf "$PWD"`, "rm -rf .git", `cd ..; rm -rf 1; ln -s ~/shop 1`, "rm -rf ../../checks"} {
		runs, err := s.Check(f.Context(), at(f.Base, ""), []string{command, "true"})
		f.OK(err)
		f.Equal(len(runs), 1)
		f.Equal(runs[0].Passed, false)
		f.Mentions(runs[0].Log, "must not delete its own folder")
		f.Equal(s.output(f.Base, "cat a; git status --porcelain"), "one")
	}
	f.Equal(f.User("git status --porcelain; cat a"), "one")
}

func TestTheHistoryKnowsACheckThatBothPassedAndFailed(t *testing.T) {
	f := newFixture(t, "")
	s, files := f.slot(Recipe{}), f.User("git rev-parse HEAD^{tree}")
	const once = "mkdir ~/ran"
	s.output(f.Base, once)
	s.check(f.Candidate(f.Base, "touch b"), once)
	f.Equal(s.History.Of(files, once), Outcomes{Passed: true})
	s.check(f.Candidate(f.Base, "true"), once)
	f.Equal(s.History.Of(files, once).Flaky(), true)
}
