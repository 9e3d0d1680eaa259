package harness_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rig/rig"
	"rig/test/model"
	"rig/test/sandbox"
)

func TestPromptsAreAnsweredInTheInboxOrInTheSeat(t *testing.T) {
	onBoth(t, func(t *testing.T, h harness) {
		s := newStage(t)
		s.install(h)
		s.Up(s.soloRig(h, "", ""))
		pane := s.Pane("owner")
		// request has the model ask to make a file outside its worktree.
		request := func(cue, file string) rig.Item {
			t.Helper()
			s.on(cue, model.Escalate("touch "+filepath.Join(s.Home, file)))
			s.tell("owner", cue)
			item := s.AwaitItem(rig.NeedPermission)
			contains(t, "the item", item.Text, "owner asks to run:\n", "touch "+filepath.Join(s.Home, file))
			s.AwaitScreen(pane, h.dialog)
			return item
		}
		made := func(file string, want bool) {
			t.Helper()
			s.rest("owner")
			if err := os.Remove(filepath.Join(s.Home, file)); (err == nil) != want {
				t.Fatalf("%s: %v", file, err)
			}
			s.Await("the dialog and its item to go", func() bool { return len(s.Inbox()) == 0 && !strings.Contains(s.Screen(pane), h.dialog) })
		}

		first := request("first-cue", "one")
		s.killDaemon()
		// The item keeps its id, unless the seat takes seconds to be adopted.
		s.Await("the answer to be taken", func() bool {
			return s.Try("answer", first.ID, "Yes").Exit == 0 || s.Try("answer", s.AwaitItem(rig.NeedPermission).ID, "Yes").Exit == 0
		})
		made("one", true)

		contains(t, "the outcome", s.Rig("answer", request("second-cue", "two").ID, "yes, but use make"), "refused")
		s.model.Await(t, func(r model.Request) bool { return strings.Contains(r.Body, "yes, but use make") })
		made("two", false)

		item := request("third-cue", "three")
		s.press(pane, "Enter", "the command to run", func() bool { return !strings.Contains(s.Screen(pane), h.dialog) })
		made("three", true)
		s.Refused(1, "no item", "answer", item.ID, "no")
		s.Await("the hook to end", func() bool {
			return !slices.ContainsFunc(s.Processes(), func(p sandbox.Process) bool { return slices.Contains(p.Argv, "--wait") })
		})

		s.Rig("answer", request("fourth-cue", "four").ID, "always")
		made("four", true)
		s.ask("owner", "fifth-cue", model.Escalate("touch "+filepath.Join(s.Home, "four")))
		made("four", true)
		if log := s.Rig("log", "--json"); strings.Count(log, `"kind":"permitted"`) != 1 || strings.Contains(log, `"kind":"input"`) {
			t.Errorf("the log holds %s", log)
		}
		s.Rig("allow", "--remove", s.Rig("allow"))
		s.Rig("answer", request("sixth-cue", "four").ID, "no")
		made("four", false)

		s.on("a-file", model.WriteFile(filepath.Join(s.Home, "five"), "its content\n"))
		s.tell("owner", "a-file")
		item = s.AwaitItem(rig.NeedPermission)
		contains(t, "the item", item.Text, map[string]string{"claude": "Write", "codex": "add "}[h.name], filepath.Join(s.Home, "five"), "its content")
		s.Refused(2, "Only a command", "answer", item.ID, "always")
		s.Rig("answer", item.ID, "yes")
		made("five", true)

		s.on("a-question", model.Ask("Which time zone?", "UTC", "Local"))
		s.tell("owner", "a-question")
		item = s.AwaitItem(rig.NeedQuestion)
		contains(t, "the item", item.Text, "Which time zone?\n- UTC\n- Local")
		s.Rig("answer", item.ID, "That of Lisbon")
		s.model.Await(t, func(r model.Request) bool { return strings.Contains(r.Body, "That of Lisbon") })
		s.Await("an empty inbox", func() bool { return len(s.Inbox()) == 0 })
	})
}
