package story

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rig/proc"
	"rig/rig"
	"rig/test/user"
)

// holdOnce is a shell line that stands still the first time that it runs after arm.
const holdOnce = `if rm ~/armed 2>/dev/null; then echo yes > ~/held; read -r go < ~/gate; fi`

// arm returns the function that lets holdOnce go on.
func arm(u *user.User) (release func()) {
	gate := u.Fifo("gate")
	u.Write(filepath.Join(u.Home, "armed"), "")
	return func() { fmt.Fprintln(gate) }
}

func awaitHeld(u *user.User) { u.Await("the hold", func() bool { return homeFile(u, "held") != "" }) }

// slowToRead holds the first git that reads a file of this name.
func slowToRead(u *user.User, name string) (release func()) {
	u.Write(".git/info/attributes", name+" filter=slow\n")
	u.Git("config", "filter.slow.clean", holdOnce+"; exec cat")
	return arm(u)
}

// wrapTmux puts a script in the place of tmux. It has the real one as $tmux.
func wrapTmux(t *testing.T, u *user.User, script string) {
	t.Helper()
	tmux, err := os.Readlink(filepath.Join(u.Bin, "tmux"))
	must(t, err)
	wrapper := filepath.Join(u.Root, "slow-tmux")
	u.Write(wrapper, "#!/bin/sh\ntmux="+proc.Quote(tmux)+"\n"+script)
	u.Link("tmux", wrapper)
}

// begun starts a command of rig's. Its wait returns all that it has said.
func begun(t *testing.T, u *user.User, args ...string) (_ *os.Process, wait func() string) {
	t.Helper()
	var said bytes.Buffer
	cmd := u.Command(append([]string{"rig"}, args...)...)
	cmd.Stdout, cmd.Stderr = &said, &said
	must(t, cmd.Start())
	return cmd.Process, func() string {
		_ = cmd.Wait()
		return said.String()
	}
}

func TestAChangedOrFreshSeatIsRestartedEvenIfTheDaemonDiesMeanwhile(t *testing.T) {
	for name, change := range map[string][]string{"changed": {"new"}, "fresh": {"old", "--fresh", "aide"}} {
		t.Run(name, func(t *testing.T) {
			u := begin(t)
			// The first launch outlasts a signal, and so holds the restart up.
			file := func(version string) string {
				return "seats:\n  aide: {harness: script, role: none, command: " + fmt.Sprintf("%q",
					`[ -e ~/launches ] || trap 'echo yes > ~/held' TERM HUP; echo `+version+` >> ~/launches; while :; do tail -f /dev/null; done`) + "}\n"
			}
			u.Up(file("old"))
			u.Await("the first launch", func() bool { return homeFile(u, "launches") != "" })
			u.Write("rig.yaml", file(change[0]))
			up, wait := begun(t, u, append([]string{"up", "-d"}, change[1:]...)...)
			awaitHeld(u)
			must(t, up.Kill()) // or it would ask again
			wait()
			kill(t, u, daemonProper)
			u.Await("the second launch", func() bool { return homeFile(u, "launches") == "old\n"+change[0]+"\n" })
		})
	}
}

func TestAFreshSeatsGreetingIsNotTakenByItsOldProgram(t *testing.T) {
	u := begin(t)
	// Storing the lines after the first would give the old program the time to take that.
	u.Up(`seats:
  aide: {harness: script, role: none, startup: [first, a, b, c, d, e, last], command: 'while rig seat next; do :; done >> ~/$$.mail'}
`)
	for range 5 {
		seat := u.Seat("aide")
		mail := fmt.Sprint(seat.PID, ".mail")
		u.Await("the greeting", func() bool { return strings.Contains(homeFile(u, mail), "last") && u.Seat("aide").Mail == 0 })
		has(t, homeFile(u, mail), "first")
		u.Rig("up", "-d", "--fresh", "aide")
	}
}

func TestDownEndsAPaneThatIsBeingOpened(t *testing.T) {
	u := begin(t)
	wrapTmux(t, u, "case $* in *new-session*) "+holdOnce+`;; esac; exec "$tmux" "$@"`)
	u.InitRepo(map[string]string{"rig.yaml": "seats:\n  aide: {harness: terminal, role: none, command: exec cat}\n"})
	release := arm(u)
	_, up := begun(t, u, "up", "-d")
	awaitHeld(u)
	_, down := begun(t, u, "down")
	has(t, up(), "The rig is down")
	release()
	down()
	equal(t, "sessions", u.Run("tmux", "list-sessions").Stdout, "")
	awaitNoProcess(t, u)
}

func TestRunSaysThatItsTaskIsKeptWhenTheRigGoesDown(t *testing.T) {
	u := begin(t)
	owner, _ := puppets(u, "")
	_, run := begun(t, u, "run", "Change something")
	owner.Next(rig.KindImplement)
	u.Rig("down")
	has(t, run(), "The rig is down", "T1 is kept, so do not send it again")
}

func TestASecondCtrlCEndsARunThatHasNoTaskYet(t *testing.T) {
	u := begin(t)
	u.Up(u.Pair("", "", ""))
	u.Write("new.txt", "new\n")
	defer slowToRead(u, "new.txt")()
	run, wait := begun(t, u, "run", "--uncommitted", "Review this")
	awaitHeld(u)
	id, _ := proc.Identify(run.Pid)
	u.Await("it to end", func() bool { return run.Signal(os.Interrupt) == nil && !id.Alive() })
	wait()
}

func TestAFailedSeatThatIsBeingStartedAgainOutlivesTheDaemon(t *testing.T) {
	u := begin(t)
	u.InitRepo(map[string]string{"rig.yaml": fmt.Sprintf("seats:\n  aide: %s\nsetup: [test -e ~/gate, %q]\n", catSeat, holdOnce)})
	u.Refused(1, "test -e ~/gate", "up", "-d")
	arm(u)
	up, wait := begun(t, u, "up", "-d")
	awaitHeld(u)
	must(t, up.Kill())
	wait()
	kill(t, u, daemonProper)
	u.AwaitSeat("aide", rig.SeatIdle)
}

func TestADaemonThatStartsSparesTheGitOfALookAtARigThatIsDown(t *testing.T) {
	u := begin(t)
	owner, _ := puppets(u, "")
	assign(u, owner)
	owner.Do("echo written > new.txt")
	u.Rig("down")
	release := slowToRead(u, "new.txt")
	_, diff := begun(t, u, "diff", "T1")
	awaitHeld(u)
	u.Rig("gc", "--dry-run")
	release()
	has(t, diff(), "+written")
}
