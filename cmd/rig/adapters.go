package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rig/adapters"
	"rig/adapters/all"
	"rig/rig"
)

// contractReport is `rig adapters`.
type contractReport struct {
	SchemaVersion int                   `json:"schemaVersion"`
	Valid         bool                  `json:"valid"`
	Capabilities  []adapters.Capability `json:"capabilities"`
	Events        []adapters.EventType  `json:"events"`
	Adapters      []adapterReport       `json:"adapters"`
}

type adapterReport struct {
	adapters.Contract
	Violations []string `json:"violations"`
}

func (a *app) adaptersCommand() *cobra.Command {
	var harness string
	cmd := &cobra.Command{
		Use:     "adapters",
		Short:   "Print the contract that each harness is held to, and check it",
		Example: "  rig adapters\n  rig adapters --harness codex --json",
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			chosen := all.Adapters()
			if harness != "" {
				var names []string
				chosen = slices.DeleteFunc(chosen, func(adapter adapters.Adapter) bool {
					name := string(adapter.Contract().Harness)
					names = append(names, name)
					return !strings.EqualFold(name, harness)
				})
				if len(chosen) == 0 {
					return rig.Invalidf("There is no harness %q. The harnesses are: %s.", harness, strings.Join(names, ", "))
				}
			}
			return a.checkAdapters(chosen)
		},
	}
	cmd.Flags().StringVar(&harness, "harness", "", "only the harness `NAME`")
	return a.withJSON(cmd)
}

func (a *app) checkAdapters(chosen []adapters.Adapter) error {
	result := contractReport{SchemaVersion: adapters.SchemaVersion, Valid: true, Capabilities: adapters.Capabilities, Events: adapters.EventTypes}
	for _, adapter := range chosen {
		violations := adapters.Violations(adapter)
		result.Valid = result.Valid && len(violations) == 0
		result.Adapters = append(result.Adapters, adapterReport{adapter.Contract(), violations})
	}
	if err := report(a, a.showAdapters)(result, nil); err != nil || result.Valid {
		return err
	}
	return errors.New("An adapter violates the contract.")
}

func (a *app) showAdapters(result contractReport) {
	var names []string
	for _, adapter := range result.Adapters {
		names = append(names, string(adapter.Harness))
	}
	columns := " " + strings.Join(names, " ")
	across := func(first any, cell func(adapterReport) any) []any {
		row := []any{first}
		for _, adapter := range result.Adapters {
			row = append(row, cell(adapter))
		}
		return row
	}
	table(a, "CAPABILITY"+columns, result.Capabilities, func(name adapters.Capability) []any {
		return across(name, func(r adapterReport) any { return r.Capabilities[name] })
	})
	a.say("")
	table(a, "EVENT"+columns, result.Events, func(kind adapters.EventType) []any {
		return across(kind, func(r adapterReport) any { return map[bool]string{true: "yes"}[r.Events[kind] != ""] })
	})
	a.say("")
	for _, adapter := range result.Adapters {
		a.say("%s gets messages by %s.", adapter.Harness, adapter.Delivery)
		for _, violation := range adapter.Violations {
			a.say("  violation: %s", violation)
		}
	}
	if result.Valid {
		a.say("No violations.")
	}
}
