package codex

import (
	"cmp"
	"encoding/json"
	"strings"
)

// The parts of the app server's protocol that rig uses.

type initializeParams struct {
	ClientInfo struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	} `json:"clientInfo"`
}

type accountReply struct {
	Account      *struct{} `json:"account"`
	RequiresAuth bool      `json:"requiresOpenaiAuth"`
}

// threadParams serves every request about a thread.
type threadParams struct {
	ThreadID     string          `json:"threadId,omitempty"`
	TurnID       string          `json:"turnId,omitempty"`
	Cwd          string          `json:"cwd,omitempty"`
	Name         string          `json:"name,omitempty"`
	Model        string          `json:"model,omitempty"`
	ExcludeTurns bool            `json:"excludeTurns,omitempty"`
	Limit        int             `json:"limit,omitempty"`
	Sort         string          `json:"sortDirection,omitempty"`
	Cursor       json.RawMessage `json:"cursor,omitempty"`

	ClientID string          `json:"clientUserMessageId,omitempty"`
	Input    []textInput     `json:"input,omitempty"`
	Approval string          `json:"approvalPolicy,omitempty"`
	Sandbox  json.RawMessage `json:"sandboxPolicy,omitempty"`
}

type textInput struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type thread struct {
	ID        string       `json:"id"`
	Status    threadStatus `json:"status"`
	Source    string       `json:"threadSource"`
	Ephemeral bool         `json:"ephemeral"`
	Path      string       `json:"path"`
	Parent    string       `json:"forkedFromId"`
}

type threadStatus struct {
	Type  string   `json:"type"`
	Flags []string `json:"activeFlags"`
}

func (s threadStatus) active() bool { return s.Type == "active" }

type turnsReply struct {
	Data []turn `json:"data"`
}

type threadReply struct {
	Thread  thread          `json:"thread"`
	Sandbox json.RawMessage `json:"sandbox"`
}

type itemsReply struct {
	Data []struct {
		Item item `json:"item"`
	} `json:"data"`
	Next json.RawMessage `json:"nextCursor"`
}

type turn struct {
	ID     string `json:"id"`
	Status string `json:"status"`
	Error  struct {
		Message string          `json:"message"`
		Info    json.RawMessage `json:"codexErrorInfo"` // a string, or an object with one key
	} `json:"error"`
}

type item struct {
	Type     string `json:"type"`
	ClientID string `json:"clientId"`
	Text     string `json:"text"`
	Command  string `json:"command"`
	Tool     string `json:"tool"`
	Changes  []struct {
		Path string `json:"path"`
	} `json:"changes"`
}

// action describes an item that is the call of a tool, or is "".
func (i item) action() string {
	if len(i.Changes) > 0 {
		return "edit " + i.Changes[0].Path
	}
	return cmp.Or(i.Command, i.Tool)
}

type window struct {
	Used     float64 `json:"usedPercent"`
	ResetsAt int64   `json:"resetsAt"`
}

// notice holds the parameters of any notification or request from the server.
type notice struct {
	ThreadID string          `json:"threadId"`
	Thread   thread          `json:"thread"`
	Status   json.RawMessage `json:"status"`
	Turn     turn            `json:"turn"`
	Item     item            `json:"item"`
	Delta    string          `json:"delta"`
	Command  string          `json:"command"`
	Reason   string          `json:"reason"`
	Success  bool            `json:"success"`
	Usage    struct {
		Total tokens `json:"total"`
		Last  tokens `json:"last"`
	} `json:"tokenUsage"`
	RateLimits struct {
		Primary   window `json:"primary"`
		Secondary window `json:"secondary"`
	} `json:"rateLimits"`
}

func (t turn) failedWith(codes ...string) bool {
	for _, code := range codes {
		if strings.Contains(string(t.Error.Info), code) {
			return true
		}
	}
	return false
}
