// Package codex seats Codex. A seat is one app server with two clients: rig, and
// the TUI in the seat's pane.
package codex

import (
	"rig/adapters"
	"rig/rig"
)

// maxMessage is far below the server's own limit: a longer text is better read from a file.
const maxMessage = 100 << 10

// Adapter is the Codex harness.
type Adapter struct{}

var (
	_ adapters.Conversation = (*session)(nil)
	_ adapters.Prompter     = (*session)(nil)
)

// Contract implements adapters.Adapter.
func (Adapter) Contract() adapters.Contract {
	capabilities := map[adapters.Capability]adapters.Support{}
	for _, name := range adapters.Capabilities {
		capabilities[name] = adapters.Native
	}
	return adapters.Contract{
		Harness:      rig.HarnessCodex,
		Delivery:     "turn/start on its app server; the userMessage item is the receipt",
		Receipts:     true,
		MaxMessage:   maxMessage,
		Capabilities: capabilities,
		Events: map[adapters.EventType]string{
			adapters.RunStarted:       "turn/started",
			adapters.MessageDelta:     "item/agentMessage/delta",
			adapters.MessageCompleted: "item/completed",
			adapters.ToolStarted:      "item/started",
			adapters.ToolCompleted:    "item/completed",
			adapters.InputRequired:    "a request from the server",
			adapters.AuthRequired:     "account/read, turn/completed",
			adapters.RunInterrupted:   "turn/completed",
			adapters.RunCompleted:     "turn/completed",
			adapters.RunFailed:        "turn/completed",
		},
		Program:    "codex",
		Tested:     "0.177.4",
		Install:    "npm install -g @openai/codex",
		ChildMarks: []string{"CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_CI", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"},
		Keys:       keys,
	}
}
