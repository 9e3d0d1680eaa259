// Package all is the list of adapters.
package all

import (
	"slices"
	"strings"

	"rig/adapters"
	"rig/adapters/claude"
	"rig/adapters/codex"
	"rig/adapters/script"
	"rig/adapters/terminal"
	"rig/proc"
	"rig/rig"
)

// Adapters lists every adapter.
func Adapters() []adapters.Adapter {
	return []adapters.Adapter{claude.Adapter{}, codex.Adapter{}, terminal.Adapter{}, script.Adapter{}}
}

// For returns a harness's adapter, or nil.
func For(harness rig.Harness) adapters.Adapter {
	for _, a := range Adapters() {
		if a.Contract().Harness == harness {
			return a
		}
	}
	return nil
}

// Installed lists the harnesses whose program env can find.
func Installed(env proc.Env) []rig.Harness {
	var found []rig.Harness
	for _, a := range Adapters() {
		if c := a.Contract(); c.Program != "" {
			if _, err := env.LookPath(c.Program); err == nil {
				found = append(found, c.Harness)
			}
		}
	}
	return found
}

// Unmarked drops the variables by which a surrounding agent, or rig, marks its children.
func Unmarked(env proc.Env) proc.Env {
	marks := []string{"AI_AGENT", adapters.SeatVar, adapters.SocketVar, proc.MarkVar}
	for _, a := range Adapters() {
		marks = append(marks, a.Contract().ChildMarks...)
	}
	return env.Without(marks...)
}

// Variables lists those of env that tell a harness of its provider, its login or its settings.
func Variables(env proc.Env) (names []string) {
	for _, a := range Adapters() {
		if find := a.Contract().Keys; find != nil {
			names = append(names, find(env)...)
		}
	}
	return names
}

// CloudKeys lists the variables with the credentials of each cloud that is a harness's provider in a repository.
func CloudKeys(env proc.Env, repo string) (names []string) {
	for _, a := range Adapters() {
		if find := a.Contract().CloudKeys; find != nil {
			names = append(names, find(env, repo)...)
		}
	}
	return names
}

// Keyless drops the variables that would let code written by an agent reach a model provider.
func Keyless(env proc.Env) proc.Env {
	keys := Variables(env)
	return env.Drop(func(name string) bool { return slices.Contains(keys, name) || strings.HasSuffix(name, "_API_KEY") })
}
