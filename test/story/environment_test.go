package story

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rig/test/sandbox"
	"rig/test/user"
)

func TestSeatsStartWithoutTheMarksOfASurroundingAgent(t *testing.T) {
	u := begin(t)
	u.Env = u.Env.With("CLAUDECODE", "1")
	u.Tmux("new-session", "-d", "-s", "mine", "cat")
	aide := u.Puppet("aide")
	u.Up(lonePuppet)
	lacks(t, aide.Do("env"), "CLAUDECODE=")
}

func TestSeatsGetTheCallersEnvironmentAndNotTheTmuxServers(t *testing.T) {
	u := begin(t)
	u.Env = u.Env.With("GONE", "old").With("CHANGED", "old")
	u.Tmux("new-session", "-d", "-s", "mine", "cat")
	u.Env = u.Env.Without("GONE").With("CHANGED", "new").With("ADDED", "two\nlines")
	aide := u.Puppet("aide")
	u.Up(lonePuppet)
	const show = `echo "${GONE-unset} $CHANGED $ADDED"`
	equal(t, "variables", aide.Do(show), "unset new two\nlines")

	u.Rig("down")
	u.Env = u.Env.With("CHANGED", "newer")
	u.Rig("up", "-d")
	equal(t, "variables", aide.Do(show), "unset newer two\nlines")
}

func TestLaunchingDependsOnNeitherTheSyntaxNorTheSpeedOfTheLoginShell(t *testing.T) {
	u := begin(t)
	shell := filepath.Join(u.Bin, "nu")
	u.Write(shell, "#!/bin/sh\ntouch ~/shell-ran\nexec sleep 1000\n")
	u.Env = u.Env.With("SHELL", shell)
	u.Up(u.Pair(user.Writer, user.Approver, "setup: ['x=1; test $x = 1']\nchecks: ['for f in T1.txt; do test -f $f; done']"))
	ready(u, "Write it")
	equal(t, "the login shell ran", exists(filepath.Join(u.Home, "shell-ran")), false)
}

func TestATerminalSeatWithoutACommandRunsTheUsersShell(t *testing.T) {
	u := begin(t)
	u.Up("seats:\n  aide: {harness: terminal, role: none}\n")
	u.Rig("send", "aide", "echo $((6 * 7))")
	u.AwaitScreen(u.Pane("aide"), "42")
}

func TestPathsWithSpacesQuotesAndAccentsWork(t *testing.T) {
	u := begin(t)
	const odd = `l'été "à" $HOME \x`
	binary := filepath.Join(u.Root, "tools "+odd, "rig")
	must(t, os.Mkdir(filepath.Dir(binary), 0o700))
	equal(t, "cp", u.Run("cp", sandbox.Rig(t), binary).Exit, 0)
	u.Link("rig", binary)
	u.Repo = filepath.Join(u.Root, odd)
	u.Env = u.Env.With("RIG_HOME", filepath.Join(u.Root, "state ?%#"+odd)).With("LANG", "C")
	u.Up(u.Pair(user.Writer, user.Approver, "checks: [test -f T1.txt]"))
	u.Write(".git/hooks/commit-msg", "#!/bin/sh\necho hooked >> \"$1\"\n")
	u.Rig("land", ready(u, "Write it"))
	has(t, u.Git("log", "-1", "--format=%B"), "Do T1", "hooked")
}

func TestAColonInTheRepositorysNameKeepsRigOnTheSeatsPath(t *testing.T) {
	u := begin(t)
	u.Repo = filepath.Join(u.Root, "a:b")
	aide := u.Puppet("aide")
	u.Up(lonePuppet)
	must(t, os.Remove(filepath.Join(u.Bin, "rig")))
	has(t, aide.Do("rig version"), "rig ")
}

func TestVeryLongPathsStillGiveSocketsThatFit(t *testing.T) {
	u := begin(t)
	long := filepath.Join(u.Root, strings.Repeat("long", 50))
	u.Repo = filepath.Join(long, strings.Repeat("repo", 50))
	u.Env = u.Env.With("RIG_HOME", filepath.Join(long, "state")).With("TMPDIR", long)
	aide := u.Puppet("aide")
	u.Up(lonePuppet)
	socket := aide.Do(`rig seat call tasks >/dev/null && echo "$RIG_SOCKET"`)
	if len(socket) >= 104 {
		t.Errorf("%s is too long for macOS", socket)
	}
	u.Rig("down")
	equal(t, "the sockets' folder is left", exists(filepath.Dir(socket)), false)
}

func TestSecretsReachSeatsButNeitherArgvNorRigsFiles(t *testing.T) {
	u := begin(t)
	const secret = "dummy-secret"
	u.Env = u.Env.With("OPENAI_API_KEY", secret+"-1")
	aide := u.Puppet("aide")
	u.InitRepo(nil)
	u.Write("rig.yaml", "seats:\n  aide: {role: none, env: {TOKEN: "+secret+"-2}, "+user.PuppetSeat+"}\n")
	u.Rig("up", "-d")
	equal(t, "secrets", aide.Do("echo $OPENAI_API_KEY $TOKEN"), secret+"-1 "+secret+"-2")
	equal(t, "processes that show one", len(running(u, secret)), 0)
	lacks(t, u.Tmux("list-panes", "-a", "-F", "#{pane_start_command}"), secret)
	must(t, filepath.WalkDir(stateRoot(u), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(secret)) {
				t.Errorf("%s holds a secret", path)
			}
		}
		return err
	}))
}

func TestOnlyTheUserCanOpenTheSocketAndTheState(t *testing.T) {
	u := begin(t)
	aide := u.Puppet("aide")
	u.InitRepo(map[string]string{"rig.yaml": lonePuppet})
	equal(t, "exit", u.Run("sh", "-c", "umask 0; rig up -d").Exit, 0)
	socket := aide.Do(`echo "$RIG_SOCKET"`)
	for _, path := range []string{socket, filepath.Dir(socket), filepath.Join(u.Seat("aide").Dir, "..", "..")} {
		info, err := os.Stat(path)
		must(t, err)
		equal(t, "others' rights to "+path, info.Mode().Perm()&0o077, 0)
	}
}
