package repo

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rig/proc"
)

// fixture is a user's repository on the branch trunk, with one commit, in a home of its own.
// Its paths hold a space, a quote and an accent, so that every test covers those.
type fixture struct {
	testing.TB
	env       proc.Env
	home, top string
	repo      *Repo
	base      string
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

// newFixture runs script in the repository before its first commit.
func newFixture(t *testing.T, script string) *fixture {
	t.Helper()
	t.Parallel()
	return newRepository(t, script)
}

func newRepository(t testing.TB, script string) *fixture {
	t.Helper()
	home := filepath.Join(realPath(t.TempDir()), "Ann's hôme")
	f := &fixture{TB: t, home: home, top: filepath.Join(home, "shop")}
	f.env = proc.Env{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1"}
	f.ok(os.MkdirAll(f.top, 0o750))
	f.ok(os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(userConfig), 0o600))
	f.base = f.user("git init -q --template=; echo one >a; echo '*.log' >.gitignore\n" + script + "\ncommit")
	f.repo = f.open(f.top)
	return f
}

func (f *fixture) open(dir string, env ...string) *Repo {
	f.Helper()
	loc, err := Locate(dir)
	f.ok(err)
	return Open(loc, append(env, f.env...))
}

// shellHelpers are defined for every script: commit prints the new hash, and program writes an executable.
const shellHelpers = `set -e
commit() { git add -A; git commit -qn --no-gpg-sign --allow-empty -m work; git rev-parse HEAD; }
program() { mkdir -p "$(dirname "$1")"; printf '#!/bin/sh\n%s\n' "$2" >"$1"; chmod +x "$1"; }
`

func (f *fixture) sh(dir, script string) string {
	f.Helper()
	var stderr strings.Builder
	cmd := proc.Command(f.Context(), f.env, dir, proc.Shell(shellHelpers+script)...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		f.Fatalf("%s: %v\n%s%s", script, err, out, &stderr)
	}
	return strings.TrimSuffix(string(out), "\n")
}

// user runs a script in the user's checkout.
func (f *fixture) user(script string) string { f.Helper(); return f.sh(f.top, script) }

// candidate commits what script does on top of from, and leaves the user's checkout alone.
func (f *fixture) candidate(from, script string) string {
	f.Helper()
	return f.user("git worktree add -q --detach ../draft " + from + "; cd ../draft\n" + script + "\ncommit; cd ../shop; git worktree remove -f ../draft")
}

// seat is a worktree at the fixture's base.
type seat struct {
	*Worktree
	f *fixture
}

func (f *fixture) seat(name string, recipe Recipe) seat {
	f.Helper()
	w := f.repo.Worktree(filepath.Join(f.home, "state", name), recipe)
	f.ok(w.Ensure(f.Context(), f.base))
	return seat{w, f}
}

func (s seat) sh(script string) string { s.f.Helper(); return s.f.sh(s.Dir(), script) }

func (s seat) snapshot() string {
	s.f.Helper()
	tree, err := s.Snapshot(s.f.Context(), s.f.base)
	s.f.ok(err)
	return tree
}

func (s seat) commit(tree string) (string, error) {
	return s.Commit(s.f.Context(), s.f.base, tree, "Change it", time.Minute)
}

// changes lists what differs from the base, as "A path" lines.
func (f *fixture) changes(rev string) string {
	f.Helper()
	return strings.ReplaceAll(f.user("git -c core.quotePath=false diff-tree -r --name-status "+f.base+" "+rev), "\t", " ")
}

func (f *fixture) ok(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) equal(got, want any) {
	f.Helper()
	if got != want {
		f.Fatalf("got:\n%v\nwant:\n%v", got, want)
	}
}

func (f *fixture) mentions(text string, parts ...string) {
	f.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			f.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

// fails requires an error of type E that mentions parts.
func fails[E error](f *fixture, err error, parts ...string) {
	f.Helper()
	typed, ok := errors.AsType[E](err)
	if !ok {
		f.Fatalf("got %v, want a %T", err, typed)
	}
	f.mentions(err.Error(), parts...)
}

// withSubmodule is a script for newFixture that adds the submodule lib, whose origin is ~/lib.
const withSubmodule = `git init -q ../lib; (cd ../lib; echo v1 >code; commit >/dev/null); git submodule -q add ../lib lib`
