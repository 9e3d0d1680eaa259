package story

import (
	"testing"

	"rig/rig/repo"
	"rig/test/user"
)

// notedCommit makes a commit with the note that a landing leaves.
func notedCommit(t *testing.T, u *user.User, path string, forced bool) string {
	t.Helper()
	hash := commit(u, path, "new\n")
	location, err := repo.Locate(u.Repo)
	if err == nil {
		err = repo.Open(location, u.Env).Note(t.Context(), hash, repo.Record{
			Authors: []string{"owner"}, Approvals: []repo.RecordedApproval{{Seat: "checker", Harness: "script"}},
			Checks: []repo.RecordedCheck{{Command: "true", Passed: true}}, Forced: forced,
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return hash
}

func TestVerifyWorksInACloneOnceItHasTheNotes(t *testing.T) {
	u := begin(t)
	u.InitRepo(nil)
	start, landed := u.Git("rev-parse", "HEAD"), notedCommit(t, u, "a.txt", false)
	u.Git("clone", "--quiet", "--no-local", ".", u.Root+"/clone")
	u.Repo = u.Root + "/clone"
	u.Refused(0, "`git fetch origin refs/notes/rig:refs/notes/rig`", "verify")
	u.Refused(1, "2 of 2 commits failed", "verify", "--strict")

	u.Git("fetch", "--quiet", "origin", "refs/notes/rig:refs/notes/rig")
	equal(t, "report", u.Rig("verify"), "foreign  "+start[:12]+"  Start (rig did not make it)\n1 verified, 0 altered, 0 forced, 1 not made by rig.")
	u.Refused(1, start[:12], "verify", "--strict")
	commits := user.JSON[[]map[string]any](u, "verify", "--strict", start+"..main")
	equal(t, "commits", len(commits), 1)
	equal[any](t, "commit", commits[0]["commit"], landed)
	equal[any](t, "status", commits[0]["status"], "verified")
	equal(t, "an empty range", u.Rig("verify", "--json", "main..main"), "[]")
}

func TestVerifyNamesAlteredAndForcedCommits(t *testing.T) {
	u := begin(t)
	u.InitRepo(nil)
	forced := notedCommit(t, u, "a.txt", true)
	u.Refused(1, "forced   "+forced[:12], "verify")
	landed := notedCommit(t, u, "b.txt", false)
	u.Rig("verify", forced+"..")

	u.Git("commit", "--quiet", "--amend", "--message=Reworded")
	u.Refused(1, "altered  "+u.Git("rev-parse", "HEAD")[:12]+"  Reworded (it is a rewrite of "+landed[:12], "verify", forced+"..")
	u.Refused(1, `"status":"altered"`, "verify", "--json")
}

func TestVerifyRefusesWhatIsNoRange(t *testing.T) {
	u := begin(t)
	u.Refused(1, "not in a git repository", "verify")
	u.InitRepo(nil)
	u.Refused(1, `"nope" is not a commit`, "verify", "nope..main")
	u.Refused(1, `"--all" is not a commit`, "verify", "--", "--all")
	u.Refused(2, "one argument too many", "verify", "main", "HEAD")
}
