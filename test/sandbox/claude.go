package sandbox

import (
	"encoding/json"
	"path/filepath"
	"slices"
)

// claudeState is the part of ~/.claude.json that answers the dialogs of a first start.
type claudeState struct {
	Onboarded bool                     `json:"hasCompletedOnboarding"`
	Projects  map[string]claudeProject `json:"projects"`
	Keys      struct {
		Approved []string `json:"approved"`
	} `json:"customApiKeyResponses"`
}

type claudeProject struct {
	Trusted bool `json:"hasTrustDialogAccepted"`
}

// claudeKeyTail is how much of an approved key Claude Code remembers.
const claudeKeyTail = 20

// WithClaude installs Claude Code, talking to the model at modelURL and ready to
// start with no dialog in Repo and its worktrees. A second call replaces the first.
func (w *World) WithClaude(modelURL string, options ...Option) {
	w.tb.Helper()
	w.withHarness("claude", modelURL)

	state := claudeState{Onboarded: true, Projects: map[string]claudeProject{
		w.Repo: {Trusted: !slices.Contains(options, Untrusted)},
	}}
	state.Keys.Approved = []string{DummyKey[len(DummyKey)-claudeKeyTail:]}
	text, err := json.Marshal(state)
	must(w.tb, err)
	w.Write(filepath.Join(w.Home, ".claude.json"), string(text))

	const key, token = "ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"
	w.Env = w.Env.Without(key, token).
		With("ANTHROPIC_BASE_URL", modelURL).
		With("CLAUDE_CODE_TMPDIR", w.Env.Get("TMPDIR")).
		With("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1").
		With("DISABLE_AUTOUPDATER", "1")
	switch {
	case slices.Contains(options, LoggedOut):
	case slices.Contains(options, Subscription):
		w.Env = w.Env.With(token, DummyKey)
	default:
		w.Env = w.Env.With(key, DummyKey)
	}
}
