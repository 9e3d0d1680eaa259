package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"rig/adapters"
	"rig/rig"
)

// The server's requests that rig can answer. The TUI shows each of them too.
const (
	askCommand     = "item/commandExecution/requestApproval"
	askFiles       = "item/fileChange/requestApproval"
	askPermissions = "item/permissions/requestApproval"
	askInput       = "item/tool/requestUserInput"
)

// request is one that the server has open.
type request struct {
	adapters.Prompt
	id        json.RawMessage
	method    string
	asks      notice
	interview adapters.Interview // empty unless it asks questions
}

// asked takes a request from the server.
func (s *session) asked(rpc *client, f frame, n notice) {
	r := request{id: f.ID, method: f.Method, asks: n}
	// The server numbers its requests from 0 again at each launch.
	id := n.ItemID + "/" + string(f.ID)
	switch {
	case f.Method == askCommand && n.Network.Host != "":
		r.Prompt = adapters.Permission(id, "reach "+n.Network.Host+", for:\n"+cmp.Or(n.Command, s.question))
	case f.Method == askCommand && s.launch.Allowed(n.Command):
		go rpc.send(r.response(adapters.Reply{Allow: true})) //nolint:errcheck // the dialog stays for the user
		return
	case f.Method == askCommand:
		r.Prompt = s.launch.RunPermission(id, s.launch.Unwrapped(n.Command), n.Dir)
	case f.Method == askFiles && s.changes[n.ItemID] != "":
		r.Prompt = adapters.Permission(id, "change files:\n"+s.changes[n.ItemID])
	case f.Method == askFiles: // the patch was sent to an earlier daemon
		r.Prompt = adapters.Prompt{ID: id, Kind: rig.NeedInput, Text: "it asks to change files"}
	case f.Method == askPermissions:
		r.Prompt = adapters.Permission(id, "widen its sandbox for this turn:\n"+string(n.Permissions))
	case f.Method == askInput && !slices.ContainsFunc(n.Questions, func(q question) bool { return q.Secret }):
		r.interview = adapters.Interview{ID: id, Questions: translate(n.Questions)}
		r.Prompt = r.interview.Prompt()
	default:
		r.Prompt = adapters.Prompt{ID: id, Kind: rig.NeedInput, Text: cmp.Or(n.Message, n.Reason, "a question")}
	}
	s.requests = append(slices.DeleteFunc(s.requests, func(other request) bool { return other.ID == id }), r)
	s.question = cmp.Or(r.Command, n.Reason, s.question)
	s.emit(adapters.InputRequired, adapters.Data{Text: s.question})
}

func translate(questions []question) (asked []adapters.Question) {
	for _, q := range questions {
		one := adapters.Question{Text: cmp.Or(q.Text, q.Title)}
		for _, raw := range q.Options {
			var option adapters.Option
			if json.Unmarshal(raw, &option.Label) != nil {
				_ = json.Unmarshal(raw, &option)
			}
			one.Options = append(one.Options, option)
		}
		asked = append(asked, one)
	}
	return asked
}

// aside sets the question that the model has left open while it works on. Any message of the user's answers it.
func (s *session) aside(prompt adapters.Prompt) {
	if s.left != prompt {
		s.left = prompt
		s.host.Remember(s.memo())
	}
}

func (s *session) shown() adapters.Prompt {
	if s.hookReview {
		return adapters.Prompt{ID: hookDialog, Kind: rig.NeedInput, Text: hookQuestion}
	}
	if len(s.requests) > 0 {
		return s.requests[0].Prompt
	}
	return s.left
}

// Answer implements adapters.Prompter.
func (s *session) Answer(_ context.Context, id string, reply adapters.Reply) (told bool, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.report()
	i := slices.IndexFunc(s.requests, func(r request) bool { return r.ID == id })
	switch {
	case id != "" && id == s.left.ID:
		s.aside(adapters.Prompt{})
		return false, nil
	case i < 0:
		return false, adapters.ErrSettled
	}
	r := s.requests[i]
	r.interview.Answer(reply.Text)
	if !r.interview.Done() {
		r.Prompt = r.interview.Prompt()
		s.requests[i] = r
		return true, nil
	}
	if err := s.rpc.send(r.response(reply)); err != nil {
		return false, err
	}
	s.requests = slices.Delete(s.requests, i, i+1)
	return r.method == askInput, nil
}

func (r request) response(reply adapters.Reply) frame {
	var result approval
	switch {
	case r.method == askInput:
		result.Answers = map[string]answer{}
		for i, q := range r.asks.Questions {
			result.Answers[q.ID] = answer{[]string{r.interview.Answers[i]}}
		}
	case r.method == askPermissions && reply.Allow:
		result.Permissions, result.Scope = r.asks.Permissions, "turn"
	case r.method == askPermissions:
		result.Permissions = json.RawMessage("{}")
	case reply.Allow:
		result.Decision = "accept"
	default:
		result.Decision = "decline"
	}
	raw, _ := json.Marshal(result) //nolint:errchkjson // its raw part has been parsed
	return frame{ID: r.id, Result: raw}
}
