package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

// openai is the Responses API, as Codex uses it.
type openai struct{}

type responsesRequest struct {
	Model        string          `json:"model"`
	Instructions string          `json:"instructions"`
	Tools        []responsesTool `json:"tools"`
	Input        []struct {
		Type    string          `json:"type"`
		Role    string          `json:"role"`
		Content content         `json:"content"`
		CallID  string          `json:"call_id"`
		Output  content         `json:"output"`
		Tools   []responsesTool `json:"tools"`
	} `json:"input"`
	Reasoning struct {
		Effort string `json:"effort"`
	} `json:"reasoning"`
	Text struct {
		Format json.RawMessage `json:"format"`
	} `json:"text"`
}

// responsesTool is a tool, or a namespace of them.
type responsesTool struct {
	Type   string          `json:"type"`
	Name   string          `json:"name"`
	Schema json.RawMessage `json:"parameters"`
	Tools  []responsesTool `json:"tools"`
}

// codexPrompt returns a text that someone sent, or "" for what Codex itself says in the user's name.
func codexPrompt(text string) string {
	if startsWithAny(text, "# AGENTS.md instructions", "<environment_context>", "<turn_aborted>") {
		return ""
	}
	return text
}

func (openai) read(body []byte) (conversation, error) {
	var wire responsesRequest
	err := json.Unmarshal(body, &wire)
	c := conversation{Request: Request{Vendor: Codex, Model: wire.Model, Effort: wire.Reasoning.Effort, System: wire.Instructions}}
	offerAll(&c, "", wire.Tools)
	for _, item := range wire.Input {
		offerAll(&c, "", item.Tools)
		switch {
		case strings.HasSuffix(item.Type, "_call_output"):
			c.outputs = append(c.outputs, output{item.CallID, item.Output.text()})
		case item.Role == "developer" || item.Role == "system":
			c.System += item.Content.text() + "\n"
		case item.Role == "user":
			for _, p := range item.Content {
				c.hear(p.Text, codexPrompt(p.Text))
			}
		}
	}
	c.aside = len(c.Tools) == 0 || wire.Text.Format != nil
	return c, err
}

func offerAll(c *conversation, namespace string, tools []responsesTool) {
	for _, tool := range tools {
		if tool.Type == "namespace" {
			offerAll(c, tool.Name, tool.Tools)
		} else {
			c.offer(qualify(namespace, cmp.Or(tool.Name, tool.Type)), tool.Schema)
		}
	}
}

func qualify(namespace, name string) string {
	if namespace == "" || namespace == "functions" {
		return name
	}
	return namespace + "__" + name
}

// codexYield is the longest, in milliseconds, that Codex waits for a command in one call.
const codexYield = 30_000

// shellScript waits for a command within one call of the JavaScript tool.
const shellScript = `let run = await tools.exec_command(%s), output = run.output;
while (run.session_id != null) {
  run = await tools.write_stdin({session_id: run.session_id, yield_time_ms: %d});
  output += run.output;
}
text(run.exit_code ? "Exit code " + run.exit_code + "\n" + output : output);`

func (openai) shell(r Request, command string, escalate bool) call {
	args := object{"cmd": command, "yield_time_ms": codexYield}
	if escalate {
		args["sandbox_permissions"], args["justification"] = "require_escalated", "The script asks to leave the sandbox."
	}
	if r.Offers("exec_command") {
		return call{name: "exec_command", input: encode(args), then: pollCommand("")}
	}
	return script(fmt.Sprintf(shellScript, encode(args), codexYield))
}

func (o openai) skill(r Request, _, file string) call { return o.shell(r, "cat "+file, false) }

func (openai) background(r Request, command string) call {
	return reach(r, call{name: "exec_command", input: encode(object{"cmd": command, "yield_time_ms": 1})})
}

var stillRunning = regexp.MustCompile(`(?m)^Process running with session ID (\d+)$`)

// pollCommand is shellScript's loop for a model that has no JavaScript tool.
func pollCommand(earlier string) sequel {
	const divider = "\nOutput:\n"
	return func(output string) (*call, string) {
		header, printed, _ := strings.Cut(output, divider)
		session := stillRunning.FindStringSubmatch(header)
		if session == nil {
			return nil, strings.Replace(output, divider, divider+earlier, 1)
		}
		args := object{"session_id": json.Number(session[1]), "yield_time_ms": codexYield}
		return &call{name: "write_stdin", input: encode(args), then: pollCommand(earlier + printed)}, ""
	}
}

func (openai) writeFile(r Request, path, content string) call {
	// Adding a file also replaces one.
	var patch strings.Builder
	patch.WriteString("*** Begin Patch\n*** Add File: " + path + "\n")
	for line := range strings.Lines(content) {
		patch.WriteString("+" + strings.TrimSuffix(line, "\n") + "\n")
	}
	patch.WriteString("*** End Patch\n")
	return reach(r, call{name: "apply_patch", input: patch.String(), freeform: true})
}

func (openai) ask(_ Request, questions, options []string) call {
	var asked []object
	for _, question := range questions {
		asked = append(asked, object{"title": question, "options": options})
	}
	return call{name: "request_user_input_async", input: encode(object{"questions": asked})}
}

func (openai) tool(r Request, name string, args any) call {
	return reach(r, call{namespace: mcpPrefix, name: name, input: encode(args)})
}

// reach makes a call from JavaScript if the model is offered no other way to it.
func reach(r Request, c call) call {
	name, argument := qualify(c.namespace, c.name), c.input
	if r.Offers(name) || !r.Offers("exec") {
		return c
	}
	if c.freeform {
		argument = encode(argument)
	}
	return script(fmt.Sprintf("text(await tools.%s(%s));", name, argument))
}

func script(source string) call {
	pragma := "// @exec: " + encode(object{"yield_time_ms": commandLimit.Milliseconds()})
	return call{name: "exec", input: pragma + "\n" + source, freeform: true}
}

func (openai) begin(w http.ResponseWriter, _ conversation, id string) {
	sendEvent(w, "response.created", object{"response": object{"id": "resp_" + id}})
}

func (openai) finish(w http.ResponseWriter, _ conversation, r reply) {
	var item object
	switch {
	case r.call == nil:
		item = object{"type": "message", "id": "msg_" + r.id, "role": "assistant", "content": []object{}}
		sendEvent(w, "response.output_item.added", object{"item": item})
		sendEvent(w, "response.output_text.delta", object{"delta": r.text})
		item["content"] = []object{{"type": "output_text", "text": r.text}}
	case r.call.freeform:
		item = object{"type": "custom_tool_call", "call_id": r.id, "name": r.call.name, "input": r.call.input}
	default:
		item = object{"type": "function_call", "call_id": r.id, "name": r.call.name, "arguments": r.call.input}
		if r.call.namespace != "" {
			item["namespace"] = r.call.namespace
		}
	}
	sendEvent(w, "response.output_item.done", object{"item": item})
	usage := object{"input_tokens": InputTokens, "output_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens}
	sendEvent(w, "response.completed", object{"response": object{"id": "resp_" + r.id, "usage": usage}})
}

func (openai) fail(w http.ResponseWriter, f failure) {
	detail := object{"message": FailureText}
	if !f.resetAt.IsZero() {
		detail["type"], detail["resets_at"] = "usage_limit_reached", f.resetAt.Unix()
		w.Header().Set("X-Codex-Primary-Used-Percent", "100")
		w.Header().Set("X-Codex-Primary-Window-Minutes", "300")
		w.Header().Set("X-Codex-Primary-Reset-At", strconv.FormatInt(f.resetAt.Unix(), 10))
	}
	sendJSON(w, f.status, object{"error": detail})
}
