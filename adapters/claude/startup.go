package claude

import (
	"context"
	"strings"
	"time"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
)

const (
	// No hook tells of a start-up screen, so the pane is read until the session starts.
	screenPoll, screenPollSlow = 250 * time.Millisecond, 2 * time.Second
	// slowStart is when a start that shows no known screen is reported all the same.
	slowStart = 30 * time.Second
)

// startScreens are the first-run screens, by a phrase of each.
var startScreens = []struct{ phrase, asks string }{
	{"trust this repository", "whether you trust this repository"},
	{"trust this folder", "whether you trust this repository, as this seat's clone of it"},
	{"use this api key", "whether to use the API key in your environment"},
	{"select login method", "you to log in"},
	{"choose the text style", "its first-run questions"},
	{"mcp server", "whether to use this project's MCP servers"},
	{"bypass permissions mode", "you to confirm `access: full`"},
	{"settings error", "what to do about a broken settings file"},
	{"enter to confirm", "a question at start-up"},
}

// watchStart tells the user of a screen that holds up the start. rig never answers one.
func (s *session) watchStart(ctx context.Context) {
	began, shown, every := time.Now(), "", screenPoll
	for proc.Pause(ctx, every) {
		screen, _ := s.host.Pane().Screen(ctx)
		need := startScreen(screen.Text())
		if time.Since(began) > slowStart {
			if every = screenPollSlow; need == "" {
				need = "Claude Code has not finished starting"
			}
		}
		s.mu.Lock()
		ready := s.started && s.tools
		if !ready && s.probed && need != shown {
			if shown = need; need == "" {
				s.host.Prompt(adapters.Prompt{})
				s.host.Report(rig.SeatStarting, "")
			} else {
				s.emit(adapters.InputRequired, need)
				s.host.Prompt(adapters.Prompt{ID: need, Kind: rig.NeedInput, Text: need})
				s.host.Report(rig.SeatNeedsInput, need)
			}
		}
		s.mu.Unlock()
		if ready {
			s.Clean()
			return
		}
	}
}

func startScreen(text string) string {
	text = strings.ToLower(strings.Join(strings.Fields(text), " "))
	// The ordinary screen, where a resumed conversation could quote any of the phrases.
	if strings.Contains(text, "shift+tab to cycle") {
		return ""
	}
	for _, screen := range startScreens {
		if strings.Contains(text, screen.phrase) {
			return "Claude Code asks " + screen.asks
		}
	}
	return ""
}
