package repo

import "testing"

func TestTipFollowsTheBranchHoweverItIsStored(t *testing.T) {
	f := newFixture(t, "")
	for _, script := range []string{
		"true", "commit", "commit; git pack-refs --all", "commit",
		"git checkout -qb other; commit; git symbolic-ref refs/heads/trunk refs/heads/other",
	} {
		f.user(script)
		tip, err := f.repo.Tip(f.Context(), "trunk")
		f.ok(err)
		f.equal(tip, f.user("git rev-parse trunk"))
	}
	_, err := f.repo.Tip(f.Context(), "../heads/other")
	fails[error](f, err, "no branch")
}

func TestReachableFollowsARefThatMoves(t *testing.T) {
	f := newFixture(t, "")
	commit := f.candidate(f.base, "touch b")
	f.ok(f.repo.SetRef(f.Context(), "refs/rig/kept", commit))
	for _, c := range []struct {
		script string
		want   bool
	}{{"true", true}, {"git pack-refs --all", true}, {"git update-ref refs/rig/kept trunk", false}, {"git merge -q " + commit, true}} {
		f.user(c.script)
		got, err := f.repo.reachable(f.Context(), commit)
		f.ok(err)
		f.equal(got, c.want)
	}
}
