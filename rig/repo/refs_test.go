package repo

import (
	"testing"

	"rig/test/gitrepo"
)

func TestTipFollowsTheBranchHoweverItIsStored(t *testing.T) {
	f := newFixture(t, "")
	for _, script := range []string{
		"true", "commit", "commit; git pack-refs --all", "commit",
		"git checkout -qb other; commit; git symbolic-ref refs/heads/trunk refs/heads/other",
	} {
		f.User(script)
		tip, err := f.repo.Tip(f.Context(), "trunk")
		f.OK(err)
		f.Equal(tip, f.User("git rev-parse trunk"))
	}
	_, err := f.repo.Tip(f.Context(), "../heads/other")
	gitrepo.Fails[error](f.Fixture, err, "no branch")
}

func TestReachableFollowsARefThatMoves(t *testing.T) {
	f := newFixture(t, "")
	commit := f.Candidate(f.Base, "touch b")
	f.OK(f.repo.SetRef(f.Context(), "refs/rig/kept", commit))
	for _, c := range []struct {
		script string
		want   bool
	}{{"true", true}, {"git pack-refs --all", true}, {"git update-ref refs/rig/kept trunk", false}, {"git merge -q " + commit, true}} {
		f.User(c.script)
		got, err := f.repo.reachable(f.Context(), commit)
		f.OK(err)
		f.Equal(got, c.want)
	}
}
