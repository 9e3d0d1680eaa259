package harness_test

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rig/test/model"
)

var singly = flag.Int("singly", 0, "how many of a burst's messages go one by one; 40 use up what Claude Code's inbox allows")

func TestABurstArrivesOnceAndInOrderThroughKills(t *testing.T) {
	const messages, killEvery = 200, 23
	onBoth(t, func(t *testing.T, h harness) {
		s, _ := owner(t, h)
		var sent []string
		for n := range messages {
			text := fmt.Sprintf("note-%d.", n)
			if n%10 >= 7 {
				text = "note-again."
			}
			// Not waited for, so that the kill meets it on its way.
			send := s.Command("rig", "send", "owner", text)
			if err := send.Start(); err != nil {
				t.Fatal(err)
			}
			if n%killEvery == killEvery-1 {
				s.killDaemon()
			}
			if err := send.Wait(); err != nil {
				t.Fatal(n, err)
			}
			if n < *singly {
				s.rest("owner")
			}
			sent = append(sent, text)
		}
		s.rest("owner")
		history := said(s.ask("owner", "the-last-word"))
		if heard := regexp.MustCompile(`note-\w+\.`).FindAllString(history, -1); !slices.Equal(heard, sent) {
			t.Errorf("the model has heard %d messages: %s", len(heard), heard)
		}
		t.Logf("%d messages and %d kills, in %d requests to the model", messages, messages/killEvery, len(s.model.Requests()))
	})
}

func TestASeatWorksOnWithNoDaemonAndNoParent(t *testing.T) {
	onBoth(t, func(t *testing.T, h harness) {
		s, pane := owner(t, h)
		s.kill("daemon --home")
		s.kill("daemon --serve")
		s.on("typed-alone", model.Shell("echo stepped"), model.Say("finished-alone"))
		s.draft(pane, "typed-alone")
		s.press(pane, "Enter", "the turn to end", func() bool { return strings.Contains(s.Screen(pane), "finished-alone") })
		lacks(t, "the screen", s.Screen(pane), "hook error")
		lacks(t, "the processes", fmt.Sprint(s.Processes()), "daemon --serve")
		contains(t, "the conversation", said(s.ask("owner", "back-again")), "typed-alone")
	})
}
