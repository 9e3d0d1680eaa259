package claude

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
)

// Only the status line is told the running cost, so rig takes its place, and runs the user's own from there.

type statusLine struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Padding int    `json:"padding,omitempty"`
	Refresh int    `json:"refreshInterval,omitempty"`
}

func (r *recipe) statusLine() statusLine {
	files := []string{filepath.Join(configDir(r.Env), "settings.json")}
	if !r.Reviews() {
		files = append(files, filepath.Join(r.Repo, ".claude", "settings.json"), filepath.Join(r.Repo, ".claude", "settings.local.json"))
	}
	var user struct {
		Line statusLine `json:"statusLine"`
	}
	for _, path := range files {
		data, _ := os.ReadFile(path) // Claude Code itself reports one that is broken
		_ = json.Unmarshal([]byte(strings.TrimPrefix(string(data), "\uFEFF")), &user)
	}
	user.Line.Type, user.Line.Command = "command", proc.Quote(r.Self, "seat", "hook", "--then="+user.Line.Command)
	return user.Line
}

// priced takes the conversation's running cost. Before any turn of this launch's, it is where counting starts.
func (s *session) priced(h hookCall) {
	if h.SessionID != s.memo.Conversation {
		return
	}
	counted := &s.memo.Meter.Counted.Cost
	more := h.Cost.Total - *counted
	switch {
	case more != 0 && s.unused:
		*counted = h.Cost.Total
		s.host.Remember(s.memo)
	case more > 0:
		*counted = h.Cost.Total
		s.host.Spend(rig.Usage{Cost: more}, s.memo)
	}
}

// Remainder implements adapters.Metered. Claude Code writes down its last cost as it exits.
func (s *session) Remainder() (rig.Usage, adapters.Memo) {
	spent := s.tally()
	if counted := &s.memo.Meter.Counted.Cost; s.written.cost > *counted {
		spent.Cost, *counted = s.written.cost-*counted, s.written.cost
	}
	return spent, s.memo
}
