// Package gitrepo gives the tests of single packages a real git repository, without a tmux server or a daemon.
package gitrepo

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rig/proc"
)

// Fixture is a user's repository on the branch trunk, with one commit, in a home of its own.
// Its paths hold a space, a quote and an accent, so that every test covers those.
type Fixture struct {
	testing.TB
	Env       proc.Env
	Home, Top string
	Base      string
}

const userConfig = `[user]
name = Ann
email = ann@example.com
[init]
defaultBranch = trunk
[protocol "file"]
allow = always
[maintenance]
auto = false
`

// New runs script in the repository before its first commit.
func New(t testing.TB, script string) *Fixture {
	t.Helper()
	home := filepath.Join(proc.RealPath(t.TempDir()), "Ann's hôme")
	f := &Fixture{TB: t, Home: home, Top: filepath.Join(home, "shop")}
	f.Env = proc.Env{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1"}
	f.OK(os.MkdirAll(f.Top, 0o750))
	f.OK(os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(userConfig), 0o600))
	f.Base = f.User("git init -q --template=; echo one >a; echo '*.log' >.gitignore\n" + script + "\ncommit")
	return f
}

// shellHelpers are defined for every script: commit prints the new hash, and program writes an executable.
const shellHelpers = `set -e
commit() { git add -A; git commit -qn --no-gpg-sign --allow-empty -m work; git rev-parse HEAD; }
program() { mkdir -p "$(dirname "$1")"; printf '#!/bin/sh\n%s\n' "$2" >"$1"; chmod +x "$1"; }
`

// Sh runs a script in a folder. It must succeed, and its output is returned.
func (f *Fixture) Sh(dir, script string) string {
	f.Helper()
	var stderr strings.Builder
	cmd := proc.Command(f.Context(), f.Env, dir, proc.Shell(shellHelpers+script)...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		f.Fatalf("%s: %v\n%s%s", script, err, out, &stderr)
	}
	return strings.TrimSuffix(string(out), "\n")
}

// User runs a script in the user's checkout.
func (f *Fixture) User(script string) string { f.Helper(); return f.Sh(f.Top, script) }

// Candidate commits what script does on top of from, and leaves the user's checkout alone.
func (f *Fixture) Candidate(from, script string) string {
	f.Helper()
	return f.User("git worktree add -q --detach ../draft " + from + "; cd ../draft\n" + script + "\ncommit; cd ../shop; git worktree remove -f ../draft")
}

// Changes lists what differs from the base, as "A path" lines.
func (f *Fixture) Changes(rev string) string {
	f.Helper()
	return strings.ReplaceAll(f.User("git -c core.quotePath=false diff-tree -r --name-status "+f.Base+" "+rev), "\t", " ")
}

// OK fails the test at an error.
func (f *Fixture) OK(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// Equal fails the test unless the two are equal.
func (f *Fixture) Equal(got, want any) {
	f.Helper()
	if got != want {
		f.Fatalf("got:\n%v\nwant:\n%v", got, want)
	}
}

// Mentions fails the test unless text holds each part.
func (f *Fixture) Mentions(text string, parts ...string) {
	f.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			f.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

// Fails requires an error of type E that mentions parts.
func Fails[E error](f *Fixture, err error, parts ...string) {
	f.Helper()
	typed, ok := errors.AsType[E](err)
	if !ok {
		f.Fatalf("got %v, want a %T", err, typed)
	}
	f.Mentions(err.Error(), parts...)
}

// WithSubmodule is a script for New that adds the submodule lib, whose origin is ~/lib.
const WithSubmodule = `git init -q ../lib; (cd ../lib; echo v1 >code; commit >/dev/null); git submodule -q add ../lib lib`
