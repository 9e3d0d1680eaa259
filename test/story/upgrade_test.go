package story

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rig/proc"
	"rig/rig"
	"rig/test/sandbox"
	"rig/test/user"
)

const replacedDaemon = "Replaced the daemon"

// release installs rig at path as a package manager would. It is newer by its hours, and ends in its label.
func release(t *testing.T, u *user.User, path string, hours int) string {
	t.Helper()
	path = filepath.Join(u.Root, path)
	// Not written by this process: a child that it forks meanwhile would keep the file from being run.
	made := u.Run("sh", "-c", `mkdir -p "${2%/*}" && cp "$1" "$2.new" && echo "release $3" >> "$2.new"`, "sh", sandbox.Rig(t), path, fmt.Sprint(hours))
	equal(t, "copying rig: "+made.Stderr, made.Exit, 0)
	must(t, os.Chtimes(path+".new", time.Time{}, time.Now().Add(time.Duration(hours-24)*time.Hour)))
	must(t, os.Rename(path+".new", path))
	return path
}

func TestANewerBinaryReplacesTheDaemonAndKeepsTheSeats(t *testing.T) {
	u := begin(t)
	first, older := release(t, u, "usr/rig", 1), release(t, u, "older/rig", 0)
	u.Link("rig", first)
	gate := u.Fifo("gate")
	u.Env = u.Env.With("FROM_UP", "only-in-memory")
	owner, checker := puppets(u, "checks: ['test -f b.txt || exit 0; echo $FROM_UP >> ~/runs; head -n1 ~/gate']\n")
	u.Env = u.Env.Without("FROM_UP")
	assign(u, owner)
	owner.Submit("echo b > b.txt")
	u.Await("the check", func() bool { return homeFile(u, "runs") != "" })
	pids := func() string { return fmt.Sprint(u.Seat("owner").PID, u.Seat("checker").PID) }
	before := pids()
	upgrades := func() int { return strings.Count(u.Rig("log"), replacedDaemon) }
	replaces := func(binary string, label int) {
		t.Helper()
		result := u.Run(binary, "queue", "list")
		has(t, result.Stdout, "checking")
		has(t, result.Stderr, replacedDaemon, binary)
		equal(t, "lines on stderr", strings.Count(result.Stderr, "\n"), 1)
		equal(t, "the seats' pids", pids(), before)
		has(t, owner.Do(`tail -c 12 "$(command -v rig)"`), fmt.Sprint("release ", label))
		u.Await("the check to run again, in the environment of rig up", func() bool {
			return homeFile(u, "runs") == strings.Repeat("only-in-memory\n", label)
		})
	}

	replaces(release(t, u, "usr/rig", 2), 2)
	equal(t, "parents that were replaced", len(running(u, "--inherit")), 1)

	elsewhere := release(t, u, "new place/rig", 3)
	owner.Do(proc.Quote(elsewhere, "ps"))
	owner.Do("env -u RIG_SEAT -u " + proc.MarkVar + " " + proc.Quote(elsewhere, "ps"))
	equal(t, "upgrades after a seat's calls", upgrades(), 1)
	replaces(elsewhere, 3)
	for _, binary := range []string{older, first, elsewhere} {
		result := u.Run(binary, "ps")
		equal(t, "what "+binary+" says", fmt.Sprint(result.Exit, result.Stderr), "0")
	}
	equal(t, "upgrades", upgrades(), 2)

	kill(t, u, daemonParent)
	replaces(release(t, u, "new place/rig", 4), 4)

	// Its binary is gone, and the parent still brings the daemon back.
	must(t, os.Remove(elsewhere))
	kill(t, u, daemonProper)
	u.Await("the check to run again", func() bool { return homeFile(u, "runs") == strings.Repeat("only-in-memory\n", 5) })
	fmt.Fprintln(gate)
	checker.Do(user.Approval(checker.Next(rig.KindReview).Candidate))
	u.Rig("land", "T1")
	equal(t, "the seats' pids", pids(), before)
	equal(t, "files with the environment", u.Run("grep", "-rl", "only-in-memory", stateRoot(u)).Stdout, "")
	equal(t, "command lines with it", len(running(u, "only-in-memory")), 0)
	u.Rig("down")
	awaitNoProcess(t, u)
}
