package story

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rig/rig"
	"rig/rig/api"
	"rig/test/user"
)

// gc runs `rig gc`, and returns the names of what it freed and of what it kept.
func gc(u *user.User, args ...string) string {
	done := user.JSON[api.Collected](u, append([]string{"gc"}, args...)...)
	var names []string
	for _, l := range append(append(done.Freed, api.Leftover{Name: "|"}), done.Kept...) {
		names = append(names, l.Name)
	}
	return strings.Join(names, " ")
}

func prune(u *user.User) {
	u.Git("reflog", "expire", "--expire=now", "--all")
	u.Git("gc", "--quiet", "--prune=now")
}

func TestGcFreesWhatHasLandedAndWhatIsNamed(t *testing.T) {
	u := begin(t)
	u.Up(u.Pair(user.Writer, user.Approver, ""))
	ready(u, "Rebased, after a second round")
	u.Rig("revise", "T1", "More")
	u.AwaitTask("T1", rig.Ready)
	commit(u, "mine.txt", "mine\n")
	u.Rig("land", "T1")
	u.Rig("land", ready(u, "Taken back"))
	u.Git("reset", "--quiet", "--hard", "HEAD~1")
	ready(u, "Unfinished")
	u.Rig("cancel", ready(u, "Cancelled"))
	refs, diff, cancelled := u.Git("for-each-ref"), u.Rig("diff", "T1"), u.Task("T4").Candidate

	equal(t, "a dry run", gc(u, "--dry-run"), "T1 | T2 T3 T4")
	has(t, u.Rig("gc", "-n"), "Would free:\n  T1: it has landed", "main no longer holds", "To discard it: rig gc T4")
	u.Refused(1, "T3 is ready", "gc", "T4", "T3")
	u.Refused(1, "owner is in the team", "gc", "T4", "Owner")
	u.Refused(2, "nothing called", "gc", "T4", "refs/heads/main")
	equal(t, "refs", u.Git("for-each-ref"), refs)

	equal(t, "unnamed", gc(u), "T1 | T2 T3 T4")
	equal(t, "named", gc(u, "t4"), "T4 |")
	u.Refused(1, "freed by `rig gc`", "retry", "T4")
	prune(u)
	equal(t, "the diff", u.Rig("diff", "T1"), diff)
	has(t, u.Rig("show", "T1")+u.Rig("report", "T1"), "landed")
	u.Rig("verify", "--strict", "HEAD~1..HEAD")
	u.Refused(1, "no longer in this repository", "diff", "T1", "--last-round")

	// The seats' worktrees stood on T4. They go on, and do not save it anew.
	u.Rig("land", "T3")
	u.Rig("land", ready(u, "Later"))
	u.Rig("down")
	equal(t, "while down", gc(u), "T3 T5 | T2")
	prune(u)
	if u.Run("git", "cat-file", "-e", cancelled).Exit == 0 {
		t.Error("the cancelled task's commit is still held")
	}
	awaitNoProcess(t, u)
}

func TestGcKeepsWhatATaskBuildsOnAndIsNotForSeats(t *testing.T) {
	u := begin(t)
	owner, checker := puppets(u, "")
	assign(u, owner)
	owner.Submit("echo b >b.txt")
	checker.Do(user.Approval(checker.Next(rig.KindReview).Candidate))
	u.Rig("send", "On top", "--after", "T1")
	owner.Next(rig.KindImplement)
	commit(u, "mine.txt", "mine\n")
	u.Rig("land", "T1")
	owner.Refused("the user's decision", "rig gc")
	equal(t, "unnamed", gc(u), "| T1")
	u.Refused(1, "T2 builds on it", "gc", "T1")
}

func TestGcOfSeatsThatHaveLeft(t *testing.T) {
	u := begin(t)
	u.InitRepo(nil)
	lib := filepath.Join(u.Root, "lib")
	u.Git("clone", "--quiet", ".", lib)
	u.Git("config", "--global", "protocol.file.allow", "always")
	u.Git("submodule", "--quiet", "add", lib, "lib")
	u.Git("commit", "--quiet", "--message=Add lib")
	team := func(count string) {
		u.Write("rig.yaml", "seats:\n  stays: {role: none, harness: script, command: 'exec cat'}\n"+count)
		u.Rig("up", "-d")
	}
	team("  aide: {role: none, harness: script, command: 'exec cat', count: 5}\n")
	home := filepath.Dir(filepath.Dir(u.Seat("stays").Dir))
	dir := func(seat string) string { return filepath.Join(home, "worktrees", "aide-"+seat) }
	for _, seat := range []string{"1", "2", "3"} {
		u.Git("-C", dir(seat), "submodule", "--quiet", "update", "--init")
	}
	u.Write(dir("2")+"/lib/new.txt", "unsaved\n")
	u.Git("-C", dir("3")+"/lib", "commit", "--quiet", "--allow-empty", "--message=Only here")
	u.Git("-C", dir("3"), "submodule", "--quiet", "deinit", "--force", "lib")
	u.Write(dir("4")+"/new.txt", "unsaved\n")
	u.Git("-C", dir("5"), "commit", "--quiet", "--allow-empty", "--message=Only here")
	u.Git("worktree", "add", "--quiet", "--detach", home+"/checks/1")
	u.Git("worktree", "add", "--quiet", "--detach", home+"/checks/2")
	u.Git("update-ref", "refs/rig/saved/aide-4/down", "HEAD")
	old, fresh := home+"/seats/stays/read/message-1.md", home+"/seats/stays/read/message-2.md"
	u.Write(old, "long")
	u.Write(fresh, "long")
	must(t, os.Chtimes(old, time.Time{}, time.Now().Add(-2*time.Hour)))
	u.Write(home+"/worktrees/gone.freed/half.txt", "what a gc that was cut off has left")
	team("")
	u.Rig("down")

	has(t, u.Rig("gc", "-n"), "edits in the submodule lib", "commits or a stash in the submodule lib", "edits that are not saved", "commits that no ref holds")
	equal(t, "unnamed", gc(u), "aide-1 worktrees/gone.freed checks/2 seats/stays/read/message-1.md | refs/rig/saved/aide-4/down aide-2 aide-3 aide-4 aide-5")
	for path, want := range map[string]bool{dir("1"): false, dir("1") + ".freed": false, home + "/worktrees/gone.freed": false, old: false, home + "/checks/2": false, fresh: true, dir("2") + "/lib/new.txt": true, dir("4") + "/new.txt": true} {
		equal(t, path, exists(path), want)
	}
	equal(t, "named", gc(u, "aide-2", "aide-3", "aide-4", "aide-5", "refs/rig/saved/aide-4"), "refs/rig/saved/aide-4/down aide-2 aide-3 aide-4 aide-5 |")
	lacks(t, u.Git("worktree", "list")+u.Git("for-each-ref"), "aide", "checks/2")
	team("  aide-2: {role: none, harness: script, command: 'exec cat'}\n")
	equal(t, "a seat that returns", exists(dir("2")+"/.gitmodules"), true)
}
