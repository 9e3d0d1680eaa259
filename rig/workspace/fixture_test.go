package workspace

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rig/proc"
	"rig/rig/repo"
	"rig/test/gitrepo"
)

const rescued = "refs/rig/rescued/"

type fixture struct {
	*gitrepo.Fixture
	// extra is added to the environment of the projects that are made from now on.
	extra proc.Env
}

// newFixture runs script in the user's repository before its first commit.
func newFixture(t *testing.T, script string) *fixture {
	t.Helper()
	t.Parallel()
	return &fixture{Fixture: gitrepo.New(t, script)}
}

func (f *fixture) project(recipe Recipe) *Project {
	f.Helper()
	loc, err := repo.Locate(f.Top)
	f.OK(err)
	env := repo.WithoutGitLocation(slices.Concat(f.Env, f.extra))
	return &Project{Repo: repo.Open(loc, env), Recipe: recipe, State: filepath.Join(f.Home, "state", "shop"), Env: env}
}

// tree is a workspace with the fixture that it belongs to.
type tree struct {
	*Workspace
	f *fixture
}

// seat is a seat's workspace, laid out at the fixture's base.
func (f *fixture) seat(name string, recipe Recipe) tree {
	f.Helper()
	s := tree{f.project(recipe).Seat(name), f}
	f.OK(s.layOutAt(f.Base, ""))
	return s
}

// slot is a workspace for checks, which does not exist yet.
func (f *fixture) slot(recipe Recipe) tree { return tree{f.project(recipe).Slot(1), f} }

func at(head, files string) Revision { return Revision{Head: head, Files: files, Branch: "rig/T1"} }

func (s tree) layOutAt(head, files string) error { return s.LayOut(s.f.Context(), at(head, files)) }

func (s tree) resume() error { return s.Resume(s.f.Context(), "rig/seat") }

// sh runs a script in the workspace, with the environment that a seat has.
func (s tree) sh(script string) string {
	s.f.Helper()
	inside := *s.f.Fixture
	inside.Env = s.Environment(s.Env)
	return inside.Sh(s.Dir(), script)
}

func (s tree) snapshot() string {
	s.f.Helper()
	tree, err := s.Snapshot(s.f.Context(), s.f.Base)
	s.f.OK(err)
	return tree
}

func (s tree) commit(files string) (string, error) {
	return s.commitWith(files, "Change it", time.Minute)
}

func (s tree) commitWith(files, message string, limit time.Duration) (string, error) {
	files, message, err := s.RunHooks(s.f.Context(), at(s.f.Base, files), message, limit)
	if err != nil {
		return "", err
	}
	return s.Repo.Commit(s.f.Context(), files, message, limit, s.f.Base)
}

// check runs one command on a commit.
func (s tree) check(commit, command string) CheckRun {
	s.f.Helper()
	runs, err := s.Check(s.f.Context(), at(commit, ""), []string{command})
	s.f.OK(err)
	return runs[0]
}

// output is the log of a check that has to pass.
func (s tree) output(commit, command string) string {
	s.f.Helper()
	run := s.check(commit, command)
	if !run.Passed {
		s.f.Fatalf("%s failed:\n%s", command, run.Log)
	}
	return strings.TrimSuffix(run.Log, "\n")
}

func (s tree) replay(change, onto string) (string, []string, error) {
	if files, ok := s.Repo.ReplayTrees(s.f.Context(), change, onto); ok {
		return files, nil, nil
	}
	return s.Replay(s.f.Context(), change, at(onto, ""))
}
