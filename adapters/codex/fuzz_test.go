package codex

import (
	"strings"
	"testing"

	"rig/adapters"
	"rig/rig"
)

// witness is a host that holds what it is told against the contract.
type witness struct {
	adapters.Host
	t        *testing.T
	state    rig.SeatState
	received int
}

func (w *witness) Report(state rig.SeatState, _ string) { w.state = state }
func (w *witness) Received(int64)                       { w.received++ }
func (*witness) Prompt(adapters.Prompt)                 {}
func (*witness) Recall() string                         { return "" }
func (*witness) SignedIn()                              {}
func (*witness) Remember(adapters.Memo)                 {}

func (w *witness) Emit(e adapters.Event) {
	if err := (Adapter{}).Contract().Admit(e); err != nil {
		w.t.Fatal(err)
	}
}

func (w *witness) Spend(tokens rig.Usage, _ adapters.Memo) {
	if min(tokens.Input, tokens.Cached, tokens.Output) < 0 {
		w.t.Fatalf("it spent %+v", tokens)
	}
}

// FuzzNotices feeds a session lines of a method and its parameters. None may break the contract,
// bring a receipt without one of rig's ids, or make the seat idle in the middle of a turn.
func FuzzNotices(f *testing.F) {
	f.Add(`turn/started {"threadId":"t","turn":{"id":"1"}}
item/completed {"threadId":"t","item":{"type":"userMessage","clientId":"rig-m1"}}
item/started {"threadId":"t","item":{"changes":[{"path":"a"}]}}
thread/tokenUsage/updated {"threadId":"t","tokenUsage":{"total":{"inputTokens":5},"last":{"inputTokens":5}}}
thread/status/changed {"threadId":"t","status":{"type":"idle"}}
account/rateLimits/updated {"rateLimits":{"primary":{"usedPercent":100,"resetsAt":9}}}
turn/completed {"threadId":"t","turn":{"status":"failed","error":{"codexErrorInfo":"usageLimitExceeded"}}}`)
	f.Fuzz(func(t *testing.T, lines string) {
		host := &witness{t: t}
		s := &session{host: host, contract: Adapter{}.Contract(), thread: "t", ready: true, changes: map[string]string{}}
		for line := range strings.Lines(lines) {
			method, params, _ := strings.Cut(line, " ")
			if method == "thread/started" {
				continue // following it needs a server
			}
			before := host.received
			s.notified(t.Context(), nil, frame{Method: method, Params: []byte(params)})
			if s.turn != "" && host.state == rig.SeatIdle || host.received > before && !strings.Contains(params, "rig-m") && !strings.Contains(params, `\u`) {
				t.Fatalf("after %s the seat is %s, with %d receipts", line, host.state, host.received)
			}
		}
	})
}
