// Package story follows users through the built binary, with real tmux, git and SQLite.
// Shell scripts and terminal programs fill the seats.
package story

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rig/rig"
	"rig/test/sandbox"
	"rig/test/user"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == editorArg {
		runEditor(os.Args[2:])
		return
	}
	sandbox.Main(m)
}

func begin(t *testing.T) *user.User {
	t.Helper()
	t.Parallel()
	return user.New(t)
}

const (
	puppetPair = "seats:\n  owner: {" + user.PuppetSeat + "}\n  checker: {" + user.PuppetSeat + "}\n"
	lonePuppet = "seats:\n  aide: {role: none, " + user.PuppetSeat + "}\n"
)

// puppets starts a rig whose owner and checker the test steers.
func puppets(u *user.User, more string) (owner, checker *user.Puppet) {
	owner, checker = u.Puppet("owner"), u.Puppet("checker")
	u.Up(puppetPair + more)
	return owner, checker
}

// ready sends a task to a team that needs no steering, and waits for its approval.
func ready(u *user.User, text string) string {
	id := u.Rig("send", text)
	u.Rig("wait", id, "--timeout", sandbox.Patience.String())
	return id
}

// assign sends a task and has the owner take it.
func assign(u *user.User, owner *user.Puppet) rig.Message {
	u.Rig("send", "Change something")
	return owner.Next(rig.KindImplement)
}

// commit makes a commit of the user's own, and returns it.
func commit(u *user.User, path, content string) string {
	u.Write(path, content)
	u.Git("add", path)
	u.Git("commit", "--quiet", "--no-verify", "--message=Edit "+path, "--", path)
	return u.Git("rev-parse", "HEAD")
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %#v, want %#v", what, got, want)
	}
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("want %q in:\n%s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("want no %q in:\n%s", part, text)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// homeFile is the content of a file in the home folder, which need not exist yet.
func homeFile(u *user.User, name string) string {
	data, _ := os.ReadFile(filepath.Join(u.Home, name))
	return string(data)
}

func stateRoot(u *user.User) string { return u.Env.Folder("RIG_HOME", ".local", "state", "rig") }

// running lists the world's processes whose command line holds text.
func running(u *user.User, text string) []sandbox.Process {
	return slices.DeleteFunc(u.Processes(), func(p sandbox.Process) bool { return !strings.Contains(strings.Join(p.Argv, " "), text) })
}

func awaitNoProcess(t *testing.T, u *user.User) {
	t.Helper()
	defer func() {
		if t.Failed() {
			t.Log(u.Processes())
		}
	}()
	sandbox.Eventually(t, "every process to end", func() bool { return len(u.Processes()) == 0 })
}
