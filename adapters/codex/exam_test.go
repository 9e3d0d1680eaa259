package codex

import (
	"errors"
	"strings"
	"testing"
)

// The refusals are the real server's, to a message for no thread and to one of a type that it does not know.
func TestOnlyARequestThatTheServerCannotReadMeansAChangedChannel(t *testing.T) {
	s := &session{contract: Adapter{}.Contract()}
	if err := s.unreachable("9.0.0", errors.New("Codex refused turn/start: thread not found: "+noThread)); err != nil {
		t.Error(err)
	}
	err := s.unreachable("9.0.0", errors.New("Codex refused turn/start: Invalid request: unknown variant `txet`"))
	if err == nil || !strings.Contains(err.Error(), "codex 9.0.0 has changed") || !strings.Contains(err.Error(), "@openai/codex@"+s.contract.Tested) {
		t.Errorf("got %v", err)
	}
}
