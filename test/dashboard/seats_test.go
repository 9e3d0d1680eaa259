package dashboard

import (
	"fmt"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"rig/rig"
	"rig/test/user"
)

const shells = `seats:
  one: {role: none, harness: terminal, command: "PS1='one$ ' exec bash --norc"}
  two: {role: none, harness: terminal, command: "PS1='two$ ' exec bash --norc"}
`

func TestSeatsAreWatchedMessagedTypedIntoAndRestarted(t *testing.T) {
	t.Parallel()
	u := user.New(t)
	u.Up(shells)
	w := dashboard(t, u)
	w.see("▸one", "one$")
	w.fill("m", "Message to one", `seq 1 200; printf '\033[32mgreen\n'`)
	w.see("typed into one", "│200 ", "│green")
	if !regexp.MustCompile(`\x1b\[32m(\x1b\[49m)?green`).MatchString(w.colours()) {
		t.Fatalf("the output has lost its colour:\n%s", w.colours())
	}
	w.mouse(wheelUp, "│200 ")
	w.see("↑3")
	w.press("1", "g")
	w.see("┃1 ", "one ↑")
	w.press("G")
	w.see("┃green")

	w.press("BTab", "j")
	w.see("▸two", "two$")
	w.press("t")
	w.see("Typing into two", "two$")
	w.write("echo 界 $((6 * 7)) q")
	w.press("Enter")
	w.see("界 42 q")
	w.write("half a line")
	w.see("two$ half a line")
	w.press("C-q")
	w.lose("Typing into two")
	w.fill("m", "Message to two", "echo later")
	w.see("1 message held: there is unsent text")

	w.press("T")
	w.see("all seats", "green", "half a line")
	w.press("T")
	w.lose("all seats")

	w.press("o")
	w.lose("Queue")
	w.see("two$ half a line", "Ctrl-q")
	w.write("\x1b[13;2u") // Shift+Enter, which goes on as Ctrl-j: a shell runs the line
	w.see("half: command not found", "\nlater")
	w.press("C-q")
	w.see("Queue", "▸two")

	w.press("i")
	w.see("Interrupt two?")
	w.press("y")
	w.see("has no turn that rig can end")
	before := u.Seat("two").PID
	w.confirm("R", "Restart two?")
	u.Await("another process", func() bool { seat := u.Seat("two"); return seat.PID != before && seat.State == rig.SeatIdle })
	u.Rig("send", "two", "echo again $((1 + 1))")
	w.see("again 2")
}

func TestNoOutputOrSizeBreaksABoxAndAFloodFreezesNothing(t *testing.T) {
	t.Parallel()
	u := user.New(t)
	u.Up(`seats:
  odd: {role: none, harness: script, command: 'for i in $(seq 60); do printf "\033[41m界🙂👨‍👩‍👧❤️👍🏽e\314\201%0${i}d界界界界界界界界界界界界界界界界\n"; done; echo end; exec sleep 1000'}
  flood: {role: none, harness: script, command: 'read -r _ < "$HOME/go"; exec seq 1 100000000000'}
`)
	start := u.Fifo("go")
	u.Rig("restart", "flood")
	w := openWindow(t, u, "window", 120, 40, "NO_COLOR=1 rig tui")
	for _, size := range [][2]int{{80, 24}, {200, 50}, {61, 19}, {120, 40}} {
		w.see("│end")
		w.resize(size[0], size[1])
	}
	for _, colour := range []string{"[3", "[4", "[9"} {
		if screen := strings.NewReplacer("\x1b[39m", "", "\x1b[49m", "").Replace(w.colours()); strings.Contains(screen, "\x1b"+colour) {
			t.Fatalf("there is colour under NO_COLOR:\n%q", screen)
		}
	}

	fmt.Fprintln(start)
	w.press("Tab", "j")
	w.see("▸flood")
	first := w.until("numbers", func(screen string) bool {
		return !strings.Contains(screen, "printed nothing") && !strings.Contains(screen, "Waiting for its screen") && !strings.Contains(screen, "│end")
	})
	w.until("more numbers", func(screen string) bool { return screen != first })
	// Watching, switching and restarting in a flood are what can bring a tmux server down.
	server := u.Tmux("display-message", "-p", "#{pid}")
	for range 8 {
		w.press("k", "j")
		u.Rig("restart", "flood")
		u.AwaitSeat("flood", rig.SeatIdle)
		fmt.Fprintln(start)
	}
	w.press("k")
	if w.see("▸odd", "│end"); u.Tmux("display-message", "-p", "#{pid}") != server {
		t.Fatal("it is another tmux server now")
	}
}

func TestTheSharedDashboardTakesTwoViewersAndOutlivesTheDaemon(t *testing.T) {
	t.Parallel()
	u := user.New(t)
	u.InitRepo(map[string]string{"rig.yaml": shells})
	outside := openWindow(t, u, "outside", 120, 40, "rig up; echo detached; read -r _; rig tui --shared")
	outside.see("Queue", "one$", "q detach")
	inside := openWindow(t, u, "inside", 120, 40, `tmux new-session -s mine "echo my own work; exec sh"`)
	inside.see("my own work")
	inside.press("rig tui --shared", "Enter")
	inside.see("Queue", "one$")

	outside.press("5")
	inside.see("Team of")
	inside.press("Escape")
	outside.see("one$")

	// Only the one who asks goes to the seat, and one key brings them back.
	inside.press("o")
	inside.lose("Queue")
	inside.see("one$", "Ctrl-q")
	outside.see("Queue")
	inside.press("C-q")
	inside.see("Queue")

	// Within one second, which is all that tmux's formats can tell apart.
	inside.press("5")
	outside.see("Team of")
	outside.press("q")
	outside.see("detached")
	inside.press("1")
	inside.see("one$")
	inside.press("C-b", "d")
	inside.see("my own work")
	outside.press("Enter")
	outside.see("Queue")

	for _, p := range u.Processes() {
		if strings.Contains(strings.Join(p.Argv, " "), "daemon --serve") {
			if err := syscall.Kill(p.PID, syscall.SIGKILL); err != nil {
				t.Fatal(err)
			}
		}
	}
	u.Rig("send", "one", "echo still $((2 + 3))")
	outside.see("still 5", "message one")

	local := dashboard(t, u)
	u.Rig("down")
	outside.see("back at the shell")
	local.see("The rig is down")
	if keys := u.Tmux("list-keys"); strings.Contains(keys, "-T rig") {
		t.Fatalf("rig's keys are left in the user's server:\n%s", keys)
	}
	u.Rig("up", "-d")
	local.see("one$", "○ idle")
}
