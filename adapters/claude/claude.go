// Package claude seats Claude Code. Messages go in through its inbox socket;
// hooks and its status file say what it is doing.
package claude

import (
	"rig/adapters"
	"rig/proc"
	"rig/rig"
)

// maxMessage stays well under the size at which the inbox drops a message without a word.
const maxMessage = 100 << 10

// Adapter is the Claude Code harness.
type Adapter struct{}

var (
	_ adapters.Conversation = (*session)(nil)
	_ adapters.Hooked       = (*session)(nil)
	_ adapters.Guarded      = (*session)(nil)
	_ adapters.Prompter     = (*session)(nil)
	_ adapters.Untidy       = (*session)(nil)
	_ adapters.Metered      = (*session)(nil)
)

// Contract implements adapters.Adapter.
func (Adapter) Contract() adapters.Contract {
	return adapters.Contract{
		Harness:    rig.HarnessClaude,
		Delivery:   "its inbox socket; the UserPromptSubmit hook is the receipt",
		Receipts:   true,
		MaxMessage: maxMessage,
		Capabilities: map[adapters.Capability]adapters.Support{
			adapters.RuntimeIdentity:      adapters.Native,
			adapters.AuthenticatedAccount: adapters.Native,
			adapters.ModelEffort:          adapters.Native,
			adapters.InteractiveInput:     adapters.Native,
			adapters.Streaming:            adapters.Native,
			adapters.Resume:               adapters.Native,
			adapters.Cancel:               adapters.Native,
			adapters.Subagents:            adapters.Native,
			adapters.StructuredOutput:     adapters.Synthesized,
			adapters.ToolMCP:              adapters.Native,
			adapters.SessionExecutionIDs:  adapters.Synthesized,
		},
		Events: map[adapters.EventType]string{
			adapters.RunStarted:       "UserPromptSubmit",
			adapters.MessageCompleted: "Stop",
			adapters.ToolStarted:      "PreToolUse",
			adapters.ToolCompleted:    "PostToolUse, PostToolUseFailure",
			adapters.InputRequired:    "PermissionRequest, a start-up screen",
			adapters.AuthRequired:     "`claude auth status`, StopFailure",
			adapters.RunInterrupted:   "status idle with no Stop",
			adapters.RunCompleted:     "Stop",
			adapters.RunFailed:        "StopFailure",
		},
		Program: "claude",
		Tested:  "2.1.358",
		Install: "npm install -g @anthropic-ai/claude-code",
		ChildMarks: []string{
			"CLAUDECODE", "CLAUDE_PID", "CLAUDE_EFFORT", "CLAUDE_PROJECT_DIR", "CLAUDE_ENV_FILE",
			"CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_EXECPATH", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_SESSION_ID",
			"CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_SSE_PORT", inboxVar, "CLAUDE_CODE_MESSAGING_TOKEN", trustVar,
		},
		Keys: func(env proc.Env) []string {
			return env.Named("ANTHROPIC_", "CLAUDE_CODE_", "CLAUDE_CONFIG_DIR", "AWS_BEARER_TOKEN_BEDROCK")
		},
		CloudKeys: cloudKeys,
	}
}
