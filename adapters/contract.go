package adapters

import (
	"fmt"
	"maps"
	"slices"

	"rig/proc"
	"rig/rig"
)

// Capability is something that a harness may be able to do.
type Capability string

// The capabilities.
const (
	RuntimeIdentity      Capability = "runtimeIdentity"
	AuthenticatedAccount Capability = "authenticatedAccount"
	ModelEffort          Capability = "modelEffort"
	InteractiveInput     Capability = "interactiveInput"
	Streaming            Capability = "streaming"
	Resume               Capability = "resume"
	Cancel               Capability = "cancel"
	Subagents            Capability = "subagents"
	StructuredOutput     Capability = "structuredOutput"
	ToolMCP              Capability = "toolMcp"
	SessionExecutionIDs  Capability = "sessionExecutionIds"
)

// Capabilities lists what every contract has to rule on.
var Capabilities = []Capability{
	RuntimeIdentity, AuthenticatedAccount, ModelEffort, InteractiveInput, Streaming, Resume,
	Cancel, Subagents, StructuredOutput, ToolMCP, SessionExecutionIDs,
}

// Support is how a capability is provided.
type Support string

// The kinds of support.
const (
	Native      Support = "native"
	Synthesized Support = "synthesized"
	Unsupported Support = "unsupported"
)

// PlainProgram is what rig can provide around a program that it knows nothing of.
func PlainProgram() map[Capability]Support {
	return map[Capability]Support{
		RuntimeIdentity:      Synthesized,
		AuthenticatedAccount: Unsupported,
		ModelEffort:          Unsupported,
		InteractiveInput:     Synthesized,
		Streaming:            Synthesized,
		Resume:               Unsupported,
		Cancel:               Unsupported,
		Subagents:            Unsupported,
		StructuredOutput:     Synthesized,
		ToolMCP:              Synthesized,
		SessionExecutionIDs:  Synthesized,
	}
}

// Contract is what an adapter promises.
type Contract struct {
	Harness      rig.Harness            `json:"harness"`
	Delivery     string                 `json:"delivery"`
	Receipts     bool                   `json:"receipts"` // and with them, the end of each turn
	Capabilities map[Capability]Support `json:"capabilities"`
	// Events names the source of each event that the adapter emits.
	Events map[EventType]string `json:"events"`
	// MaxMessage is the most bytes that the harness takes at once, or 0 for any number.
	MaxMessage int `json:"maxMessage"`

	// Program must be on PATH; Install says how to get it.
	Program, Install string `json:"-"`
	Tested           string `json:"tested,omitempty"` // the version of Program
	// ChildMarks are the variables by which the harness marks the programs that it runs.
	ChildMarks []string `json:"-"`
	// Keys names the variables of env that reach the harness's provider.
	Keys func(env proc.Env) []string `json:"-"`
	// CloudKeys lists the variables with the credentials of a cloud, if that is the provider in this repository.
	CloudKeys func(env proc.Env, repo string) []string `json:"-"`
}

// Violations holds an adapter's contract against the rules, and against what its sessions implement.
func Violations(a Adapter) []string {
	c := a.Contract()
	found := []string{}
	violate := func(format string, args ...any) { found = append(found, fmt.Sprintf(format, args...)) }
	for _, name := range Capabilities {
		if !slices.Contains([]Support{Native, Synthesized, Unsupported}, c.Capabilities[name]) {
			violate("the capability %s is %q, not native, synthesized or unsupported", name, c.Capabilities[name])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Capabilities)) {
		if !slices.Contains(Capabilities, name) {
			violate("%q is not a capability", name)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(c.Events)) {
		if !slices.Contains(EventTypes, kind) {
			violate("%q is not a canonical event", kind)
		}
	}
	_, converses := a.Session(Launch{}, nil).(Conversation)
	for _, name := range []Capability{Cancel, Resume} {
		if claimed := c.Capabilities[name] != Unsupported; claimed != converses {
			violate("the capability %s is %s, which its sessions do not bear out", name, c.Capabilities[name])
		}
	}
	for _, rule := range []struct {
		holds bool
		needs EventType
	}{
		{c.Receipts, RunStarted},
		{c.Receipts, RunCompleted},
		{c.Capabilities[Cancel] != Unsupported, RunInterrupted},
		{c.Capabilities[AuthenticatedAccount] != Unsupported, AuthRequired},
	} {
		if rule.holds && c.Events[rule.needs] == "" {
			violate("what it promises needs the event %s", rule.needs)
		}
	}
	return found
}
