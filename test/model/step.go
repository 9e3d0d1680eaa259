package model

import (
	"net/http"
	"time"
)

// Step is one reply of the model: words that end the turn, a tool call, or an error.
// However many calls a harness needs for a step, it adds one entry to Request.Results.
type Step struct {
	text    string
	action  action
	failure *failure
	release <-chan struct{}
}

// action is something to do with a tool, in whichever way the dialect does it.
type action func(dialect, Request) call

type failure struct {
	status  int
	resetAt time.Time // set for a usage limit
}

// Say answers with text, which ends the turn.
func Say(text string) Step { return Step{text: text} }

// Shell runs a command and waits up to ten minutes for its output.
func Shell(command string) Step {
	return Step{action: func(d dialect, r Request) call { return d.shell(r, command, false) }}
}

// Escalate is Shell for a command that an owner's harness first asks the user about.
func Escalate(command string) Step {
	return Step{action: func(d dialect, r Request) call { return d.shell(r, command, true) }}
}

// Skill opens a skill: Claude Code by its name, and Codex by reading its file.
func Skill(name, file string) Step {
	return Step{action: func(d dialect, r Request) call { return d.skill(r, name, file) }}
}

// Background starts a command, such as a server, and leaves it running.
func Background(command string) Step {
	return Step{action: func(d dialect, r Request) call { return d.background(r, command) }}
}

// WriteFile creates or replaces a file with the harness's own edit tool. The path
// is absolute. Codex adds a final newline to content that lacks one.
func WriteFile(path, content string) Step {
	return Step{action: func(d dialect, r Request) call { return d.writeFile(r, path, content) }}
}

// Tool calls a tool of the MCP server "rig". Its args are nil, or marshal to a JSON object.
func Tool(name string, args any) Step {
	if args == nil {
		args = object{}
	}
	return Step{action: func(d dialect, r Request) call { return d.tool(r, name, args) }}
}

// Ask puts a question to the user with the harness's own tool. Claude Code waits for the answer, and Codex does not.
func Ask(question string, options ...string) Step { return AskAll([]string{question}, options...) }

// AskAll is Ask, with several questions in one call.
func AskAll(questions []string, options ...string) Step {
	return Step{action: func(d dialect, r Request) call { return d.ask(r, questions, options) }}
}

// Fail answers with an HTTP error, and asks not to be tried again.
func Fail(status int) Step { return Step{failure: &failure{status: status}} }

// UsageLimit answers that the user's plan is spent until resetAt.
func UsageLimit(resetAt time.Time) Step {
	return Step{failure: &failure{status: http.StatusTooManyRequests, resetAt: resetAt}}
}

// After holds the step until release yields or is closed, like a model that is
// still thinking. The step is forgotten if the harness drops the request first.
func (s Step) After(release <-chan struct{}) Step {
	s.release = release
	return s
}

// Sequence returns the step that is due in a turn made of these steps, and then Say("done").
func Sequence(r Request, steps ...Step) Step {
	if due := len(r.Results); due < len(steps) {
		return steps[due]
	}
	return Say("done")
}
