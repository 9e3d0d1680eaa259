package harness_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"rig/rig"
	"rig/test/model"
)

// owner starts a rig whose owner is h, and waits for that seat's screen.
func owner(t *testing.T, h harness) (s *stage, pane string) {
	s = newStage(t)
	s.install(h)
	s.Up(s.soloRig(h, "", ""))
	pane = s.Pane("owner")
	s.AwaitScreen(pane, "owner")
	return s, pane
}

// draft leaves text in the input box. It is pasted: after keys as fast as a test's, Codex takes Enter for a new line.
func (s *stage) draft(pane, text string) {
	s.t.Helper()
	s.Tmux("set-buffer", text, ";", "paste-buffer", "-p", "-t", pane)
	s.AwaitScreen(pane, text)
}

// press repeats a key until done: a dialog ignores the keys of its first moments.
func (s *stage) press(pane, key, what string, done func() bool) {
	s.t.Helper()
	s.Await(what, func() bool {
		if done() {
			return true
		}
		s.Tmux("send-keys", "-t", pane, key)
		return false
	})
}

func TestMessagesArriveOnceAndDisturbNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, h harness) {
		s, pane := owner(t, h)

		s.draft(pane, "half a thought")
		s.ask("owner", "sent-over-a-draft")
		s.AwaitScreen(pane, "half a thought")

		s.Tmux("copy-mode", "-t", pane)
		s.ask("owner", "sent-in-copy-mode")
		if mode := s.Tmux("display-message", "-p", "-t", pane, "#{pane_mode}"); mode != "copy-mode" {
			t.Errorf("the pane has left copy mode: %q", mode)
		}
		s.Tmux("send-keys", "-t", pane, "-X", "cancel")

		thinking := make(chan struct{})
		s.on("a-long-turn", model.Shell("echo first-step").After(thinking))
		s.tell("owner", "a-long-turn")
		s.heard("a-long-turn", 0)
		s.AwaitSeat("owner", rig.SeatWorking)
		s.tell("owner", "sent-in-mid-turn")
		close(thinking)
		s.heard("sent-in-mid-turn", 0)
		s.rest("owner")

		const lines = "line one ${session_id} $& \\\n\n  /clear\n!ls \"quoted\" 'é' 日本\nline five"
		s.ask("owner", lines)

		long := "long-message " + strings.Repeat("0123456789 abcdefghi\n", 15_000) + "the-very-end"
		s.act("long-message", func(r model.Request) model.Step {
			return model.Sequence(r, model.Shell("tail -n 1 "+r.Prompt[strings.LastIndex(r.Prompt, " ")+1:]))
		})
		s.Write(filepath.Join(s.Root, "long.txt"), long)
		s.Rig("send", "owner", "--file", filepath.Join(s.Root, "long.txt"))
		read := s.heard("long-message", 1)
		contains(t, "the end of the long message", read.Results[0], "the-very-end")
		if s.Read(read.Prompt[strings.LastIndex(read.Prompt, " ")+1:]) != long {
			t.Error("the long message is not whole")
		}
		s.rest("owner")

		for range 3 {
			s.tell("owner", "the-same-text")
		}
		s.rest("owner")
		s.AwaitScreen(pane, "half a thought")
		s.Tmux("send-keys", "-t", pane, "C-u")

		made := filepath.Join(s.Seat("owner").Dir, "made-by-leave")
		s.on("ask-for-leave", model.Escalate("touch made-by-leave"))
		s.tell("owner", "ask-for-leave")
		s.AwaitScreen(pane, h.dialog)
		s.AwaitSeat("owner", rig.SeatNeedsInput)
		contains(t, "the inbox", s.AwaitItem(rig.NeedPermission).Text, "touch made-by-leave")
		if told := s.tell("owner", "sent-behind-a-dialog"); told.State.Taken() {
			t.Errorf("with a dialog open: %s", told)
		}
		contains(t, "the screen", s.Screen(pane), h.dialog)
		if exists(made) {
			t.Error("the message has answered the dialog")
		}
		s.press(pane, "Enter", "the command to run", func() bool { return exists(made) })
		s.heard("sent-behind-a-dialog", 0)
		s.rest("owner")
		s.Await("an empty inbox", func() bool { return len(s.Inbox()) == 0 })

		history := said(s.ask("owner", "the-last-word"))
		for text, want := range map[string]int{
			"half a thought": 0, "sent-over-a-draft": 1, "sent-in-copy-mode": 1, "sent-in-mid-turn": 1,
			lines: 1, "long-message": 1, "the-same-text": 3, "sent-behind-a-dialog": 1,
		} {
			if got := strings.Count(history, text); got != want {
				t.Errorf("the model has heard %q %d times, not %d", text, got, want)
			}
		}
	})
}

func TestAPersonInTheSeat(t *testing.T) {
	onBoth(t, func(t *testing.T, h harness) {
		s, pane := owner(t, h)
		desk := s.Seat("owner").Dir

		// New lines.
		s.draft(pane, "typed-one")
		s.Tmux("send-keys", "-t", pane, "C-j")
		s.draft(pane, "typed-two")
		s.Tmux("send-keys", "-t", pane, "Enter")
		s.heard("typed-one\ntyped-two", 0)
		s.rest("owner")

		// A draft holds back the fresh conversation that a task needs.
		never := make(chan struct{})
		s.on("Implement T1", model.Say("").After(never))
		s.draft(pane, "unsent words")
		s.Rig("send", "Add b")
		contains(t, "the inbox", s.AwaitItem(rig.NeedRoom).Text, "draft")
		contains(t, "the screen", s.Screen(pane), "unsent words")
		s.Tmux("send-keys", "-t", pane, "C-u")
		lacks(t, "the task's conversation", s.heard("Implement T1", 0).Body, "typed-one")

		// Escape pauses the task.
		s.AwaitSeat("owner", rig.SeatWorking)
		s.AwaitScreen(pane, "esc to interrupt")
		s.Tmux("send-keys", "-t", pane, "Escape")
		contains(t, "the inbox", s.AwaitItem(rig.NeedResume).Text, "rig retry T1")
		if seat, task := s.Seat("owner"), s.Task("T1"); seat.State != rig.SeatIdle || task.State != rig.Implementing {
			t.Errorf("after Escape the seat is %s and the task %s", seat.State, task.State)
		}
		s.on("Implement T1", model.WriteFile(desk+"/b.txt", "b\n"), submit("Add b"))
		s.Rig("retry", "T1")
		s.AwaitTask("T1", rig.Ready)

		// Cancelling interrupts the turn.
		s.on("Implement T2", model.Say("").After(never))
		s.Rig("send", "Add c")
		s.heard("Implement T2", 0)
		s.AwaitSeat("owner", rig.SeatWorking)
		s.Rig("cancel", "T2")
		s.rest("owner")
		s.on("Implement T3", model.WriteFile(desk+"/d.txt", "d\n"), submit("Add d"))
		s.Rig("send", "Add d")
		s.AwaitTask("T3", rig.Ready)
		s.rest("owner")

		// rig follows a person into a new conversation, and resumes that one.
		// Codex's screen can still be starting when the task is over, and takes no command until it has.
		s.AwaitScreen(pane, "Add d")
		s.AwaitScreen(pane, "done")
		s.clearConversation("owner", "Add d")
		cleared := s.ask("owner", "after-the-clear")
		lacks(t, "the cleared conversation", said(cleared), "Implement T3")
		contains(t, "the cleared conversation's role", cleared.System, "You are an owner")
		s.AwaitScreen(pane, "after-the-clear")
		s.down()
		s.Rig("up", "-d")
		resumed := said(s.ask("owner", "after-the-restart"))
		contains(t, "the resumed conversation", resumed, "after-the-clear")
		lacks(t, "the resumed conversation", resumed, "Implement T3")
	})
}

// Claude Code keeps for good the tools that it had at a conversation's first prompt.
// Here the list reaches it only after rig has sent that prompt, as it can on a busy machine.
func TestAFirstPromptWaitsForTheTools(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.install(claude)
	gate, relay, config := s.Root+"/gate", s.Root+"/relay.sh", s.Root+"/mcp.json"
	s.Run("mkfifo", gate)
	s.Write(relay, `rig seat mcp --role=owner | while read -r line; do
		case $line in *inputSchema*) cat `+gate+` >/dev/null;; esac
		printf '%s\n' "$line"
	done`)
	s.Write(config, fmt.Sprintf(`{"mcpServers": {"rig": {"command": "sh", "args": [%q], "alwaysLoad": true}}}`, relay))
	s.Up(s.soloRig(claude, "args: ['--mcp-config="+config+"']", ""))

	send := s.Command("rig", "send", "owner", "the-first-prompt") // which waits for the receipt
	if err := send.Start(); err != nil {
		t.Fatal(err)
	}
	defer send.Wait() //nolint:errcheck // the request is the proof
	s.AwaitSeat("owner", rig.SeatWorking)
	s.Run("sh", "-c", `exec 3>"$0"; rm "$0"`, gate) // for later launches too
	request := s.heard("the-first-prompt", 0)
	if !request.Offers("mcp__rig__submit") {
		t.Errorf("the model has only %q", request.Tools)
	}
	s.rest("owner")
	lacks(t, "the conversation", said(request), "UserPromptSubmit")
	lacks(t, "the screen", s.Screen(s.Pane("owner")), "hook error")

	// The server also carries the hooks that give a receipt, so a message that meets its end must not come twice.
	s.kill("seat mcp")
	s.tell("owner", "with-no-server")
	s.heard("with-no-server", 0)
	s.Await("a new server", func() bool { return len(s.running("seat mcp")) > 0 })
	s.rest("owner")
	if n := strings.Count(said(s.ask("owner", "afterwards")), "with-no-server"); n != 1 {
		t.Errorf("the message arrived %d times", n)
	}
}

// clearConversation opens a new conversation in a seat as a person would, and types a first prompt. shown is a text of the old one.
func (s *stage) clearConversation(seat, shown string) {
	s.t.Helper()
	pane := s.Pane(seat)
	s.draft(pane, "/clear")
	s.Tmux("send-keys", "-t", pane, "Enter")
	s.Await("the screen to clear", func() bool { return !strings.Contains(s.Screen(pane), shown) })
	s.draft(pane, "typed-after-it")
	s.press(pane, "Enter", "the prompt to be sent", func() bool { return strings.Contains(s.Screen(pane), "done") })
	s.rest(seat)
}
