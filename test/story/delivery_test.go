package story

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"rig/proc"
	"rig/rig"
	"rig/test/user"
)

const bash = "exec env PS1='$ ' bash --noprofile --norc"

func editor(t *testing.T, traits ...string) string {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	return "exec " + proc.Quote(append([]string{self, editorArg}, traits...)...)
}

func terminalSeat(command string) string {
	return fmt.Sprintf("seats:\n  aide: {harness: terminal, role: none, command: %q}\n", command)
}

// prompts waits until an editor has had count prompts and no mail is left, and returns them all.
func prompts(u *user.User, seat string, count int) (got []string) {
	u.Await(fmt.Sprintf("%d prompts in %s", count, seat), func() bool {
		if u.Seat(seat).Mail > 0 {
			return false
		}
		got = nil
		for line := range strings.Lines(homeFile(u, seat+".prompts")) {
			var prompt string
			if json.Unmarshal([]byte(line), &prompt) == nil {
				got = append(got, prompt)
			}
		}
		return len(got) >= count
	})
	return got
}

func wantPrompts(t *testing.T, u *user.User, want ...string) {
	t.Helper()
	if got := prompts(u, "aide", len(want)); !slices.Equal(got, want) {
		t.Fatalf("got the prompts %.200q, want %.200q", got, want)
	}
}

func awaitWaiting(u *user.User, reason string) {
	u.Await("mail to wait because of "+reason, func() bool { return strings.Contains(u.Seat("aide").Waiting, reason) })
}

func TestALongMessageToASlowReaderKeepsItsEnterAndIsNotCalledDelivered(t *testing.T) {
	u := begin(t)
	u.Up(terminalSeat(editor(t, "slow")))
	u.AwaitScreen(u.Pane("aide"), "❯")
	long := strings.Repeat("0123456789 ", 4000) + "end"
	lacks(t, u.Rig("send", "aide", long), "delivered")
	u.Rig("send", "aide", "next")
	wantPrompts(t, u, long, "next")
}

func TestAMessageInMidTurnIsQueuedAndArrivesOnce(t *testing.T) {
	u := begin(t)
	gate := u.Fifo("gate")
	u.Up(terminalSeat(`while read -r line; do echo "$line" >> ~/got; echo working; head -n1 ~/gate; done`))
	u.Rig("send", "aide", "first")
	u.AwaitScreen(u.Pane("aide"), "working")
	has(t, u.Rig("send", "aide", "second"), "queued for aide", "not reading")
	equal(t, "read so far", homeFile(u, "got"), "first\n")
	fmt.Fprintln(gate)
	u.Await("the second line", func() bool { return u.Seat("aide").Mail == 0 && homeFile(u, "got") == "first\nsecond\n" })
}

func TestAScriptInMidTurnGetsItsMailAfterwardsInOrder(t *testing.T) {
	u := begin(t)
	aide := u.Puppet("aide")
	u.Up(lonePuppet)
	has(t, u.Rig("send", "aide", "first"), "queued for aide")
	equal(t, "message", aide.Next(rig.KindMessage).Text, "first")
	for _, text := range []string{"second", "third"} {
		equal(t, "answer", u.Rig("send", "aide", text), "queued for aide: the seat is working")
	}
	equal(t, "message", aide.Next(rig.KindMessage).Text, "second")
	equal(t, "message", aide.Next(rig.KindMessage).Text, "third")
	next := aide.Start("rig seat next")
	u.AwaitSeat("aide", rig.SeatIdle)
	equal(t, "answer", u.Rig("send", "aide", "fourth"), "delivered to aide")
	has(t, next().Stdout, `"text":"fourth"`)
}

func TestAMessageIsHeldUntilAStartingProgramIsReady(t *testing.T) {
	u := begin(t)
	gate := u.Fifo("gate")
	u.Up(terminalSeat("echo loading; head -n1 ~/gate; " + editor(t)))
	u.AwaitScreen(u.Pane("aide"), "loading")
	has(t, u.Rig("send", "aide", "early\nbird"), "queued for aide")
	lacks(t, u.Rig("capture", "aide"), "early")
	fmt.Fprintln(gate)
	wantPrompts(t, u, "early\nbird")
}

func TestAHalfTypedLineStaysUnsentAndTheMessageWaitsWithItsReason(t *testing.T) {
	for name, program := range map[string]string{"line editor": bash, "line mode": `while printf '$ '; read -r line; do eval "$line"; done`} {
		t.Run(name, func(t *testing.T) {
			u := begin(t)
			u.Up(terminalSeat(program))
			pane := u.Pane("aide")
			u.AwaitScreen(pane, "$")
			u.Tmux("send-keys", "-t", pane, "-l", "echo mine >> ~/got")
			u.AwaitScreen(pane, "~/got")
			has(t, u.Rig("send", "aide", "echo rig >> ~/got"), "queued for aide", "unsent text")
			has(t, u.Rig("ps"), "unsent text")
			equal(t, "screen", u.Rig("capture", "aide"), "$ echo mine >> ~/got")
			u.Tmux("send-keys", "-t", pane, "Enter")
			u.Await("both lines", func() bool { return homeFile(u, "got") == "mine\nrig\n" })
		})
	}
}

func TestTypingAheadOfTheFirstPromptIsADraftToo(t *testing.T) {
	u := begin(t)
	gate := u.Fifo("gate")
	u.Up(terminalSeat("head -n1 ~/gate; " + bash))
	pane := u.Pane("aide")
	u.Tmux("send-keys", "-t", pane, "-l", "echo mine")
	fmt.Fprintln(gate)
	u.AwaitScreen(pane, "$ echo mine")
	u.Rig("send", "aide", "echo rig")
	awaitWaiting(u, "unsent text")
	lacks(t, u.Rig("capture", "aide"), "echo rig")
}

func TestNoKeyIsPressedInADialogAndTheSeatShowsThatItNeedsTheUser(t *testing.T) {
	u := begin(t)
	u.Up(terminalSeat(editor(t, "dialog")))
	u.AwaitScreen(u.Pane("aide"), "2. No")
	has(t, u.Rig("send", "aide", "1"), "queued for aide")
	has(t, u.AwaitItem(rig.NeedInput).Text, "asking a question", "rig attach aide")
	equal(t, "state", u.Seat("aide").State, rig.SeatNeedsInput)
	u.Tmux("send-keys", "-t", u.Pane("aide"), "2")
	wantPrompts(t, u, "key 2", "1")
	u.Await("an empty inbox", func() bool { return len(u.Inbox()) == 0 })
}

func TestCopyModeIsLeftOpenAndTheMessageWaits(t *testing.T) {
	u := begin(t)
	u.Up(terminalSeat(editor(t)))
	pane := u.Pane("aide")
	u.AwaitScreen(pane, "❯")
	u.Tmux("copy-mode", "-t", pane)
	has(t, u.Rig("send", "aide", "hello"), "queued for aide", "copy mode")
	equal(t, "in copy mode", u.Tmux("display-message", "-p", "-t", pane, "#{pane_in_mode}"), "1")
	u.Tmux("copy-mode", "-q", "-t", pane)
	wantPrompts(t, u, "hello")
}

func TestADimSuggestionCountsAsAnEmptyInput(t *testing.T) {
	u := begin(t)
	u.Up(terminalSeat(editor(t, "suggesting")))
	u.AwaitScreen(u.Pane("aide"), "fix the tests")
	u.Rig("send", "aide", "hello")
	wantPrompts(t, u, "hello")
}

func TestSeveralLinesArriveAsOnePromptWithNoStrayMarkers(t *testing.T) {
	for _, trait := range []string{"bracketed", "plain"} {
		t.Run(trait, func(t *testing.T) {
			u := begin(t)
			u.Up(terminalSeat(editor(t, trait)))
			u.AwaitScreen(u.Pane("aide"), "❯")
			u.Rig("send", "aide", "one;\n\ttwo é 日本\n\n-three #{x} "+pasteEnd+";")
			wantPrompts(t, u, "one;\n\ttwo é 日本\n\n-three #{x} ␛[201~;")
		})
	}
}

func TestAProgramInLineModeGetsWholeLinesOrAFile(t *testing.T) {
	u := begin(t)
	u.Up(terminalSeat("exec cat > ~/got"))
	u.Rig("send", "aide", "one\ntwo")
	long := strings.Repeat("x", 5000)
	u.Rig("send", "aide", long)
	u.Await("both messages", func() bool { return strings.HasSuffix(homeFile(u, "got"), ".md\n") })
	got := homeFile(u, "got")
	equal(t, "first message", got[:len("one\ntwo\n")], "one\ntwo\n")
	equal(t, "the file that it names", u.Read(strings.TrimSpace(got[strings.LastIndex(got, " "):])), long)
}

func TestSeatsMessagedAtOnceEachGetTheirOwnTextOnceAndInOrder(t *testing.T) {
	u := begin(t)
	u.Up(fmt.Sprintf("seats:\n  aide: {harness: terminal, role: none, count: 3, command: %q}\n", editor(t)))
	seats := []string{"aide-1", "aide-2", "aide-3"}
	texts := func(seat, sender string) []string {
		return []string{sender + " to " + seat + "\n1", sender + " to " + seat + "\n2", sender + " to " + seat + "\n3"}
	}
	var senders sync.WaitGroup
	for _, seat := range seats {
		u.AwaitScreen(u.Pane(seat), "❯")
	}
	for _, seat := range seats {
		for _, sender := range []string{"ann", "bob"} {
			senders.Go(func() {
				for _, text := range texts(seat, sender) {
					if out, err := u.Command("rig", "send", seat, text).CombinedOutput(); err != nil {
						t.Errorf("%v: %s", err, out)
					}
				}
			})
		}
	}
	senders.Wait()
	for _, seat := range seats {
		got := prompts(u, seat, 6)
		slices.SortStableFunc(got, func(a, b string) int { return strings.Compare(a[:3], b[:3]) })
		if want := append(texts(seat, "ann"), texts(seat, "bob")...); !slices.Equal(got, want) {
			t.Errorf("%s got %q, want %q", seat, got, want)
		}
	}
}

func TestATerminalSeatCanOwnATask(t *testing.T) {
	u := begin(t)
	owner := `while read -r line; do case $line in Implement*) echo new > b.txt; rig seat call submit '{"message": "Add b"}';; esac; done`
	u.Up(fmt.Sprintf("seats:\n  owner: {harness: terminal, command: %q}\n  checker: {harness: script, command: %s}\n", owner, u.Script("checker", user.Approver)))
	u.Rig("land", ready(u, "Add b"))
	equal(t, "b.txt", u.Read("b.txt"), "new\n")
}
