package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// The usage that every reply reports.
const (
	InputTokens  = 1000
	OutputTokens = 100
)

const (
	// commandLimit is the longest that Claude Code lets a command run in the foreground.
	commandLimit = 10 * time.Minute
	// mcpPrefix is how both harnesses name the tools of rig's server.
	mcpPrefix = "mcp__rig"
)

// dialect is one vendor's API, with the tools of that vendor's harness.
type dialect interface {
	read(body []byte) (conversation, error)

	shell(r Request, command string, escalate bool) call
	skill(r Request, name, file string) call
	background(r Request, command string) call
	writeFile(r Request, path, content string) call
	ask(r Request, questions, options []string) call
	tool(r Request, name string, args any) call

	// begin and finish send the two halves of a reply, between which it may be held.
	begin(w http.ResponseWriter, c conversation, id string)
	finish(w http.ResponseWriter, c conversation, r reply)
	fail(w http.ResponseWriter, f failure)
}

// reply is a tool call, or else text.
type reply struct {
	id, text string
	call     *call
}

// call is one use of a harness's tool.
type call struct {
	namespace, name string
	input           string // JSON, unless freeform
	freeform        bool
	then            sequel // nil if the output is the step's result
}

// sequel turns a call's output into the next call of the same step, or else the step's result.
type sequel func(output string) (next *call, result string)

// object is JSON that is written once and never read.
type object = map[string]any

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // a mistake in the test's script
	}
	return string(data)
}

func sendJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, encode(value))
}

// sendEvent sends one server-sent event. Both APIs repeat its kind in the data.
func sendEvent(w http.ResponseWriter, kind string, data object) {
	w.Header().Set("Content-Type", "text/event-stream")
	data["type"] = kind
	fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, encode(data))
	_ = http.NewResponseController(w).Flush() // fails only if the harness has left
}

// content is a list of parts, which both APIs may shorten to a string.
type content []part

type part struct {
	Type      string  `json:"type"`
	Text      string  `json:"text"`
	ToolUseID string  `json:"tool_use_id"`
	Content   content `json:"content"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = content{{Type: "text"}}
		return json.Unmarshal(data, &(*c)[0].Text)
	}
	return json.Unmarshal(data, (*[]part)(c))
}

func (c content) text() string {
	texts := make([]string, len(c))
	for i, p := range c {
		texts[i] = p.Text
	}
	return strings.Join(texts, "\n")
}
