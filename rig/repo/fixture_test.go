package repo

import (
	"testing"

	"rig/test/gitrepo"
)

type fixture struct {
	*gitrepo.Fixture
	repo *Repo
}

// newFixture runs script in the repository before its first commit.
func newFixture(t *testing.T, script string) *fixture {
	t.Helper()
	t.Parallel()
	return newRepository(t, script)
}

func newRepository(t testing.TB, script string) *fixture {
	t.Helper()
	f := &fixture{Fixture: gitrepo.New(t, script)}
	f.repo = f.open(f.Top)
	return f
}

func (f *fixture) open(dir string, env ...string) *Repo {
	f.Helper()
	loc, err := Locate(dir)
	f.OK(err)
	return Open(loc, append(env, f.Env...))
}
