package codex

import (
	"context"
	"slices"
	"strings"
	"time"

	"rig/proc"
)

const (
	// The TUI asks about new hooks by itself, with no word to the server, so the pane is read until that is settled.
	hookDialog, inputHint = "Hooks need review", "for shortcuts"
	hookPoll              = 250 * time.Millisecond
	// hookDialogTime is how long a TUI that has just started may take to ask.
	hookDialogTime = 15 * time.Second
	// hookReadingTime bounds the wait after the question has left the screen, since a status line of the user's can hide inputHint.
	hookReadingTime = 2 * time.Minute
	hookQuestion    = "Codex asks whether you trust new hooks (an answer given to `codex` in your own checkout settles it for every seat)"
)

type listedHook struct {
	Enabled bool   `json:"enabled"`
	Trust   string `json:"trustStatus"`
}

// hasUnreviewedHooks reports whether Codex would leave out a hook because the user has not seen it yet.
func (s *session) hasUnreviewedHooks(ctx context.Context) bool {
	var reply struct {
		Data []struct {
			Hooks []listedHook `json:"hooks"`
		} `json:"data"`
	}
	params := struct {
		Dirs []string `json:"cwds"`
	}{[]string{s.launch.Cwd()}}
	if s.rpc.call(ctx, "hooks/list", params, &reply) != nil || len(reply.Data) == 0 {
		return false // this version has no hooks
	}
	return slices.ContainsFunc(reply.Data[0].Hooks, func(h listedHook) bool { return h.Enabled && (h.Trust == untrusted || h.Trust == "modified") })
}

// readyAfterHookReview keeps work from the seat while the user is asked about hooks, or it would run without them.
// patience is how long the question may take to show.
func (s *session) readyAfterHookReview(ctx context.Context, patience time.Duration) {
	if !s.hasUnreviewedHooks(ctx) {
		s.locked(func() { s.ready = true })
		return
	}
	go func() {
		for asked, giveUp := false, time.Now().Add(patience); proc.Pause(ctx, hookPoll); {
			screen, _ := s.host.Pane().Screen(ctx)
			switch text := screen.Text(); {
			case strings.Contains(text, hookDialog):
				asked, giveUp = true, time.Now().Add(hookReadingTime)
				s.locked(func() { s.hookReview = true })
			case time.Now().After(giveUp), asked && (strings.Contains(text, inputHint) || !s.hasUnreviewedHooks(ctx)):
				s.locked(func() { s.hookReview, s.ready = false, true })
				return
			}
		}
	}()
}
