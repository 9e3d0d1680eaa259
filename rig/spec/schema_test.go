package spec_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"

	"rig/rig/spec"
)

// printedSchema is the schema as an editor gets it.
func printedSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	made, err := spec.Schema()
	if err != nil {
		t.Fatal(err)
	}
	data, _ := json.Marshal(made)
	var printed jsonschema.Schema
	if err := json.Unmarshal(data, &printed); err != nil {
		t.Fatal(err)
	}
	return &printed
}

func TestTheSchemaAndTheParserAgree(t *testing.T) {
	resolved, err := printedSchema(t).Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	agree := func(valid bool, texts ...string) {
		for _, text := range texts {
			var value any
			if err := yaml.Unmarshal([]byte(text), &value); err != nil {
				t.Fatal(err)
			}
			_, parserErr := spec.Parse("f", []byte(text), "shop", nil)
			if schemaErr := resolved.Validate(value); (parserErr == nil) != valid || (schemaErr == nil) != valid {
				t.Errorf("%s\nparser: %v\nschema: %v", text, parserErr, schemaErr)
			}
		}
	}
	lead := func(keys string) string { return pair + "  lead: {harness: codex, " + keys + "}" }
	examples, _ := filepath.Glob("../../examples/*.yaml")
	for _, name := range append(examples, "rig.yaml.example") {
		agree(true, read(t, strings.TrimPrefix(name, "../../")))
	}
	agree(true, slices.Collect(maps.Values(spellings))...)
	agree(true, string(imported(t, squad, squadFiles).YAML),
		pair+"checks: make\nsetup: [true, 1]\nname: 2024\nland: PR\nbudget: {task: 500, day: [2M, $5]}\ncheck_timeout: 1h30m",
		lead("fallback: Claude Code, network: yes, env: {A: 1, B: }, args: -x, effort: minimal, tier: Cheap"),
		lead("fallback: {model: m, effort: }, access: , count: 100"), lead("fallback: "))
	agree(false, "name: x", "seats: {}", "seats: []", "seats: [{harness: codex}]", pair+"  lead: {}", pair+"  lead: {harness: gemini}",
		pair+"ladn: ask", pair+"land: never", pair+"rounds: 6", pair+"check_timeout: 30", pair+"checks: {a: b}", pair+"budget: {week: 1}",
		pair+"tiers: {strong: {gemini: {}}}", lead("count: 0"), lead("name: x"), lead("fallback: script"), lead("fallback: {role: x}"),
		lead("network: perhaps"), lead("env: [A]"), lead("effort: very high"), lead("access: all"), lead("billing: card"))
}

// A key that is only declared would be accepted, offered, and ignored.
func TestTheParserReadsEveryKeyOfTheSchema(t *testing.T) {
	root := printedSchema(t)
	seat := root.Properties["seats"].AdditionalProperties
	for frame, s := range map[string]*jsonschema.Schema{
		"{%s}":                         root,
		"budget: {%s}":                 root.Properties["budget"],
		"tiers: {cheap: {%s}}":         root.Properties["tiers"].Properties["cheap"],
		"seats: {a: {%s}}":             seat,
		"seats: {a: {fallback: {%s}}}": seat.Properties["fallback"].AnyOf[1],
	} {
		if len(s.Properties) == 0 {
			t.Errorf("%s has no keys", frame)
		}
		for key := range s.Properties {
			_, err := spec.Parse("f", fmt.Appendf(nil, frame, key+": [[]]"), "shop", nil)
			if key != "seats" && !strings.Contains(fmt.Sprint(err), "f:1: "+key+": expected") {
				t.Errorf("%s in %s: %v", key, frame, err)
			}
		}
	}
}
