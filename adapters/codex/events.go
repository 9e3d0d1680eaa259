package codex

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"rig/adapters"
	"rig/rig"
)

// notified translates what the server sends unasked. It runs on the reading goroutine, so it makes no call.
func (s *session) notified(ctx context.Context, rpc *client, f frame) {
	var n notice
	_ = json.Unmarshal(f.Params, &n) // methods that rig ignores use these names for other types
	s.mu.Lock()
	defer s.mu.Unlock()
	switch f.Method {
	case "account/rateLimits/updated":
		s.resetsAt = resetOf(n.RateLimits.Primary, n.RateLimits.Secondary)
	case "account/login/completed":
		if n.Success {
			s.host.SignedIn()
		}
	case "thread/started":
		if s.ready && n.Thread.ID != s.thread && n.Thread.Source == "user" && !n.Thread.Ephemeral {
			s.moving++
			s.report()
			go s.follow(ctx, n.Thread)
		}
	}
	if n.ThreadID == "" || n.ThreadID != s.thread {
		return
	}
	switch f.Method {
	case "thread/status/changed":
		s.status = threadStatus{}
		_ = json.Unmarshal(n.Status, &s.status)
	case "thread/tokenUsage/updated":
		s.metered(n.Usage.Total.usage(), n.Usage.Last.usage())
	case "turn/started":
		s.turn = n.Turn.ID
		s.emit(adapters.RunStarted, adapters.Data{})
	case "turn/completed":
		s.completed(n.Turn)
	case "item/agentMessage/delta":
		s.emit(adapters.MessageDelta, adapters.Data{Text: n.Delta})
	case "serverRequest/resolved":
		s.requests = slices.DeleteFunc(s.requests, func(r request) bool { return bytes.Equal(r.id, n.RequestID) })
	case "item/started":
		if len(n.Item.Changes) > 0 {
			s.changes[n.Item.ID] = n.Item.patch()
		}
		if action := n.Item.action(); action != "" {
			s.question = action
			s.emit(adapters.ToolStarted, adapters.Data{Text: action})
		}
	case "item/completed":
		if s.finished(n.Item); n.Item.Type == "contextCompaction" {
			go s.remind(ctx)
		}
	}
	if f.ID != nil {
		s.asked(rpc, f, n)
	}
	s.report()
}

func (s *session) emit(kind adapters.EventType, data adapters.Data) {
	s.host.Emit(s.contract.Event(kind, s.thread, s.turn, data))
}

func (s *session) finished(i item) {
	var id int64
	switch {
	case i.Type == "agentMessage":
		if len(i.Questions) > 0 {
			s.aside(adapters.Questions(i.ID, translate(i.Questions)))
		}
		s.emit(adapters.MessageCompleted, adapters.Data{Text: i.Text})
	case i.action() != "":
		s.question = ""
		s.emit(adapters.ToolCompleted, adapters.Data{Text: i.action()})
	case i.Type == "userMessage":
		if _, err := fmt.Sscanf(i.ClientID, clientIDFormat, &id); err == nil {
			s.host.Received(id)
		} else {
			s.aside(adapters.Prompt{})
		}
	}
}

func (s *session) completed(t turn) {
	switch {
	case t.Status == "completed":
		s.emit(adapters.RunCompleted, adapters.Data{})
	case t.Status == "interrupted":
		s.emit(adapters.RunInterrupted, adapters.Data{})
	case t.failedWith("unauthorized", ":401"):
		s.emit(adapters.AuthRequired, adapters.Data{Text: loginAdvice})
	default:
		limit := t.failedWith("LimitExceeded", "BudgetExceeded", ":429")
		// A connection error that carries a status of 4xx is a refusal, which waiting does not cure.
		outage := t.failedWith("serverOverloaded", "internalServerError", "ConnectionFailed", "StreamDisconnected", "FailedAttempts") && !t.failedWith(`Code":4`)
		s.emit(adapters.RunFailed, adapters.Data{Text: t.Error.Message, Limit: limit, ResetsAt: s.resetsAt, Outage: outage})
	}
	s.turn, s.question, s.requests = "", "", nil
	clear(s.changes)
}

// resetOf is when the last of the spent windows lifts, or zero.
func resetOf(windows ...window) (reset time.Time) {
	for _, w := range windows {
		if at := time.Unix(w.ResetsAt, 0); w.Used >= 100 && w.ResetsAt > 0 && at.After(reset) {
			reset = at
		}
	}
	return reset
}

// report holds back idle until turn/completed has said how the turn ended: the status changes first.
func (s *session) report() {
	s.host.Prompt(s.shown())
	switch {
	case s.hookReview:
		s.host.Report(rig.SeatNeedsInput, hookQuestion)
	case !s.ready:
	case s.moving > 0:
		s.host.Report(rig.SeatStarting, "a new conversation")
	case len(s.status.Flags) > 0:
		s.host.Report(rig.SeatNeedsInput, cmp.Or(s.question, "a question"))
	case s.status.active() || s.turn != "":
		s.host.Report(rig.SeatWorking, "")
	default:
		s.host.Report(rig.SeatIdle, "")
	}
}
