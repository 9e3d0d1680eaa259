package adapters

import (
	"fmt"
	"slices"
	"time"
)

// EventType is one of the canonical events. The set is closed.
type EventType string

// The canonical events.
const (
	RunStarted       EventType = "run.started"
	MessageDelta     EventType = "model.message.delta"
	MessageCompleted EventType = "model.message.completed"
	ToolStarted      EventType = "tool.started"
	ToolCompleted    EventType = "tool.completed"
	InputRequired    EventType = "input.required"
	AuthRequired     EventType = "auth.required"
	RunInterrupted   EventType = "run.interrupted"
	RunCompleted     EventType = "run.completed"
	RunFailed        EventType = "run.failed"
)

// EventTypes lists the canonical events.
var EventTypes = []EventType{
	RunStarted, MessageDelta, MessageCompleted, ToolStarted, ToolCompleted,
	InputRequired, AuthRequired, RunInterrupted, RunCompleted, RunFailed,
}

// SchemaVersion is the version of the contract and of the event envelope.
const SchemaVersion = 1

// Event is something that a harness did, in words common to all of them.
type Event struct {
	SchemaVersion int       `json:"schemaVersion"`
	Type          EventType `json:"type"`
	RuntimeID     string    `json:"runtimeId"`
	SessionID     string    `json:"sessionId"`
	ExecutionID   string    `json:"executionId"` // the turn
	Data          Data      `json:"data"`
}

// Data is an event's content.
type Data struct {
	Text string `json:"text,omitempty"` // the message, the tool, the question or the error
	// Unasked marks a run that the harness has started by itself, as when a background command ends.
	Unasked bool `json:"unasked,omitempty"`
	// Limit marks a run that failed on a usage limit, which lifts at ResetsAt if that is known.
	Limit    bool      `json:"limit,omitempty"`
	ResetsAt time.Time `json:"resetsAt,omitzero"`
	// Outage marks a run that failed because the provider was overloaded or out of reach.
	Outage bool `json:"outage,omitempty"`
}

// Event wraps data in the envelope of this contract.
func (c Contract) Event(kind EventType, session, execution string, data Data) Event {
	return Event{SchemaVersion, kind, string(c.Harness), session, execution, data}
}

// Admit refuses an event that is not canonical, or that the adapter has not declared.
func (c Contract) Admit(e Event) error {
	if !slices.Contains(EventTypes, e.Type) {
		return fmt.Errorf("%s: %q is not a canonical event", c.Harness, e.Type)
	}
	if c.Events[e.Type] == "" {
		return fmt.Errorf("%s: the event %s is not declared", c.Harness, e.Type)
	}
	return nil
}
