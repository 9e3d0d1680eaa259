package story

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rig/rig"
	"rig/test/user"
)

func TestNoVariableLeadsASeatOrACheckIntoTheCheckout(t *testing.T) {
	u := begin(t)
	owner, checker := u.Puppet("owner"), u.Puppet("checker")
	u.InitRepo(map[string]string{"rig.yaml": puppetPair + "setup: [env >~/setup]\nchecks: ['env >~/check; tool']", "bin/tool": "#!/bin/sh\necho base\n"})
	u.Write(".git/hooks/pre-commit", "#!/bin/sh\nenv >~/hook\n")
	alias := filepath.Join(u.Root, "alias")
	must(t, os.Symlink(u.Repo, alias))
	clean := u.Env
	u.Env = append(u.Env.With("PATH", u.Repo+"/bin:"+u.Env.Get("PATH")),
		"PYTHONPATH="+alias+"/src", "CFLAGS=-O2 -I"+u.Repo+"/include", "DIRENV_DIR=-"+u.Repo, "DIRENV_DIFF=x", "PWD="+alias, "LDFLAGS=-L"+alias+"/lib", "NEIGHBOUR="+u.Repo+"-docs",
		"CARGO_TARGET_DIR="+u.Home+"/shared-target", "COMPOSE_PROJECT_NAME=shop", "GIT_NAMESPACE=other", "GIT_OBJECT_DIRECTORY="+u.Home)
	u.Rig("up", "-d")
	u.Env = clean
	assign(u, owner)
	owner.Submit(`printf '#!/bin/sh\necho candidate\n' >bin/tool`)
	checker.Next(rig.KindReview)
	equal(t, "the tool that the check ran", u.Task("T1").Checks[0].Log, "candidate\n")
	equal(t, "the tool that the reviewer runs", checker.Do("tool"), "candidate")

	for who, env := range map[string]string{"owner": owner.Do("env"), "checker": checker.Do("env"), "check": homeFile(u, "check"), "hook": homeFile(u, "hook"), "setup": homeFile(u, "setup")} {
		t.Log(who)
		has(t, env, "NEIGHBOUR="+u.Repo+"-docs", "CFLAGS=-O2 -I"+stateRoot(u), "PYTHONPATH="+stateRoot(u))
		lacks(t, env, u.Repo+"/", u.Repo+"\n", alias, "DIRENV_", "shared-target", "GIT_NAMESPACE", "GIT_OBJECT_DIRECTORY")
	}
}

func TestDockerComposeGetsANameForEachRigAndTree(t *testing.T) {
	u := begin(t)
	const record = "echo $COMPOSE_PROJECT_NAME >>~/names"
	for _, folder := range []string{"one/shop", "two/shop"} {
		u.Repo = filepath.Join(u.Root, folder)
		u.Up(u.Pair(record+"; "+user.Writer, record+"; "+user.Approver, "checks: ['test ! -f T1.txt || "+record+"']"))
		ready(u, "Write it")
	}
	equal(t, "different names that compose accepts", u.Sh(u.Home, "grep -x '[a-z][a-z0-9_-]*' names | sort -u | wc -l"), "6")
}

func TestASeatHasAStashAndBranchesOfItsOwn(t *testing.T) {
	u := begin(t)
	owner, _ := puppets(u, "")
	u.Sh(u.Repo, "git tag -am One v1; git switch -qc other; echo private >>a.txt; git stash -q")
	before := u.Git("for-each-ref", "refs/heads", "refs/stash", "refs/tags")
	assign(u, owner)
	equal(t, "its branch and history", owner.Do("git branch --show-current; git describe"), "rig/T1\nv1")
	owner.Refused("No stash entries", "touch new.txt; git stash; git stash pop")
	owner.Submit("git checkout -q main && git add new.txt && git commit -qm Unreviewed")
	equal(t, "the candidate's files", u.Git("diff", "--name-only", "main", u.AwaitTask("T1", rig.Reviewing).Candidate), "new.txt")
	equal(t, "the user's refs", u.Git("for-each-ref", "refs/heads", "refs/stash", "refs/tags"), before)
	has(t, u.Sh(u.Seat("owner").Dir, "rig queue list"), "T1")
}

func TestChecksSeeWhatASparseCheckoutLeavesOut(t *testing.T) {
	u := begin(t)
	owner, _ := u.Puppet("owner"), u.Puppet("checker")
	u.InitRepo(map[string]string{
		"rig.yaml":  puppetPair + "checks: ['for t in */test.sh; do sh $t || exit; done']",
		"app/value": "1\n", "app/test.sh": "true\n", "lib/test.sh": "grep 1 app/value\n",
	})
	u.Git("sparse-checkout", "set", "app")
	u.Rig("up", "-d")
	assign(u, owner)
	owner.Submit("test ! -e lib && echo 2 >app/value")
	owner.Next(rig.KindFix)
}

func TestALinkOutIsRefusedAndNewFilesArePointedOut(t *testing.T) {
	u := begin(t)
	owner, checker := puppets(u, "checks: ['true']")
	assign(u, owner)
	submit := user.Call("submit", `{"message": "Change it"}`)
	owner.Do("echo more >>a.txt; touch repro.py; ln -s " + u.Path("node_modules") + " node_modules")
	owner.Refused("may not lead out of the repository", submit)
	owner.Refused("node_modules -> "+u.Repo, "rig seat call check")
	has(t, owner.Do("rm node_modules; "+submit), "New files in the commit: repro.py.")
	has(t, checker.Next(rig.KindReview).Text, "New files: repro.py.")
}

func TestTheInboxOffersNoOverrideWhereNoCommitCouldBeMade(t *testing.T) {
	u := begin(t)
	u.Up(u.Pair(user.Writer, user.Approver, "rounds: 1"))
	u.Write(".git/hooks/pre-commit", "#!/bin/sh\necho never; false\n")
	u.Rig("send", "Write it")
	item := u.AwaitItem(rig.NeedRounds)
	has(t, item.Text, "rig retry T1")
	lacks(t, item.Text, "--force")

	u.Write(".git/hooks/pre-commit", "#!/bin/sh\ngit symbolic-ref HEAD\n")
	u.Rig("retry", "T1")
	u.AwaitTask("T1", rig.Ready)
}

func TestWhatASeatLeavesRunningEndsWithItsAssignment(t *testing.T) {
	u := begin(t)
	// The lock stands for a port: the check needs it, and a server holds it for as long as it runs.
	const lock = `perl -e 'open F, ">", "$ENV{HOME}/port"; flock F, 6 or die "in use"; print "up\n"; close STDOUT; sleep shift'`
	u.Write(u.Bin+"/listen", "#!/bin/sh\nexec "+lock+" \"$@\"\n")
	owner, checker := puppets(u, "checks: ['test ! -f b.txt || listen 0']")
	owner.Do("sleep 765 & sleep 0.02") // from before the task, by more than the tick in which Linux counts
	assign(u, owner)
	has(t, owner.Do(`echo $(listen 981 &); sleep 982 & (setsid nohup sleep 983 >/dev/null 2>&1 &)
		touch b.txt; `+user.Call("submit", `{"message": "Add b"}`)+" | cat"), "up", "is submitted")
	equal(t, "the owner's processes", len(running(u, " 98")), 0)

	review := checker.Next(rig.KindReview)
	checker.Do("sleep 984 & " + user.Approval(review.Candidate))
	equal(t, "the reviewer's processes", len(running(u, " 98")), 0)

	assign(u, owner)
	owner.Do("sleep 985 &")
	u.Rig("cancel", "T2")
	u.Await("the cancelled task's process to end", func() bool { return len(running(u, " 98")) == 0 })
	equal(t, "the seat's own process", len(running(u, "sleep 765")), 1)
}

func TestATaskThatWaitsForAnothersCheckSaysSo(t *testing.T) {
	u := begin(t)
	u.Up(strings.Replace(u.Pair(user.Writer, user.Approver, "checks: ['test ! -f T1.txt || sleep 987']"), "owner: {", "owner: {count: 2, ", 1))
	u.Rig("send", "Hang")
	u.Await("the check", func() bool { return len(running(u, "sleep 987")) > 0 })
	u.Rig("send", "Wait")
	u.Await("a reason", func() bool { return u.Task("T2").Waiting != "" })
	for _, command := range []string{"show T2", "queue list", "log T2"} {
		has(t, u.Rig(strings.Fields(command)...), "waits for T1", "sleep 987", "rig cancel T1")
	}
	u.Rig("cancel", "T1")
	equal(t, "the reason afterwards", u.AwaitTask("T2", rig.Ready).Waiting, "")
}

func TestTheBaseIsCheckedWhileTheOwnerWorks(t *testing.T) {
	u := begin(t)
	owner, checker := puppets(u, "checks: ['echo no b.txt here; test -f b.txt']")
	assign(u, owner)
	has(t, u.AwaitItem(rig.NeedBaseFailing).Text, "already fails on main", "no b.txt here", "rig cancel T1")
	u.Refused(124, "still under way", "wait", "T1", "--unattended", "--timeout", "50ms")
	owner.Submit("touch b.txt")
	checker.Next(rig.KindReview)
	equal(t, "the inbox", len(u.Inbox()), 0)
}

func TestTheRunOnTheBaseGivesWayAndIsNotRepeatedForALandedCommit(t *testing.T) {
	u := begin(t)
	owner, checker := puppets(u, "checks: ['test -f b.txt || sleep 987; git rev-parse HEAD >>~/checked; test ! -f bad']")
	assign(u, owner)
	u.Await("the run on the base", func() bool { return len(running(u, "sleep 987")) > 0 })
	owner.Submit("touch b.txt")
	first := checker.Next(rig.KindReview).Candidate
	checker.Do(user.Approval(first))
	u.Rig("land", "T1")

	assign(u, owner)
	owner.Submit("touch bad")
	owner.Next(rig.KindFix)
	equal(t, "the commits that were checked", homeFile(u, "checked"), first+"\n"+u.Task("T2").Candidate+"\n")
}

func TestACheckThatFailsAndPassesOnTheSameFilesIsShownAsFlakyAndNeverRerun(t *testing.T) {
	for name, restart := range map[string]bool{"in one daemon": false, "across a restart": true} {
		t.Run(name, func(t *testing.T) {
			u := begin(t)
			const check = "test ! -f b.txt || ! mkdir ~/failed"
			owner, checker := puppets(u, fmt.Sprintf("checks: [%q]", check))
			assign(u, owner)
			owner.Submit("touch b.txt")
			owner.Next(rig.KindFix)
			lacks(t, u.Rig("show", "T1"), "flaky")
			if restart {
				kill(t, u, daemonProper)
			}
			owner.Submit("true")
			has(t, checker.Next(rig.KindReview).Text, "Flaky: `"+check+"`")
			has(t, u.Rig("show", "T1"), "passed (flaky)")
			has(t, u.Rig("report", "T1"), "Flaky", check)
		})
	}
}

func TestAMissingProgramIsNamedBeforeAnythingStarts(t *testing.T) {
	for name, c := range map[string]struct{ keys, cause, cure string }{
		"in setup":   {"setup: [absent sync]", "The setup line `absent sync` cannot run: `absent` is not on your PATH", "ln -s /bin/true ../bin/absent"},
		"in a check": {"checks: ['cd . && X=1 absent test']", "`absent` is not on your PATH", "ln -s /bin/true ../bin/absent"},
		"a module":   {"checks: [python3 -m absent]", "has no module `absent`", "touch absent.py; git add absent.py; git commit -qm Add"},
		"ignored":    {"checks: [mine]", "tools/mine in your checkout, which is neither committed nor under `copy:`", "echo 'copy: [tools]' >>rig.yaml"},
	} {
		t.Run(name, func(t *testing.T) {
			u := begin(t)
			u.InitRepo(map[string]string{"rig.yaml": u.Pair(user.Writer, user.Approver, c.keys), ".gitignore": "tools\n"})
			u.Write("tools/mine", "#!/bin/sh\n")
			u.Env = u.Env.With("PATH", u.Env.Get("PATH")+":"+u.Path("tools"))
			u.Refused(1, c.cause, "doctor")
			wantNothingStarted(t, u, 1, c.cause)
			u.Sh(u.Repo, c.cure)
			has(t, u.Rig("doctor"), "ok    programs")
			u.Rig("up", "-d")
			ready(u, "Write it")
		})
	}
}

func TestAProgramThatSetupMayInstallIsOnlyMentioned(t *testing.T) {
	u := begin(t)
	u.Env = u.Env.With("PATH", u.Path("tools")+":"+u.Env.Get("PATH"))
	u.InitRepo(map[string]string{".gitignore": "tools\n", "rig.yaml": u.Pair(user.Writer, user.Approver, "setup: ['mkdir tools; ln -s /bin/true tools/later']\nchecks: [later]")})
	has(t, u.Rig("up", "-d"), "`later` is not on your PATH. That is fine if `setup` installs it.")
	ready(u, "Write it")
}

func TestWorkThatBreaksSetupGoesBackToItsOwner(t *testing.T) {
	for name, checks := range map[string]string{"with checks": "checks: ['true']", "without": ""} {
		t.Run(name, func(t *testing.T) {
			u := begin(t)
			owner, checker := puppets(u, "setup: [cat a.txt]\n"+checks)
			assign(u, owner)
			owner.Submit("mv a.txt b.txt")
			has(t, owner.Next(rig.KindFix).Text, "cat a.txt", "No such file")
			owner.Submit("cp b.txt a.txt")
			checker.Do(user.Approval(checker.Next(rig.KindReview).Candidate))
			u.Rig("land", "T1")
			u.Rig("verify", "--strict", "HEAD~1..HEAD")
		})
	}
}
