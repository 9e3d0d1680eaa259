package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
)

// inboxVar is where a hook finds the path of its session's inbox.
const inboxVar = "CLAUDE_CODE_MESSAGING_SOCKET"

// blockRepeat keeps a second copy of a message from the model.
const blockRepeat = `{"decision":"block","reason":"rig has delivered this message already."}`

// backgroundTime bounds the wait for what a turn has left running: a test ends, and
// starts the next turn by itself, but a server would hold up the seat's work for good.
const backgroundTime = 10 * time.Minute

// finishingTools are those after which a turn is waiting for nothing of its own.
var finishingTools = []string{
	"mcp__rig__submit", "mcp__rig__verdict", "mcp__rig__plan", "mcp__rig__triage",
	"mcp__rig__answer", "mcp__rig__report", "mcp__rig__ask", "mcp__rig__blocked",
}

type hookName string

const (
	hookSessionStart hookName = "SessionStart"
	hookPrompt       hookName = "UserPromptSubmit"
	hookPreTool      hookName = "PreToolUse"
	hookPostTool     hookName = "PostToolUse"
	hookToolFailure  hookName = "PostToolUseFailure"
	hookPermission   hookName = "PermissionRequest"
	hookNotification hookName = "Notification"
	hookStop         hookName = "Stop"
	hookStopFailure  hookName = "StopFailure"
	hookStatusLine   hookName = "" // no hook, but its input arrives the same way
)

// hookInput is what a hook passes to the MCP server. Claude Code fills in only text.
type hookInput struct {
	Name      hookName `json:"hook_event_name"`
	SessionID string   `json:"session_id"`
	PromptID  string   `json:"prompt_id"`
	Prompt    string   `json:"prompt"`
	Tool      string   `json:"tool_name"`
	ToolCall  string   `json:"tool_use_id"`
	InputText string   `json:"tool_input_text"` // the JSON of ToolInput
}

type hookCall struct {
	hookInput
	ToolInput    json.RawMessage   `json:"tool_input"`
	Notification string            `json:"notification_type"`
	LastMessage  string            `json:"last_assistant_message"`
	Background   []json.RawMessage `json:"background_tasks"`
	Error        string            `json:"error"`
	Source       string            `json:"source"`
	Dir          string            `json:"cwd"`
	Cost         struct {
		Total float64 `json:"total_cost_usd"`
	} `json:"cost"`
}

// action describes the call of a tool in a line.
func (h hookCall) action() string {
	input := h.input()
	subject := cmp.Or(input.Command, input.Path, input.URL)
	if len(input.Questions) > 0 {
		subject = input.Questions[0].Question
	}
	return strings.TrimSpace(strings.TrimPrefix(h.Tool, "mcp__rig__") + " " + subject)
}

func (s *session) ToolsListed() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tools = true
	s.report()
}

func (s *session) Hook(ctx context.Context, id string, payload []byte, env proc.Env) (string, error) {
	var h hookCall
	if err := json.Unmarshal(payload, &h); err != nil {
		return "", fmt.Errorf("a hook's input: %w", err)
	}
	if h.InputText != "" {
		h.ToolInput = json.RawMessage(h.InputText)
	}
	if h.Name == hookPermission {
		return s.awaitAnswer(ctx, id, h)
	}
	if h.Name == hookPreTool && slices.Contains(finishingTools, h.Tool) {
		s.awaitHandIn(h.ToolCall)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.readStatus()
	s.count()
	output := ""
	switch h.Name {
	case hookStatusLine:
		s.priced(h)
	case hookSessionStart:
		s.moveTo(h.SessionID, time.Now())
		if s.memo.Address = env.Get(inboxVar); s.memo.Address == "" {
			s.host.Fail(s.contract.Unreachable(s.contract.Version(ctx, s.launch.Env), "started without an inbox, so rig cannot reach it. Leave --bare out of `args:`."))
			return "", nil
		}
		s.host.Remember(s.memo)
		s.begin()
		if h.Source == "clear" || h.Source == "compact" || s.launch.Recall {
			output = hookOutput{Event: h.Name, Context: s.host.Recall()}.String()
		}
	case hookPrompt:
		return s.prompted(h), nil
	case hookPreTool:
		s.ending = nil // another Stop hook has made the turn go on
		s.emit(adapters.ToolStarted, h.action())
	case hookPostTool, hookToolFailure:
		s.question = ""
		s.closeDialogs(func(d *dialog) bool { return d.isFor(h) })
		s.handedIn = s.handedIn || h.Name == hookPostTool && slices.Contains(finishingTools, h.Tool)
		s.emit(adapters.ToolCompleted, h.action())
	case hookPermission:
	case hookNotification:
		if h.Notification == "auth_success" {
			s.host.SignedIn()
		}
	case hookStop:
		s.emit(adapters.MessageCompleted, h.LastMessage)
		s.ended(adapters.RunCompleted, adapters.Data{})
		if s.background = (time.Time{}); len(h.Background) > 0 && !s.handedIn {
			s.background = time.Now().Add(backgroundTime)
		}
	case hookStopFailure:
		s.failed(h)
	}
	s.report()
	return output, nil
}

func (s *session) prompted(h hookCall) string {
	var id int64
	_, _ = fmt.Sscanf(h.Prompt, markerFormat, &id) // a person's own prompt has none
	if id == trialID {
		select {
		case s.tried <- struct{}{}:
		default:
		}
		return blockTrial
	}
	if id != 0 && id == s.lastReceipt {
		return blockRepeat
	}
	s.turn, s.turnBegan, s.ending, s.question = cmp.Or(h.PromptID, h.SessionID), time.Now(), nil, ""
	s.handedIn, s.background, s.unused = false, time.Time{}, false
	s.host.Emit(s.event(adapters.RunStarted, adapters.Data{Unasked: strings.HasPrefix(h.Prompt, "<task-notification>")}))
	s.report()
	if id != 0 {
		s.lastReceipt = id
		s.host.Received(id)
	}
	return ""
}

func (s *session) ended(kind adapters.EventType, data adapters.Data) {
	s.ending = new(s.event(kind, data))
	if kind != adapters.RunInterrupted { // which is noticed late, and has no last reply
		s.turnEnded = time.Now()
	}
}

func (s *session) failed(h hookCall) {
	data := adapters.Data{Text: cmp.Or(rig.Title(h.LastMessage), h.Error)}
	switch h.Error {
	case "authentication_failed":
		s.ended(adapters.AuthRequired, adapters.Data{Text: loginAdvice})
		return
	case "rate_limit", "billing_error":
		data.Limit, data.ResetsAt = true, limitReset(s.launch.Env, s.memo.Conversation, s.turnBegan)
	case "server_error", "overloaded":
		data.Outage = true
	}
	s.ended(adapters.RunFailed, data)
}
