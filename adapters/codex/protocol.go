package codex

import (
	"cmp"
	"encoding/json"
	"strings"

	"rig/rig"
)

// The parts of the app server's protocol that rig uses.

type initializeParams struct {
	ClientInfo struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	} `json:"clientInfo"`
	Capabilities struct {
		Experimental bool `json:"experimentalApi"` // which naming a permission profile is
	} `json:"capabilities,omitzero"`
}

type accountReply struct {
	Account *struct {
		Type string `json:"type"`
		Plan string `json:"planType"`
	} `json:"account"`
	RequiresAuth bool `json:"requiresOpenaiAuth"`
}

func (r accountReply) account() rig.Account {
	switch {
	case !r.RequiresAuth:
		return rig.Account{Billing: rig.BillAPI, Detail: "your own provider"}
	case r.Account == nil:
		return rig.Account{}
	case r.Account.Type == "chatgpt":
		return rig.Account{Billing: rig.BillPlan, Detail: r.Account.Plan}
	}
	return rig.Account{Billing: rig.BillAPI, Detail: "codex login"}
}

// historyItem is a message as the model reads it.
type historyItem struct {
	Type    string      `json:"type"`
	Role    string      `json:"role"`
	Content []textInput `json:"content"`
}

// question is one of a request, or one that the model leaves open.
type question struct {
	ID      string            `json:"id"`
	Text    string            `json:"question"`
	Title   string            `json:"title"`
	Secret  bool              `json:"isSecret"`
	Options []json.RawMessage `json:"options"` // strings, or objects
}

// approval answers any request of the server's.
type approval struct {
	Decision    string            `json:"decision,omitempty"`
	Permissions json.RawMessage   `json:"permissions,omitempty"`
	Scope       string            `json:"scope,omitempty"`
	Answers     map[string]answer `json:"answers,omitempty"`
}

type answer struct {
	Answers []string `json:"answers"`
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
	Items    []historyItem   `json:"items,omitempty"`
	Approval string          `json:"approvalPolicy,omitempty"`
	Sandbox  json.RawMessage `json:"sandboxPolicy,omitempty"`
	Profile  string          `json:"permissions,omitempty"`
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
	ID        string     `json:"id"`
	Questions []question `json:"questions"`
	Type      string     `json:"type"`
	ClientID  string     `json:"clientId"`
	Text      string     `json:"text"`
	Command   string     `json:"command"`
	Tool      string     `json:"tool"`
	Changes   []struct {
		Path string `json:"path"`
		Diff string `json:"diff"`
		Kind struct {
			Type     string `json:"type"`
			MovePath string `json:"move_path"`
		} `json:"kind"`
	} `json:"changes"`
}

// action describes an item that is the call of a tool, or is "".
func (i item) action() string {
	if len(i.Changes) > 0 {
		return "edit " + i.Changes[0].Path
	}
	return cmp.Or(i.Command, i.Tool)
}

func (i item) patch() string {
	var text strings.Builder
	for _, change := range i.Changes {
		if text.WriteString(change.Kind.Type + " " + change.Path); change.Kind.MovePath != "" {
			text.WriteString(", and move it to " + change.Kind.MovePath)
		}
		text.WriteString("\n" + change.Diff + "\n")
	}
	return strings.TrimSpace(text.String())
}

type window struct {
	Used     float64 `json:"usedPercent"`
	ResetsAt int64   `json:"resetsAt"`
}

// notice holds the parameters of any notification or request from the server.
type notice struct {
	ThreadID    string          `json:"threadId"`
	Thread      thread          `json:"thread"`
	Status      json.RawMessage `json:"status"`
	Turn        turn            `json:"turn"`
	Item        item            `json:"item"`
	Delta       string          `json:"delta"`
	Command     string          `json:"command"`
	Reason      string          `json:"reason"`
	Message     string          `json:"message"`
	Dir         string          `json:"cwd"`
	ItemID      string          `json:"itemId"`
	RequestID   json.RawMessage `json:"requestId"`
	Permissions json.RawMessage `json:"permissions"`
	Questions   []question      `json:"questions"`
	Network     struct {
		Host string `json:"host"`
	} `json:"networkApprovalContext"`
	Success bool `json:"success"`
	Usage   struct {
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
