package story

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"rig/proc"
	"rig/rig"
	"rig/rig/api"
	"rig/rig/project"
	"rig/test/user"
)

const handoffDocument = ".rig/handoff/handoff.json"

// computer is one person's clone and rig, with seats that the test steers.
type computer struct {
	*user.User
	t                       *testing.T
	owner, checker, planner *user.Puppet
}

// twoComputers shares a repository between two rigs that are up. more may add a planner's seat.
func twoComputers(t *testing.T, more string, files map[string]string) (desktop, laptop computer) {
	desktop.User, laptop.User = begin(t), user.New(t)
	files["rig.yaml"], files["a.txt"] = puppetPair+more, "one\ntwo\nthree\n"
	desktop.InitRepo(files)
	desktop.Share(laptop.User)
	for _, c := range []*computer{&desktop, &laptop} {
		c.t, c.owner, c.checker, c.planner = t, c.Puppet("owner"), c.Puppet("checker"), c.Puppet("planner")
		c.Rig("up", "-d")
	}
	return desktop, laptop
}

const puppetPlanner = "  planner: {" + user.PuppetSeat + "}\n"

// handOff writes a handoff, and runs the command that it prints.
func (c computer) handOff(args ...string) api.Handoff {
	c.t.Helper()
	h := user.JSON[api.Handoff](c.User, append([]string{"handoff", "write"}, args...)...)
	c.Git(strings.Fields(h.Push)[1:]...)
	return h
}

// blocked runs a handoff command, which must be refused with this code, and returns its message.
func (c computer) blocked(code string, args ...string) string {
	c.t.Helper()
	result := c.Try(append([]string{"handoff", args[0], "--json"}, args[1:]...)...)
	var h api.Handoff
	if err := json.Unmarshal([]byte(result.Stdout), &h); err != nil || result.Exit != 1 || h.Status != api.HandoffBlocked || h.ReasonCode != code {
		c.t.Fatalf("rig handoff %q: want %s, got exit %d\n%s%s", args, code, result.Exit, result.Stdout, result.Stderr)
	}
	has(c.t, result.Stdout, `"safeToResume":false,"nextCommand":null`)
	return h.Message
}

func TestAHandoffGoesToTheLaptopAndComesBack(t *testing.T) {
	desktop, laptop := twoComputers(t, "checks: [test -f a.txt]\ncopy: [.env]\n", map[string]string{})
	desktop.Write(".env", "secret\n")
	laptop.Write(".env", "secret\n")
	desktop.Rig("send", "Write three parts")
	desktop.owner.Next(rig.KindImplement)
	desktop.Rig("send", "--after", "T1", "Build on them")
	desktop.owner.Do("echo first > first.txt")
	desktop.Write("a.txt", "mine\n")
	checkout := desktop.Git("status", "--porcelain", "--branch")

	first := desktop.handOff("T1")
	equal(t, "the command", first.Push, "git push origin rig/T1")
	equal(t, "the code", first.ReasonCode, "HANDOFF_WRITTEN_NOT_PUBLISHED")
	equal(t, "the checkout", desktop.Git("status", "--porcelain", "--branch"), checkout)
	equal(t, "the last commit", desktop.Git("show", "--format=", "--name-only", "rig/T1"), handoffDocument)
	equal(t, "the work", desktop.Git("diff", "--name-only", "main", "rig/T1^"), ".rig/handoff/task.md\nfirst.txt")
	has(t, desktop.AwaitItem(rig.NeedHandoff).Text, "T1 is paused", "rig retry T1")
	equal(t, "a repeat", desktop.handOff("T1").Commit, first.Commit)
	has(t, desktop.blocked("HANDOFF_LOCAL_PROGRESS", "resume", "rig/T1"), "rig retry T1")
	has(t, desktop.blocked("REPOSITORY_NOT_PUBLISHABLE", "write", "T2"), "comes after T1")
	desktop.Git("checkout", "--quiet", "a.txt")

	// More work, with the rig down by the time it is written.
	desktop.Rig("retry", "T1")
	desktop.owner.Next(rig.KindImplement)
	desktop.owner.Do("echo more >> first.txt")
	desktop.Rig("down")
	desktop.handOff("T1")

	// The laptop has a commit of its own, and a task with the same id.
	commit(laptop.User, "laptop.txt", "mine\n")
	laptop.Git("push", "--quiet")
	laptop.Git("fetch", "--quiet")
	laptop.Rig("cancel", laptop.Rig("send", "--after", laptop.Rig("send", "review: other work"), "Other work"))
	laptop.Rig("cancel", "T1")
	equal(t, "the new task", laptop.Rig("handoff", "resume", "origin/rig/T1"), "T3")
	has(t, laptop.blocked("HANDOFF_LOCAL_PROGRESS", "resume", "rig/T1"), "T3")
	has(t, laptop.owner.Next(rig.KindImplement).Text, "Write three parts", "Begun on another computer")
	equal(t, "the files", laptop.owner.Do("cat first.txt laptop.txt; ls -d .rig 2>/dev/null; true"), "first\nmore\nmine")
	laptop.owner.Do("echo second > second.txt")
	equal(t, "its branch", laptop.handOff("T3").Branch, "rig/T1")

	desktop.Git("fetch", "--quiet")
	has(t, desktop.blocked("HANDOFF_UPSTREAM_DIVERGED", "write", "T1"), "rig handoff resume origin/rig/T1")
	desktop.blocked("HANDOFF_UPSTREAM_DIVERGED", "resume", "rig/T1")
	has(t, desktop.blocked("HANDOFF_BRANCH_BEHIND", "resume", "origin/rig/T1"), "git pull")
	desktop.Git("pull", "--quiet")
	stray := filepath.Join(desktop.Seat("owner").Dir, "stray.txt")
	desktop.Write(stray, "typed since\n")
	has(t, desktop.blocked("HANDOFF_LOCAL_PROGRESS", "resume", "origin/rig/T1"), "has been edited")
	must(t, os.Remove(stray))
	equal(t, "the task that is back", desktop.Rig("handoff", "resume", "origin/rig/T1"), "T3")
	has(t, desktop.AwaitTask("T1", rig.Cancelled).Reason, "goes on as T3")
	desktop.handOff("T3")
	desktop.Rig("retry", "T3")

	desktop.Rig("up", "-d")
	equal(t, "the owner's task", desktop.owner.Next(rig.KindImplement).Task.String(), "T3")
	desktop.owner.Submit("echo third > third.txt")
	approveAll(desktop.checker)
	desktop.AwaitTask("T3", rig.Ready)
	desktop.Rig("land", "T3")
	equal(t, "what landed", desktop.Git("show", "--format=", "--no-notes", "--name-only"), "first.txt\nsecond.txt\nthird.txt")
	has(t, desktop.Rig("verify", "HEAD^.."), "1 verified")
	equal(t, "the task after it", desktop.owner.Next(rig.KindImplement).Task.String(), "T2")
	has(t, desktop.blocked("HANDOFF_LOCAL_PROGRESS", "resume", "origin/rig/T1"), "landed here already")
	desktop.blocked("REPOSITORY_NOT_PUBLISHABLE", "write", "T3")
	has(t, desktop.blocked("HANDOFF_COLLISION", "write", "T2", "--branch", "rig/T1"), "--branch")
	equal(t, "a task whose handoff was refused", desktop.Task("T2").State, rig.Implementing)
}

func TestAHandoffBringsItsPlanAndUnpushedCommitsButNoApproval(t *testing.T) {
	desktop, laptop := twoComputers(t, puppetPlanner, map[string]string{})
	unpushed := commit(desktop.User, "unpushed.txt", "never pushed\n")
	desktop.Rig("send", "Change the second line")
	agreeOn(desktop.planner, desktop.checker, "The plan of the evening.")
	desktop.owner.Next(rig.KindImplement)
	desktop.owner.Submit("printf 'one\\ndesktop\\nthree\\n' > a.txt")
	approveAll(desktop.planner, desktop.checker)
	approved := desktop.AwaitTask("T1", rig.Ready).Candidate

	for _, name := range []string{"main", "+main", "-f", "a..b", "a b"} {
		desktop.blocked("REPOSITORY_NOT_PUBLISHABLE", "write", "T1", "--branch="+name)
	}
	desktop.Git("branch", "rig")
	desktop.blocked("HANDOFF_COLLISION", "write", "T1")
	desktop.Write(filepath.Join(desktop.Home, "sign"), "#!/bin/sh\n[ -f \"$0.key\" ] || exit 1\n. \"$0.key\"\ncat >/dev/null\nprintf '\\n[GNUPG:] SIG_CREATED x\\n' >&2\necho 'a signature'\n")
	desktop.Git("config", "gpg.program", filepath.Join(desktop.Home, "sign"))
	desktop.Git("config", "commit.gpgSign", "yes")
	has(t, desktop.blocked("REPOSITORY_NOT_PUBLISHABLE", "write", "T1", "--branch", "вечер"), "signing key", "rig retry T1")
	// With the key there, the daemon is killed in the middle of the first commit.
	daemon := running(desktop.User, daemonProper)[0].PID
	desktop.Write(filepath.Join(desktop.Home, "sign.key"), fmt.Sprintf(`: > "$0.key"; kill -9 %d`, daemon))
	has(t, strings.Join(desktop.handOff("T1", "--branch", "вечер").Warnings, ""), "1 commit that you have not pushed")
	has(t, desktop.Git("cat-file", "commit", "вечер")+desktop.Git("cat-file", "commit", "вечер^"), "gpgsig a signature\n\nHand off", "gpgsig a signature\n\nUnfinished")
	equal(t, "the same daemon", running(desktop.User, daemonProper)[0].PID == daemon, false)
	desktop.Refused(1, "not ready", "land", "T1")
	desktop.Rig("retry", "T1")
	equal(t, "the candidate after the pause", desktop.AwaitTask("T1", rig.Ready).Candidate, approved)

	commit(laptop.User, "a.txt", "one\nlaptop\nthree\n")
	laptop.Git("fetch", "--quiet")
	has(t, laptop.Try("handoff", "resume", "вечер").Stderr, unpushed[:10], "conflicts with main in a.txt")
	has(t, agreeOn(laptop.planner, laptop.checker, "The plan of the morning.").Text, "The plan of the evening.", "Revise it", "+desktop", "+never pushed")
	fix := laptop.owner.Next(rig.KindFix).Text
	has(t, fix, "The plan of the morning.", "conflicts with that in: a.txt", unpushed[:10])
	lacks(t, fix, "The plan of the evening.")
	laptop.Refused(1, "not ready", "land", "T1")
	laptop.owner.Submit("printf 'one\\nboth\\nthree\\n' > a.txt")
	has(t, laptop.planner.Next(rig.KindReview).Text, "+never pushed", "+both")
	has(t, laptop.Rig("report", "T1"), "resumed from the handoff", "had not pushed: "+unpushed[:10])
}

// forge changes the work's commit with a shell line, and publishes a document that names the result.
func forge(edit string) string {
	return `old=$(git rev-parse HEAD^) && sed "s/$old/NEW/" ` + handoffDocument + ` > ../document && git reset -q --hard HEAD^ && ` + edit +
		` && git add -A && git commit -q --amend --no-edit && sed "s/NEW/$(git rev-parse HEAD)/" ../document > ` + handoffDocument + ` && git add -A && git commit -qm Forged`
}

// refusesEach changes the fetched branch rig/T1 with each shell line in turn, and expects the code before it.
func (c computer) refusesEach(cases [][2]string) {
	c.t.Helper()
	for _, each := range cases {
		if result := c.Run("sh", "-c", "git checkout -q -B rig/T1 origin/rig/T1 && "+each[1]+" && git checkout -q main"); result.Exit != 0 {
			c.t.Fatalf("%s: %s", each[1], result.Stderr)
		}
		c.blocked(each[0], "check", "rig/T1")
	}
	c.blocked(cases[len(cases)-1][0], "resume", "rig/T1")
	c.Git("branch", "--quiet", "-D", "rig/T1")
}

// refusesWithoutASoundGit checks the fetched branch rig/T1 while git and the repository go from bad to worse.
func (c computer) refusesWithoutASoundGit() {
	c.t.Helper()
	has(c.t, c.Run("env", "PATH="+c.Home, filepath.Join(c.Bin, "rig"), "handoff", "check", "rig/T1").Stderr, "GIT_UNAVAILABLE")
	git, err := os.Readlink(filepath.Join(c.Bin, "git"))
	must(c.t, err)
	wrapper := filepath.Join(c.Home, "git")
	c.Link("git", wrapper)
	for _, each := range [][2]string{
		{"GIT_PROOF_UNAVAILABLE", "exit 128"},
		{"HANDOFF_HEAD_CHANGED", proc.Quote(git) + " update-ref refs/remotes/origin/rig/T1 main"},
	} {
		c.Write(wrapper, fmt.Sprintf("#!/bin/sh\ncase $* in *^@*) %s;; esac\nexec %s \"$@\"\n", each[1], proc.Quote(git)))
		c.blocked(each[0], "check", "rig/T1")
	}
	must(c.t, os.RemoveAll(c.Path(".git")))
	c.blocked("REPOSITORY_STATE_INVALID", "check", "rig/T1")
	c.blocked("REPOSITORY_STATE_INVALID", "resume", "rig/T1")
}

func TestAHandoffThatIsNotAsItWasWrittenIsRefused(t *testing.T) {
	desktop, laptop := twoComputers(t, puppetPlanner, map[string]string{".rig/templates/ours.yaml": "level: 2\nchecker: Be strict.\n"})
	desktop.Rig("send", "--template", "ours", "Write it")
	agreeOn(desktop.planner, desktop.checker, "A plan.")
	desktop.owner.Next(rig.KindImplement)
	desktop.owner.Do("echo half > b.txt && " + user.Call("ask", `{"question": "Which way?"}`))
	desktop.AwaitItem(rig.NeedQuestion)
	for _, c := range [][3]string{
		{"head -c 6000000 /dev/zero > big", "REPOSITORY_NOT_PUBLISHABLE", "rm big"},
		{"mkdir .rig/handoff && echo mine > .rig/handoff/notes", "HANDOFF_COLLISION", "rm -r .rig/handoff"},
		{"ln -s .. .rig/handoff", "HANDOFF_PATH_UNSAFE", "rm .rig/handoff"},
	} {
		desktop.owner.Do(c[0])
		desktop.blocked(c[1], "write", "T1")
		desktop.owner.Do(c[2])
	}
	desktop.handOff("T1")
	desktop.Refused(1, "rig retry T1", "answer", "T1", "Left")
	desktop.Rig("retry", "T1")
	equal(t, "the question after the pause", desktop.AwaitItem(rig.NeedQuestion).Text, "Which way?")

	laptop.blocked("HANDOFF_NOT_FOUND", "check", "rig/T1")
	laptop.Git("fetch", "--quiet")
	laptop.blocked("HANDOFF_NOT_FOUND", "check", "main")
	laptop.Git("branch", "copy", "origin/rig/T1")
	laptop.blocked("HANDOFF_BRANCH_CHANGED", "check", "copy")
	laptop.refusesEach([][2]string{
		{"HANDOFF_OUTDATED", "git commit -q --allow-empty -m Later"},
		{"HANDOFF_PUBLICATION_MIXED", "echo more >> b.txt && git commit -qa --amend --no-edit"},
		{"HANDOFF_CONTRACT_STALE", "echo more >> .rig/handoff/task.md && git commit -qam Later"},
		{"HANDOFF_CONTRACT_STALE", forge("echo more >> .rig/handoff/plan.md")},
		{"HANDOFF_SOURCE_UNREACHABLE", "git reset -q --soft main && git commit -qm Squashed"},
		{"HANDOFF_SCHEMA_INVALID", "echo {} > " + handoffDocument + " && git commit -qa --amend --no-edit"},
		{"HANDOFF_PATH_UNSAFE", "ln -sf task.md " + handoffDocument + " && git commit -qa --amend --no-edit"},
		{"HANDOFF_UPSTREAM_DIVERGED", "git commit -q --amend -m Reworded"},
		{"HANDOFF_REVIEW_MISSING", forge("rm .rig/handoff/plan-review.json")},
	})

	// It needs no rig, and changes nothing.
	third := user.New(t)
	third.Git("clone", "--quiet", "--depth=9", "--no-single-branch", "file://"+desktop.Git("remote", "get-url", "origin"), third.Repo)
	files := func() string { return third.Run("sh", "-c", `find . "$HOME" -type f -exec cksum {} + | sort`).Stdout }
	before := files()
	has(t, third.Rig("handoff", "check", "rig/T1", "--json"), `{"status":"PASS","reasonCode":"HANDOFF_PROVEN_NOT_EXECUTION","safeToResume":false,"nextCommand":null`)
	equal(t, "the files after a check", files(), before)
	computer{User: third, t: t}.refusesWithoutASoundGit()

	// A document cannot lower the review, or bring rules of its own. With no planner, the plan is only advice.
	laptop.Git("rm", "--quiet", "-r", ".rig")
	commit(laptop.User, "rig.yaml", puppetPair)
	laptop.Git("commit", "--quiet", "--message=Drop the template")
	laptop.Rig("up", "-d")
	has(t, laptop.Run("sh", "-c", `git checkout -q rig/T1 && sed 's/"level": 2/"level": 1/' `+handoffDocument+` > ../document && cp ../document `+handoffDocument+
		` && git commit -qa --amend --no-edit && git push -qf && git checkout -q main && rig handoff resume rig/T1`).Stderr, `no usable template "ours"`)
	has(t, laptop.owner.Next(rig.KindImplement).Text, "It is not locked", "A plan.")
	if task := laptop.Task("T1"); task.Level != 2 || task.Template != "code" || task.Plan != nil {
		t.Errorf("it has level %d, the template %s and the plan %v", task.Level, task.Template, task.Plan)
	}
}

// plannedStep is a project whose one STEP has a requirement, and holds a plan with its review.
func plannedStep(t *testing.T, path, requirement string) map[string]string {
	files := map[string]string{
		path:        user.Step(1, "requirements: [REQ-001]", "- command: `test -f b.txt`"),
		requirement: "---\nschema: 1\nid: REQ-001\nsteps: [STEP-001]\n---\n\n# REQ-001 — B\n\n## Requirement\n\nA file.\n\n## Rationale\n\nUse.\n\n## Acceptance\n\nIt is there.\n",
	}
	docs, err := project.Open(fstest.MapFS{path: {Data: []byte(files[path])}, requirement: {Data: []byte(files[requirement])}})
	must(t, err)
	basis, err := docs.Basis("STEP-001")
	must(t, err)
	records, err := docs.Record("STEP-001", project.Landing{Time: time.Now(), Plan: "The stored plan.", Basis: basis,
		PlanReviews: []rig.Review{{Seat: "checker", Decision: rig.Approve, Summary: "Sound."}}})
	must(t, err)
	for name, data := range records {
		files[name] = strings.Replace(string(data), "status: completed", "status: in_progress", 1)
	}
	return files
}

func TestAHandoffOfAStepHoldsOnlyUnderItsContract(t *testing.T) {
	path, requirement := user.StepPath(1), "docs/requirements/REQ-001-b.md"
	desktop, laptop := twoComputers(t, puppetPlanner, plannedStep(t, path, requirement))
	desktop.Rig("send", "--step", "STEP-001")
	has(t, desktop.owner.Next(rig.KindImplement).Text, "The stored plan.")
	desktop.owner.Do("echo half > b.txt")
	equal(t, "the STEP", desktop.handOff("T1").StepID, "STEP-001")

	laptop.Git("fetch", "--quiet")
	edit := func(file, from, to string) string {
		return fmt.Sprintf("sed 's/%s/%s/' %s > ../edited && cp ../edited %[3]s", from, to, file)
	}
	const later, unreview = " && git commit -qam Later", "git rm -qr planning/plan-reviews"
	laptop.refusesEach([][2]string{
		{"HANDOFF_STEP_CHANGED", edit(path, "The stored plan", "Another plan") + later},
		{"HANDOFF_CONTRACT_STALE", edit(requirement, "A file", "Two files") + later},
		{"CONTRACT_UNPROVEN", "rm " + requirement + later},
		{"PLAN_INVALID", "for report in planning/plan-reviews/*/*; do echo damaged > $report; done" + later},
		{"STEP_UNSAFE", "ln -sf ../../a.txt " + path + later},
		{"HANDOFF_REVIEW_MISSING", forge(unreview)},
	})
	// The new task reads its contract from the branch here, so that has to be the same too.
	for _, each := range [][2]string{
		{"HANDOFF_CONTRACT_STALE", edit(path, "the-scope-1", "a-wider-scope")},
		{"HANDOFF_CONTRACT_STALE", edit(path, "The stored plan", "Another plan")},
		{"STEP_NOT_IN_PROGRESS", edit(path, "in_progress", "cancelled")},
		{"HANDOFF_REVIEW_MISSING", unreview},
	} {
		equal(t, each[1], laptop.Run("sh", "-c", each[1]+later).Exit, 0)
		laptop.blocked(each[0], "resume", "origin/rig/T1")
		laptop.Git("reset", "--quiet", "--hard", "origin/main")
	}

	resumed := user.JSON[api.Handoff](laptop.User, "handoff", "resume", "origin/rig/T1")
	equal(t, "the code", resumed.ReasonCode, "HANDOFF_RESUMED_AS_NEW_TASK")
	id := resumed.Task.String()
	has(t, agreeOn(laptop.planner, laptop.checker, "The revised plan.").Text, "the-goal-1", "The stored plan.", "+half")
	laptop.owner.Next(rig.KindImplement)
	laptop.handOff(id)
	desktop.Git("fetch", "--quiet")
	id = desktop.Rig("handoff", "resume", "origin/rig/T1")
	has(t, agreeOn(desktop.planner, desktop.checker, "The last plan.").Text, "The revised plan.")
	desktop.owner.Next(rig.KindImplement)
	desktop.owner.Submit("echo whole >> b.txt")
	approveAll(desktop.planner, desktop.checker)
	desktop.AwaitTask(id, rig.Ready)
	desktop.Rig("land", id)
	has(t, desktop.Read(path), "status: completed", "The last plan.", "revision: 2")
	equal(t, "the handoff's files", desktop.Git("log", "--format=%h", "--", ".rig"), "")
}
