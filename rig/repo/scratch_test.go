package repo

import "testing"

func TestGraft(t *testing.T) {
	f := newFixture(t, "touch gone kept file")
	next := f.candidate(f.base, "echo two >a; rm gone kept file; mkdir file; touch file/x '*' other")
	commit, err := f.repo.Graft(f.Context(), f.base, next, []string{"a", "gone", "file/x", "*", "absent"})
	f.ok(err)
	f.equal(f.changes(commit), "A *\nM a\nD file\nA file/x\nD gone")
	f.equal(f.user("git status --porcelain; git rev-parse "+commit+"^"), f.base)
	commit, err = f.repo.Graft(f.Context(), f.base, next, nil)
	f.ok(err)
	f.equal(f.changes(commit), "")
}

func TestUncommitted(t *testing.T) {
	f := newFixture(t, "touch gone local")
	f.user("touch rig.yaml x.log; git init -q nested; git update-index --assume-unchanged local; echo secret >local")
	_, _, err := f.repo.Uncommitted(f.Context())
	fails[error](f, err, "no uncommitted changes")
	const look = "cksum .git/index; GIT_OPTIONAL_LOCKS=0 git status --porcelain"
	before := f.user("touch staged new; git add staged; echo two >a; rm gone; " + look)
	head, commit, err := f.repo.Uncommitted(f.Context())
	f.ok(err)
	f.equal(head, f.base)
	f.equal(f.changes(commit), "M a\nD gone\nA new\nA staged")
	f.equal(f.user(look), before)
}

func TestRange(t *testing.T) {
	f := newFixture(t, "")
	side, tip := f.candidate(f.base, "touch side"), f.user("touch b; commit")
	for revisions, want := range map[string]string{"trunk": tip, "HEAD~..": tip, "trunk.." + side: side, "..." + side: side} {
		from, to, err := f.repo.Range(f.Context(), revisions)
		f.ok(err)
		f.equal(from+to, f.base+want)
	}
	from, _, err := f.repo.Range(f.Context(), f.base)
	f.ok(err)
	f.equal(f.changes(from), "D .gitignore\nD a")
	for revisions, want := range map[string]string{
		"--all": "not a commit", "^HEAD": "not a commit", "HEAD..nope": `"nope" is not`, "HEAD:a": "not a commit",
		"HEAD..HEAD~": "holds no commits", from + "..HEAD": "share no history",
	} {
		_, _, err := f.repo.Range(f.Context(), revisions)
		fails[error](f, err, want)
	}
}
