package claude

import (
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
	line := r.user.line
	if r.user.hooksOff { // that setting covers the status line too
		line = statusLine{}
	} else if r.Reviews() {
		line = r.user.ownLine
	}
	line.Type, line.Command = "command", proc.Quote(r.Self, "seat", "hook", "--then="+line.Command)
	return line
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
