package story

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"rig/proc"
	"rig/rig"
	"rig/test/user"
)

const daemonProper, daemonParent = "daemon --serve", "daemon --home"

// kill ends the world's one process of each description, at once, and waits for that.
func kill(t *testing.T, u *user.User, descriptions ...string) {
	t.Helper()
	for _, description := range descriptions {
		// A process that has forked but not yet become another program shows twice.
		var id proc.ID
		u.Await("one "+description, func() (alive bool) {
			if found := running(u, description); len(found) == 1 {
				id, alive = proc.Identify(found[0].PID)
			}
			return alive
		})
		must(t, syscall.Kill(id.PID, syscall.SIGKILL))
		must(t, id.Wait(t.Context()))
	}
}

func TestWhileTheRigIsDownLookingStartsNothingAndDecisionsWork(t *testing.T) {
	u := begin(t)
	u.Up(u.Pair(user.Writer, user.Approver, "checks: ['true']"))
	ready(u, "One")
	u.Rig("down")
	awaitNoProcess(t, u)
	for line, said := range map[string]string{
		"ps": "exited", "queue list": "ready", "show T1": "approve", "diff T1": "+T1", "inbox": "Nothing", "log": "stopped", "wait T1": "T1 ready",
	} {
		has(t, u.Rig(strings.Fields(line)...), said)
		equal(t, "processes after "+line, len(u.Processes()), 0)
	}
	u.Refused(1, "rig is down", "capture", "owner")

	has(t, u.Try("send", "Two").Stderr, "T2 waits for `rig up`")
	u.Refused(1, "rig is down", "wait", "T2")
	u.Rig("cancel", u.Rig("send", "Three"))
	equal(t, "answer", u.Rig("send", "owner", "Hello"), "queued for owner: the rig is down")
	commit(u, "b.txt", "b\n")
	has(t, u.Rig("land", "T1"), "T1 landed")
	u.Rig("down")
	awaitNoProcess(t, u)

	u.Rig("up", "-d")
	u.Rig("wait", "T2")
	equal(t, "copies of the message", strings.Count(homeFile(u, "owner.mail"), "Hello"), 1)
	equal(t, "state", u.Task("T3").State, rig.Cancelled)
}

func TestUpAgainAppliesChangesAndLeavesOtherSeatsRunning(t *testing.T) {
	u := begin(t)
	seat := func(name, says string) string {
		return fmt.Sprintf("  %s: {harness: terminal, role: none, command: echo %s; exec cat}\n", name, says)
	}
	u.Up("seats:\n" + seat("same", "a") + seat("changed", "old") + seat("removed", "a") + seat("died", "a"))
	same, removed := u.Seat("same"), u.Seat("removed")
	u.Tmux("kill-session", "-t", u.Pane("died"))
	equal(t, "seat in the inbox", u.AwaitItem(rig.NeedRestart).Seat, "died")
	equal(t, "answer", u.Rig("send", "died", "kept"), "queued for died: the seat has exited; `rig up` starts it again")

	u.Write("rig.yaml", "seats: [")
	u.Refused(2, "rig.yaml:", "up", "-d")
	u.Write("rig.yaml", "seats:\n"+seat("same", "a")+seat("changed", "new")+seat("added", "here")+seat("died", "a"))
	u.Rig("up", "-d")
	equal(t, "the untouched seat", u.Seat("same").PID, same.PID)
	u.AwaitScreen(u.Pane("changed"), "new")
	u.AwaitScreen(u.Pane("added"), "here")
	u.AwaitScreen(u.Pane("died"), "kept\nkept")
	lacks(t, u.Rig("ps")+u.Tmux("list-sessions"), "removed")
	_, alive := proc.Identify(removed.PID)
	equal(t, "the removed seat runs", alive, false)
	equal(t, "inbox", len(u.Inbox()), 0)
}

func TestTheTaskOfARemovedOwnerGoesToAnotherWithItsEdits(t *testing.T) {
	u := begin(t)
	owner, _ := puppets(u, "")
	assign(u, owner)
	owner.Do("echo half > b.txt")
	heir := u.Puppet("heir")
	u.Write("rig.yaml", strings.Replace(puppetPair, "owner: {", "heir: {role: owner, ", 1))
	u.Rig("up", "-d")
	heir.Next(rig.KindImplement)
	equal(t, "the work", heir.Do("cat b.txt"), "half")
}

func TestSeatsAndWorkOutliveAKilledDaemon(t *testing.T) {
	for name, victims := range map[string][]string{"alone": {daemonProper}, "with its parent": {daemonParent, daemonProper}} {
		t.Run(name, func(t *testing.T) {
			u := begin(t)
			gate := u.Fifo("gate")
			owner, checker := puppets(u, "checks: [test -f b.txt || exit 0; echo run >> ~/runs; head -n1 ~/gate]\n")
			assign(u, owner)
			pid := u.Seat("owner").PID
			u.Rig("send", "owner", "Hello")
			kill(t, u, victims...)
			submitted := owner.Start("echo b > b.txt && " + submit)
			equal(t, "pid", u.Seat("owner").PID, pid)
			equal(t, "exit of submit", submitted().Exit, 0)
			equal(t, "message", owner.Next(rig.KindMessage).Text, "Hello")

			u.Await("the check", func() bool { return homeFile(u, "runs") == "run\n" })
			kill(t, u, victims...)
			u.Rig("ps")
			u.Await("the check to run again", func() bool { return homeFile(u, "runs") == "run\nrun\n" })
			fmt.Fprintln(gate)
			checker.Do(user.Approval(checker.Next(rig.KindReview).Candidate))
			u.Rig("land", "T1")
			equal(t, "mail left", u.Seat("owner").Mail, 0)
			u.Rig("down")
			awaitNoProcess(t, u)
		})
	}
}

func TestAfterARebootSeatsShowAsDownAndUpRestoresEverything(t *testing.T) {
	u := begin(t)
	owner, _ := puppets(u, "")
	assign(u, owner)
	owner.Do("echo half > b.txt")
	u.Rig("send", "owner", "Hello")
	kill(t, u, daemonParent, daemonProper)
	u.Tmux("kill-server")
	awaitNoProcess(t, u)
	equal(t, "state", u.Seat("owner").State, rig.SeatExited)
	awaitNoProcess(t, u)
	u.Rig("up", "-d")
	equal(t, "message", owner.Next(rig.KindMessage).Text, "Hello")
	owner.Next(rig.KindImplement)
	equal(t, "the work", owner.Do("cat b.txt"), "half")
}

func TestCommandsThatRaceShareOneDaemon(t *testing.T) {
	u := begin(t)
	u.InitRepo(map[string]string{"rig.yaml": u.Pair(user.Writer, user.Approver, "")})
	together := func(args ...string) []string {
		outputs := make([]string, 6)
		var all sync.WaitGroup
		for i := range outputs {
			all.Go(func() {
				out, err := u.Command(append([]string{"rig"}, args...)...).CombinedOutput()
				if outputs[i] = firstWord(string(out)); err != nil {
					t.Errorf("rig %q: %v\n%s", args, err, out)
				}
			})
		}
		all.Wait()
		slices.Sort(outputs)
		return outputs
	}
	together("up", "-d")
	u.Await("one daemon", func() bool { return len(running(u, daemonProper)) == 1 && len(running(u, daemonParent)) == 1 })
	equal(t, "sessions", len(strings.Fields(u.Tmux("list-sessions", "-F", "#S"))), 2)
	together("down")
	equal(t, "ids", strings.Join(together("send", "Write it"), " "), "T1 T2 T3 T4 T5 T6")
	awaitNoProcess(t, u)
}

func firstWord(text string) string { return append(strings.Fields(text), "")[0] }

func TestDownEndsAllThatRigStartedAndNothingOfTheUsers(t *testing.T) {
	u := begin(t)
	owner, _ := puppets(u, "checks: [sleep 987]\n")
	// On the server that rig itself started.
	u.Tmux("new-session", "-d", "-s", "mine", "sleep 654")
	assign(u, owner)
	owner.Submit("echo b > b.txt")
	owner.Do(`(trap '' HUP; perl -MPOSIX -e 'setsid; exec "sleep", 986' &)`)
	u.Await("the children", func() bool { return len(running(u, "sleep 986")) > 0 && len(running(u, "sleep 987")) > 0 })
	u.Rig("down")
	equal(t, "children left", len(running(u, "sleep 98")), 0)
	equal(t, "daemons left", len(running(u, "daemon --")), 0)
	equal(t, "sessions", u.Tmux("list-sessions", "-F", "#S"), "mine")
	u.Tmux("kill-session", "-t", "=mine")
	awaitNoProcess(t, u)
}
