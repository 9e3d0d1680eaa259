package adapters_test

import (
	"strings"
	"testing"

	"rig/adapters"
	"rig/adapters/all"
	"rig/adapters/script"
)

// altered is the script adapter with another contract.
type altered struct {
	script.Adapter
	contract adapters.Contract
}

func (a altered) Contract() adapters.Contract { return a.contract }

func TestEveryContractHolds(t *testing.T) {
	for _, a := range all.Adapters() {
		if found := adapters.Violations(a); len(found) > 0 {
			t.Errorf("%s: %q", a.Contract().Harness, found)
		}
	}
}

func TestViolations(t *testing.T) {
	for want, alter := range map[string]func(adapters.Contract){
		`streaming is ""`:                  func(c adapters.Contract) { delete(c.Capabilities, adapters.Streaming) },
		`streaming is "partly"`:            func(c adapters.Contract) { c.Capabilities[adapters.Streaming] = "partly" },
		`"telepathy" is not a capability`:  func(c adapters.Contract) { c.Capabilities["telepathy"] = adapters.Native },
		`"run.paused" is not a canonical`:  func(c adapters.Contract) { c.Events["run.paused"] = "a hook" },
		"resume is native, which its sess": func(c adapters.Contract) { c.Capabilities[adapters.Resume] = adapters.Native },
		"needs the event run.completed":    func(c adapters.Contract) { delete(c.Events, adapters.RunCompleted) },
		"needs the event auth.required":    func(c adapters.Contract) { c.Capabilities[adapters.AuthenticatedAccount] = adapters.Native },
	} {
		contract := script.Adapter{}.Contract()
		alter(contract)
		if found := adapters.Violations(altered{contract: contract}); len(found) != 1 || !strings.Contains(found[0], want) {
			t.Errorf("want one violation with %q, got %q", want, found)
		}
	}
}

func TestAdmit(t *testing.T) {
	contract := script.Adapter{}.Contract()
	contract.Events["run.paused"] = "declaring it does not make it canonical"
	for kind, want := range map[adapters.EventType]string{
		adapters.RunStarted:  "",
		adapters.ToolStarted: "not declared",
		"run.paused":         "not a canonical event",
	} {
		err := contract.Admit(contract.Event(kind, "session", "turn", adapters.Data{}))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want %q, got %v", kind, want, err)
		}
	}
}
