package adapters

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"rig/rig"
)

// maxPrompt is the longest prompt that can be answered outside its seat. Nobody should allow what they see only part of.
const maxPrompt = 8 << 10

// Prompt is something that a harness has put to the user.
type Prompt struct {
	ID   string   `json:"id"`
	Kind rig.Need `json:"kind"` // permission, question, or input for a dialog that only the seat can answer
	Text string   `json:"text"`
	// Command is the shell line of a permission to run one in the worktree.
	Command string `json:"command,omitempty"`
}

// Reply is the user's answer: to a permission, Allow or else the reason why not.
type Reply struct {
	Allow bool
	Text  string
}

// Prompter is a session whose prompts can be answered from outside its pane.
type Prompter interface {
	// Answer fails with ErrSettled if the prompt is no longer open. It reports whether the model has been given the reply's text.
	Answer(ctx context.Context, id string, reply Reply) (told bool, err error)
}

// ErrSettled says that a prompt was answered in the seat first.
var ErrSettled = errors.New("That has been answered in the seat, or withdrawn. `rig inbox` lists what is open.")

// Permission is a request to do something, in the words that follow "asks to".
func Permission(id, action string) Prompt {
	if len(action) > maxPrompt {
		return Prompt{ID: id, Kind: rig.NeedInput, Text: "it asks to " + rig.Title(action) + " (too long to show here)"}
	}
	return Prompt{ID: id, Kind: rig.NeedPermission, Text: action}
}

// RunPermission is a request to run a shell line in dir.
func (l Launch) RunPermission(id, command, dir string) Prompt {
	cwd := l.Cwd()
	own, _ := filepath.EvalSymlinks(cwd)
	if dir != "" && dir != cwd && dir != own {
		return Permission(id, "run, in "+dir+":\n"+command)
	}
	prompt := Permission(id, "run:\n"+command)
	if prompt.Kind == rig.NeedPermission {
		prompt.Command = command
	}
	return prompt
}

// Question is one thing that a model wants to know, with the answers that it suggests.
type Question struct {
	Text    string
	Options []Option
}

// Option is a suggested answer. Both vendors use these names in JSON.
type Option struct{ Label, Description string }

// Interview puts a model's questions to the user one at a time, so that each gets its own answer.
type Interview struct {
	ID        string
	Questions []Question
	Answers   []string
}

// Prompt asks the first question that has no answer yet.
func (i *Interview) Prompt() Prompt {
	if len(i.Questions) < 2 {
		return Questions(i.ID, i.Questions)
	}
	next := len(i.Answers)
	question := i.Questions[next]
	question.Text = fmt.Sprintf("(%d of %d) %s", next+1, len(i.Questions), question.Text)
	return Questions(fmt.Sprint(i.ID, "/", next), []Question{question})
}

// Answer takes the answer to Prompt.
func (i *Interview) Answer(text string) { i.Answers = append(i.Answers, text) }

// Done reports whether every question has its answer.
func (i *Interview) Done() bool { return len(i.Answers) >= len(i.Questions) }

// Questions is one prompt that asks them all, for a model that reads the reply as a message.
func Questions(id string, questions []Question) Prompt {
	var lines []string
	for _, q := range questions {
		lines = append(lines, q.Text)
		for _, option := range q.Options {
			lines = append(lines, strings.TrimSuffix("- "+option.Label+": "+option.Description, ": "))
		}
	}
	return Prompt{ID: id, Kind: rig.NeedQuestion, Text: rig.Ends(strings.Join(lines, "\n"), maxPrompt)}
}
