package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"rig/proc"
)

// With no retries, a scripted failure is final at once.
const codexConfig = `model_provider = "scripted"
cli_auth_credentials_store = "file"
check_for_update_on_startup = false

[model_providers.scripted]
name = "Scripted model"
base_url = "%s/v1"
wire_api = "responses"
requires_openai_auth = true
request_max_retries = 0
stream_max_retries = 0

[analytics]
enabled = false
`

// WithCodex installs Codex, talking to the model at modelURL and ready to start
// with no dialog in Repo and its worktrees. A second call replaces the first.
func (w *World) WithCodex(modelURL string, options ...Option) {
	w.tb.Helper()
	w.withHarness("codex", modelURL)

	config := fmt.Sprintf(codexConfig, modelURL)
	if !slices.Contains(options, Untrusted) {
		config += fmt.Sprintf("\n[projects.%q]\ntrust_level = \"trusted\"\n", w.Repo)
	}
	w.Write(filepath.Join(w.Home, ".codex", "config.toml"), config)

	login := filepath.Join(w.Home, ".codex", "auth.json")
	if slices.Contains(options, LoggedOut) {
		must(w.tb, os.RemoveAll(login))
	} else {
		w.Write(login, fmt.Sprintf(`{"auth_mode": "apikey", "OPENAI_API_KEY": %q}`, DummyKey))
	}
}

// removeCodexSocket removes what a killed app server leaves outside the world,
// if link is the path that it listened on.
func removeCodexSocket(link string) {
	socket, err := os.Readlink(link)
	if err == nil && filepath.Base(filepath.Dir(socket)) == fmt.Sprintf("codex-daemon-%d", os.Getuid()) {
		_ = os.Remove(socket)
		_ = os.Remove(socket + ".lock")
	}
}

// WithLoginPath gives a login shell this world's PATH, as a user's profile does. A Codex that rig did not launch runs commands in one.
func (w *World) WithLoginPath() {
	w.tb.Helper()
	w.Write(filepath.Join(w.Home, ".profile"), "export PATH="+proc.Quote(w.Env.Get("PATH"))+"\n")
}
