package model

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// Vendor says which API a request came by. Its value is the name of that vendor's harness.
type Vendor string

// The vendors.
const (
	Claude Vendor = "claude"
	Codex  Vendor = "codex"
)

// Request is what a harness asked of the model, in terms that fit both.
type Request struct {
	Vendor        Vendor
	Model, Effort string
	System        string                     // all system and developer text
	Prompts       []string                   // every text on the user's side, in order, with the context that the harness adds
	Prompt        string                     // the newest that someone sent, without the harness's wording around it
	Results       []string                   // of the steps taken since Prompt
	Tools         []string                   // those on offer up front; an MCP tool is mcp__SERVER__NAME
	Schemas       map[string]json.RawMessage // of those tools' arguments, as the model is shown them
	Body          string                     // the raw JSON
	At            time.Time
}

// Offers reports whether a tool of that name is on offer.
func (r Request) Offers(tool string) bool { return slices.Contains(r.Tools, tool) }

// conversation is a Request as a dialect reads it, before calls are grouped into steps.
type conversation struct {
	Request
	outputs []output // since Prompt
	aside   bool     // the harness's own business, such as a title
	whole   bool     // wants one JSON reply, not a stream
}

// offer adds a tool.
func (c *conversation) offer(name string, schema json.RawMessage) {
	if c.Schemas == nil {
		c.Schemas = map[string]json.RawMessage{}
	}
	c.Tools, c.Schemas[name] = append(c.Tools, name), schema
}

// output is what one tool call gave.
type output struct{ callID, text string }

// hear adds a text from the user's side, and the prompt in it if it holds one.
func (c *conversation) hear(text, prompt string) {
	c.Prompts = append(c.Prompts, text)
	if prompt != "" {
		c.Prompt, c.outputs = prompt, nil
	}
}

func startsWithAny(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
