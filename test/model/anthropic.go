package model

import (
	"cmp"
	"encoding/json"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
)

// anthropic is the Messages API, as Claude Code uses it.
type anthropic struct{}

type messagesRequest struct {
	Model    string  `json:"model"`
	Stream   bool    `json:"stream"`
	System   content `json:"system"`
	Messages []struct {
		Role    string  `json:"role"`
		Content content `json:"content"`
	} `json:"messages"`
	Tools []struct {
		Name     string          `json:"name"`
		Deferred bool            `json:"defer_loading"`
		Schema   json.RawMessage `json:"input_schema"`
	} `json:"tools"`
	Output struct {
		Effort string `json:"effort"`
	} `json:"output_config"`
}

func (anthropic) read(body []byte) (conversation, error) {
	var wire messagesRequest
	err := json.Unmarshal(body, &wire)
	c := conversation{Request: Request{Vendor: Claude, Model: wire.Model, Effort: wire.Output.Effort, System: wire.System.text()}}
	for _, tool := range wire.Tools {
		if !tool.Deferred {
			c.offer(tool.Name, tool.Schema)
		}
	}
	for _, message := range wire.Messages {
		for _, p := range message.Content {
			switch {
			case p.Type == "tool_result":
				// For an older model, what would be a system message is appended here.
				result, added, found := strings.Cut(p.Content.text(), "\n\n"+reminderTag)
				c.outputs = append(c.outputs, output{p.ToolUseID, result})
				if found {
					c.hear(reminderTag+added, claudePrompt("system", added))
				}
			case p.Type == "text" && message.Role != "assistant":
				c.hear(p.Text, claudePrompt(message.Role, p.Text))
			}
		}
	}
	c.whole = !wire.Stream
	c.aside = len(wire.Tools) == 0
	return c, err
}

const reminderTag = "<system-reminder>"

// relayed matches Claude Code's wording around a message that came mid-turn or by its inbox.
var relayed = regexp.MustCompile(`(?s)(?:Another Claude session|The user) sent a (?:new )?message(?: while you were working)?:\n` +
	`(.*?)\n\nThis (?:came from another Claude session|is how Claude Code surfaces)`)

// claudePrompt returns what someone sent in a text, or "" if Claude Code wrote all of it.
func claudePrompt(role, text string) string {
	if found := relayed.FindAllStringSubmatch(text, -1); found != nil {
		return found[len(found)-1][1]
	}
	if role == "system" || startsWithAny(text, reminderTag, "[Request interrupted", "Base directory for this skill") {
		return ""
	}
	return text
}

func (anthropic) shell(_ Request, command string, escalate bool) call {
	if escalate {
		// Claude Code lets harmless commands through unasked, but not a shell of their own.
		command = "sh -c '" + strings.ReplaceAll(command, "'", `'\''`) + "'"
	}
	return call{name: "Bash", input: encode(object{"command": command, "timeout": commandLimit.Milliseconds()})}
}

func (anthropic) skill(_ Request, name, _ string) call {
	return call{name: "Skill", input: encode(object{"skill": name})}
}

func (anthropic) background(_ Request, command string) call {
	return call{name: "Bash", input: encode(object{"command": command, "run_in_background": true})}
}

func (anthropic) writeFile(_ Request, path, content string) call {
	write := call{name: "Write", input: encode(object{"file_path": path, "content": content})}
	if _, err := os.Stat(path); err != nil {
		return write
	}
	// Claude Code replaces only a file that it has read.
	return call{name: "Read", input: encode(object{"file_path": path}), then: func(string) (*call, string) { return &write, "" }}
}

func (anthropic) ask(_ Request, questions, options []string) call {
	var choices []object
	for _, option := range options {
		choices = append(choices, object{"label": option, "description": ""})
	}
	var asked []object
	for _, question := range questions {
		asked = append(asked, object{"question": question, "header": "Choice", "options": choices, "multiSelect": false})
	}
	return call{name: "AskUserQuestion", input: encode(object{"questions": asked})}
}

func (anthropic) tool(_ Request, name string, args any) call {
	return call{name: mcpPrefix + "__" + name, input: encode(args)}
}

func (anthropic) message(c conversation, id string) object {
	return object{
		"id": "msg_" + id, "type": "message", "role": "assistant", "model": c.Model, "content": []object{},
		"usage": object{"input_tokens": InputTokens, "output_tokens": OutputTokens},
	}
}

func (a anthropic) begin(w http.ResponseWriter, c conversation, id string) {
	if !c.whole {
		sendEvent(w, "message_start", object{"message": a.message(c, id)})
	}
}

func (a anthropic) finish(w http.ResponseWriter, c conversation, r reply) {
	// A stream sends the block with this field empty, then its value as a delta.
	block, stop := object{"type": "text", "text": r.text}, "end_turn"
	field, empty, delta := "text", any(""), object{"type": "text_delta", "text": r.text}
	if r.call != nil {
		block, stop = object{"type": "tool_use", "id": r.id, "name": r.call.name, "input": json.RawMessage(r.call.input)}, "tool_use"
		field, empty, delta = "input", object{}, object{"type": "input_json_delta", "partial_json": r.call.input}
	}
	if c.whole {
		message := a.message(c, r.id)
		message["content"], message["stop_reason"] = []object{block}, stop
		sendJSON(w, http.StatusOK, message)
		return
	}
	block[field] = empty
	sendEvent(w, "content_block_start", object{"index": 0, "content_block": block})
	sendEvent(w, "content_block_delta", object{"index": 0, "delta": delta})
	sendEvent(w, "content_block_stop", object{"index": 0})
	sendEvent(w, "message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": OutputTokens}})
	sendEvent(w, "message_stop", object{})
}

var anthropicErrors = map[int]string{
	http.StatusBadRequest:      "invalid_request_error",
	http.StatusUnauthorized:    "authentication_error",
	http.StatusForbidden:       "permission_error",
	http.StatusNotFound:        "not_found_error",
	http.StatusTooManyRequests: "rate_limit_error",
	529:                        "overloaded_error",
}

func (anthropic) fail(w http.ResponseWriter, f failure) {
	w.Header().Set("X-Should-Retry", "false")
	if !f.resetAt.IsZero() {
		reset := strconv.FormatInt(f.resetAt.Unix(), 10)
		for name, value := range map[string]string{
			"status": "rejected", "representative-claim": "five_hour", "reset": reset, "5h-reset": reset, "5h-utilization": "1",
		} {
			w.Header().Set("Anthropic-Ratelimit-Unified-"+name, value)
		}
	}
	kind := cmp.Or(anthropicErrors[f.status], "api_error")
	sendJSON(w, f.status, object{"type": "error", "error": object{"type": kind, "message": FailureText}})
}
