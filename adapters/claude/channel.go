package claude

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"rig/proc"
	"rig/rig"
)

const (
	// trialID marks the message by which a version's inbox is tried. Its hook keeps it from the model.
	trialID    = -1
	trialTime  = 10 * time.Second
	blockTrial = `{"decision":"block","reason":"This was rig's test of the inbox, and costs nothing."}`
)

// tryChannel holds the seat back until a version that rig does not know has taken a message. The vendor does not document their format.
func (s *session) tryChannel(ctx context.Context, env proc.Env) {
	version, known := s.contract.Version(ctx, env), filepath.Join(s.launch.Files, "tried-version")
	if tried, _ := os.ReadFile(known); version == s.contract.Tested || version != "" && version == string(tried) {
		return
	}
	s.locked(func() { s.trying = true })
	go func() {
		select {
		case <-s.inboxKnown:
		case <-ctx.Done():
			return
		}
		_ = s.Deliver(ctx, rig.Message{ID: trialID, From: rig.FromRig, Text: "This only tests the inbox. End your turn."}) // no receipt follows a failure
		for {
			select {
			case <-s.tried:
				_ = os.WriteFile(known, []byte(version), 0o600) // or else it is tried again
				s.locked(func() { s.trying = false })
			case <-time.After(trialTime):
				waits := false
				if s.locked(func() { waits = !s.tools || s.status.Status == statusWaiting }); waits {
					continue // a dialog holds messages back
				}
				s.host.Fail(s.contract.Unreachable(version, "did not take a test message through its inbox. Either that has changed, or a settings file has crossSessionInbound set to refuse."))
			case <-ctx.Done():
			}
			return
		}
	}()
}
