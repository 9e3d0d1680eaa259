package sandbox

import (
	_ "embed"
	"path/filepath"
	"strings"

	"rig/proc"
)

// DummyKey is the credential that both harnesses get. It opens nothing.
const DummyKey = "sk-rig-test-this-key-is-not-a-real-one"

// Option changes how a harness is set up.
type Option int

const (
	// Untrusted leaves Repo as a folder that the user has not trusted yet.
	Untrusted Option = iota
	// LoggedOut leaves the harness with no credential.
	LoggedOut
	// Subscription logs Claude Code in with a plan, not an API key. Only then
	// does it learn when a usage limit resets; Codex always does.
	Subscription
)

//go:embed versions.env
var versions string

// Version returns the pinned version of a tool, such as "claude" or "codex".
func Version(tool string) string {
	return proc.Env(strings.Split(versions, "\n")).Get(tool + "_version")
}

// withHarness puts a pinned harness on PATH.
func (w *World) withHarness(name, modelURL string) {
	w.tb.Helper()
	needMain(w.tb)
	path := filepath.Join(w.host.Tools, name+"-"+Version(name), "node_modules", ".bin", name)
	if !exists(path) {
		w.tb.Fatalf("%s is missing. %s", path, installAdvice)
	}
	w.Link(name, path)
	if !offline {
		// A call to any other host ends at the scripted model, which refuses it.
		w.Env = w.Env.With("HTTPS_PROXY", modelURL).With("HTTP_PROXY", modelURL).With("NO_PROXY", "127.0.0.1")
	}
}
