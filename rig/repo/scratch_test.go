package repo

import (
	"testing"

	"rig/test/gitrepo"
)

func TestGraft(t *testing.T) {
	f := newFixture(t, "touch gone kept file")
	next := f.Candidate(f.Base, "echo two >a; rm gone kept file; mkdir file; touch file/x '*' other")
	commit, err := f.repo.Graft(f.Context(), f.Base, next, []string{"a", "gone", "file/x", "*", "absent"})
	f.OK(err)
	f.Equal(f.Changes(commit), "A *\nM a\nD file\nA file/x\nD gone")
	f.Equal(f.User("git status --porcelain; git rev-parse "+commit+"^"), f.Base)
	commit, err = f.repo.Graft(f.Context(), f.Base, next, nil)
	f.OK(err)
	f.Equal(f.Changes(commit), "")
}

func TestUncommitted(t *testing.T) {
	f := newFixture(t, "touch gone local")
	f.User("touch rig.yaml x.log; git init -q nested; git update-index --assume-unchanged local; echo secret >local")
	_, _, err := f.repo.Uncommitted(f.Context())
	gitrepo.Fails[error](f.Fixture, err, "no uncommitted changes")
	const look = "cksum .git/index; GIT_OPTIONAL_LOCKS=0 git status --porcelain"
	before := f.User("touch staged new; git add staged; echo two >a; rm gone; " + look)
	head, commit, err := f.repo.Uncommitted(f.Context())
	f.OK(err)
	f.Equal(head, f.Base)
	f.Equal(f.Changes(commit), "M a\nD gone\nA new\nA staged")
	f.Equal(f.User(look), before)
}

func TestRange(t *testing.T) {
	f := newFixture(t, "")
	side, tip := f.Candidate(f.Base, "touch side"), f.User("touch b; commit")
	for revisions, want := range map[string]string{"trunk": tip, "HEAD~..": tip, "trunk.." + side: side, "..." + side: side} {
		from, to, err := f.repo.Range(f.Context(), revisions)
		f.OK(err)
		f.Equal(from+to, f.Base+want)
	}
	from, _, err := f.repo.Range(f.Context(), f.Base)
	f.OK(err)
	f.Equal(f.Changes(from), "D .gitignore\nD a")
	for revisions, want := range map[string]string{
		"--all": "not a commit", "^HEAD": "not a commit", "HEAD..nope": `"nope" is not`, "HEAD:a": "not a commit",
		"HEAD..HEAD~": "holds no commits", from + "..HEAD": "share no history",
	} {
		_, _, err := f.repo.Range(f.Context(), revisions)
		gitrepo.Fails[error](f.Fixture, err, want)
	}
}
