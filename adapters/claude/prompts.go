package claude

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"rig/adapters"
	"rig/rig"
)

// dialogTime is how long after its hook a dialog may take to show. One that does not was settled some other way.
const dialogTime = 5 * time.Second

// dialog is a PermissionRequest hook that waits, beside the dialog in the pane, for whichever is answered first.
type dialog struct {
	adapters.Prompt
	call      hookCall
	interview adapters.Interview // empty unless the dialog asks questions
	output    chan string        // what the hook is to print; "" leaves it to the pane
}

// toolInput is the arguments of the tools that rig describes.
type toolInput struct {
	Command   string `json:"command"`
	Unboxed   bool   `json:"dangerouslyDisableSandbox"`
	Path      string `json:"file_path"`
	URL       string `json:"url"`
	Questions []struct {
		Question string            `json:"question"`
		Options  []adapters.Option `json:"options"`
	} `json:"questions"`
}

func (h hookCall) input() (input toolInput) {
	_ = json.Unmarshal(h.ToolInput, &input) // other servers' tools use these names for other types
	return input
}

func (s *session) newDialog(id string, h hookCall) *dialog {
	d := &dialog{call: h, interview: adapters.Interview{ID: id}, output: make(chan string, 1)}
	switch input := h.input(); {
	case h.Tool == "Bash" && input.Unboxed:
		d.Prompt = adapters.Permission(id, "run outside its sandbox, in "+h.Dir+":\n"+input.Command)
	case h.Tool == "Bash":
		d.Prompt = s.launch.RunPermission(id, input.Command, h.Dir)
	case h.Tool == "AskUserQuestion":
		for _, q := range input.Questions {
			d.interview.Questions = append(d.interview.Questions, adapters.Question{Text: q.Question, Options: q.Options})
		}
		d.Prompt = d.interview.Prompt()
	default:
		d.Prompt = adapters.Permission(id, "use "+h.Tool+":\n"+string(h.ToolInput))
	}
	return d
}

// awaitAnswer holds a PermissionRequest hook until its dialog is settled.
func (s *session) awaitAnswer(ctx context.Context, id string, h hookCall) (string, error) {
	d := s.newDialog(id, h)
	own := func(other *dialog) bool { return other == d }
	s.locked(func() {
		s.dialogs, s.question = append(s.dialogs, d), h.action()
		s.emit(adapters.InputRequired, s.question)
	})
	defer s.locked(func() { s.closeDialogs(own) })
	unshown := time.NewTicker(dialogTime)
	defer unshown.Stop()
	for {
		select {
		case output := <-d.output:
			return output, nil
		case <-unshown.C:
			s.locked(func() {
				if s.status.Status != statusWaiting {
					s.closeDialogs(own)
				}
			})
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

// closeDialogs lets go of hooks whose dialogs are over. Claude Code would leave them running.
func (s *session) closeDialogs(over func(*dialog) bool) {
	s.dialogs = slices.DeleteFunc(s.dialogs, func(d *dialog) bool {
		if over(d) {
			close(d.output)
		}
		return over(d)
	})
}

func (d *dialog) isFor(h hookCall) bool {
	return d.call.Tool == h.Tool && bytes.Equal(d.call.ToolInput, h.ToolInput)
}

// shown is the prompt of the dialog that is open.
func (s *session) shown() adapters.Prompt {
	if s.status.Status != statusWaiting || len(s.dialogs) == 0 {
		return adapters.Prompt{}
	}
	return s.dialogs[0].Prompt
}

type decision struct {
	Behavior string        `json:"behavior"`
	Message  string        `json:"message,omitempty"`
	Input    *answersInput `json:"updatedInput,omitempty"`
}

type answersInput struct {
	Questions json.RawMessage   `json:"questions"`
	Answers   map[string]string `json:"answers"`
}

// hookOutput is what a hook prints, to have a say.
type hookOutput struct {
	Event    hookName  `json:"hookEventName"`
	Decision *decision `json:"decision,omitempty"`
	Context  string    `json:"additionalContext,omitempty"`
}

func (o hookOutput) String() string {
	text, _ := json.Marshal(struct { //nolint:errchkjson // its raw part has been parsed
		Output hookOutput `json:"hookSpecificOutput"`
	}{o})
	return string(text)
}

// Answer implements adapters.Prompter.
func (s *session) Answer(_ context.Context, id string, reply adapters.Reply) (told bool, err error) {
	s.locked(func() {
		if id == "" || s.shown().ID != id {
			err = adapters.ErrSettled
			return
		}
		d := s.dialogs[0]
		d.interview.Answer(reply.Text)
		if !d.interview.Done() {
			d.Prompt = d.interview.Prompt()
			return
		}
		d.output <- hookOutput{Event: hookPermission, Decision: d.decide(reply)}.String()
		s.dialogs = s.dialogs[1:]
	})
	return true, err
}

func (d *dialog) decide(reply adapters.Reply) *decision {
	switch {
	case d.Kind == rig.NeedQuestion:
		input := &answersInput{Answers: map[string]string{}}
		_ = json.Unmarshal(d.call.ToolInput, &struct {
			Questions *json.RawMessage `json:"questions"`
		}{&input.Questions})
		for i, q := range d.interview.Questions {
			input.Answers[q.Text] = d.interview.Answers[i]
		}
		return &decision{Behavior: "allow", Input: input}
	case reply.Allow:
		return &decision{Behavior: "allow"}
	}
	return &decision{Behavior: "deny", Message: strings.TrimSpace("The user has refused this. " + reply.Text)}
}
