package story

import (
	"fmt"
	"path/filepath"
	"testing"

	"rig/rig"
	"rig/rig/api"
	"rig/test/user"
)

func TestPriorityAndRoleSteerTheQueueAndACycleIsRefused(t *testing.T) {
	u := begin(t)
	seats := muster(u, "", "owner", "docs owner", approver(u))
	u.Refused(2, "cycle", "send", "--after", "T1", "Wait for myself")
	u.Refused(2, "no task T7", "send", "--after", "T7", "Wait for nothing")
	u.Refused(2, "The owners are: owner, docs", "send", "--role", "checker", "Write it")
	u.Rig("send", "--role", "docs", "--priority", "9", "First of all")
	seats["docs"].Next(rig.KindImplement)
	u.Rig("send", "--role", "docs", "Some time")
	u.Rig("send", "--role", "docs", "--priority", "1", "Soon")
	u.Rig("send", "--priority", "-1", "For anyone")
	has(t, seats["owner"].Next(rig.KindImplement).Text, "For anyone")
	seats["docs"].Submit("echo b > b.txt")
	has(t, seats["docs"].Next(rig.KindImplement).Text, "Soon")
}

func TestAChainRunsUnlandedAndFollowsItsRevisedDependency(t *testing.T) {
	u := begin(t)
	owner := muster(u, "checks: [git rev-parse HEAD >> ~/checked]\n", "owner", approver(u))["owner"]
	u.Rig("send", "Add b")
	u.Rig("send", "--after", "T1", "Add c")
	u.Rig("send", "--after", "T2", "Add d")
	write(owner, rig.KindImplement, "echo b > b.txt")
	has(t, write(owner, rig.KindImplement, "cp b.txt c.txt"), "the approved work that this task comes after")
	write(owner, rig.KindImplement, "cp c.txt d.txt")
	u.Rig("wait", "T3")
	u.Refused(1, "T3 comes after T2, which is ready. Land that first.", "land", "T3")

	old := u.Task("T3").Candidate
	u.Rig("revise", "T1", "Shout it")
	write(owner, rig.KindFix, "echo B > b.txt")
	kill(t, u, daemonProper)
	u.Await("T3 to be rebased", func() bool { task := u.Task("T3"); return task.State == rig.Ready && task.Candidate != old })
	top := u.Task("T3")
	equal(t, "b under T3", u.Git("show", top.Candidate+":b.txt"), "B")
	equal(t, "reviews of T3", len(top.Reviews), 1)
	has(t, homeFile(u, "checked"), top.Candidate)
	for _, id := range []string{"T1", "T2", "T3"} {
		u.Rig("land", id)
	}
	equal(t, "the branch", u.Git("rev-parse", "main"), top.Candidate)
}

func TestADependantIsHeldByAFailedOrCancelledTaskAndCanGoOnWithoutIt(t *testing.T) {
	u := begin(t)
	seats := muster(u, "", "stuck owner", writers(u, 1), approver(u))
	u.Rig("send", "--role", "stuck", "Add b")
	u.Rig("send", "--role", "owner", "Stand alone")
	u.Rig("send", "--role", "owner", "--after", "T1,T2", "Use both")
	seats["stuck"].Next(rig.KindImplement)
	seats["stuck"].Do(call("blocked", api.BlockedArgs{Reason: "No key."}))
	u.Refused(3, "Held: it waits for T1, which needs you.", "wait", "T3")
	has(t, u.Rig("queue", "list"), "queued (held)")
	u.Rig("cancel", "T1")
	has(t, u.AwaitItem(rig.NeedDependency).Text, "T1, which was cancelled")
	u.Rig("answer", "T3", "Do without b")
	equal(t, "the base", u.AwaitTask("T3", rig.Ready).Base, u.Task("T2").Candidate)

	// Work that is approved already comes off the cancelled commit.
	u.Rig("cancel", "T2")
	u.Rig("answer", u.AwaitItem(rig.NeedDependency).ID, "Do without that too")
	tip := u.Git("rev-parse", "main")
	u.Await("T3 to be rebased", func() bool { task := u.Task("T3"); return task.State == rig.Ready && task.Base == tip })
	u.Rig("land", "T3")
	equal(t, "history", history(t, u), "Start, Do T3")
}

func TestTwoTasksThatBuildOnTheSameTwoDoNotTieThemInACycle(t *testing.T) {
	u := begin(t)
	muster(u, "", writers(u, 2), approver(u))
	u.Rig("down")
	for _, after := range []string{"", "", "T1,T2", "T2,T1"} {
		u.Rig("send", "--after", after, "Write it")
	}
	u.Rig("up", "-d")
	for _, id := range []string{"T3", "T4"} {
		has(t, u.Git("ls-tree", u.AwaitTask(id, rig.Ready).Candidate), "T1.txt", "T2.txt")
	}
}

func TestTwoTasksThatPassAloneAndFailTogetherNeverBothLand(t *testing.T) {
	u := begin(t)
	seats := muster(u, "land: auto\nchecks: [test ! -f b.txt -o ! -f c.txt]\n", "one owner", "two owner", "checker")
	u.Rig("send", "--role", "one", "Add b")
	u.Rig("send", "--role", "two", "Add c")
	seats["two"].Next(rig.KindImplement)
	write(seats["one"], rig.KindImplement, "echo b > b.txt")
	first := seats["checker"].Next(rig.KindReview)
	seats["two"].Submit("echo c > c.txt")
	u.AwaitTask("T2", rig.Reviewing)
	seats["checker"].Do(user.Approval(first.Candidate))
	rule(seats["checker"], rig.KindReview)
	has(t, seats["two"].Next(rig.KindFix).Text, "failed", "has moved")
	equal(t, "the branch", u.Git("rev-parse", "main"), first.Candidate)
}

func TestLandPROpensAPullRequestWithTheReport(t *testing.T) {
	u := begin(t)
	gh := filepath.Join(u.Bin, "gh")
	u.Write(gh, "#!/bin/sh\necho not logged in; exit 4\n")
	muster(u, "land: pr\nchecks: ['true']\n", writers(u, 1), approver(u))
	remote, tip := u.Root+"/remote", u.Git("rev-parse", "main")
	u.Git("init", "--quiet", "--bare", remote)
	u.Git("remote", "add", "origin", remote)
	u.Rig("send", "Write it")
	u.Refused(3, "gh auth login", "wait", "T1")

	u.Write(gh, "#!/bin/sh\n[ $2 = list ] && exit\n{ echo \"$@\"; cat; } >> ~/asked; echo https://example.invalid/pull/1\n")
	equal(t, "land", u.Rig("land", "T1"), "T1 is in a pull request: https://example.invalid/pull/1")
	equal(t, "wait", u.Rig("wait", "T1"), "T1 done https://example.invalid/pull/1")
	has(t, homeFile(u, "asked"), "--base=main", "--title=Do T1", "# T1: Write it", "passed: `true`", "**approve**")
	task := u.Task("T1")
	equal(t, "the remote", u.Git("ls-remote", "origin"), fmt.Sprintf("%s\trefs/heads/rig/T1-%.8s", task.Candidate, task.UUID))
	equal(t, "the branch", u.Git("rev-parse", "main"), tip)

	u.Rig("wait", u.Rig("send", "--after", "T1", "Build on it"))
	equal(t, "the dependant's base", u.Task("T2").Base, task.Candidate)
}

func TestAPullRequestSaysThatItIsUnchecked(t *testing.T) {
	u := begin(t)
	u.Write(filepath.Join(u.Bin, "gh"), "#!/bin/sh\n[ $2 = list ] && exit\ncat > ~/asked; echo https://example.invalid/pull/1\n")
	muster(u, "land: pr\n", writers(u, 1), approver(u))
	u.Git("init", "--quiet", "--bare", u.Root+"/remote")
	u.Git("remote", "add", "origin", u.Root+"/remote")
	u.Rig("wait", u.Rig("send", "Write it"))
	has(t, homeFile(u, "asked"), "Unchecked")
}
