package spec

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/google/jsonschema-go/jsonschema"

	"rig/rig"
)

type schema = jsonschema.Schema

// Schema describes a rig file to editors. The parser has the last word: rules between keys are not in it.
func Schema() (*jsonschema.Schema, error) {
	// The parser takes a value's text, whatever type YAML would give it.
	text := func() *schema { return &schema{Types: []string{"string", "number", "boolean"}} }
	oneOrMore := func() *schema { return &schema{Types: append(text().Types, "array"), Items: text()} }
	options := &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*schema{
		reflect.TypeFor[string]():       text(),
		reflect.TypeFor[lines]():        oneOrMore(),
		reflect.TypeFor[amounts]():      oneOrMore(),
		reflect.TypeFor[variables]():    {Type: "object", AdditionalProperties: nullable(text())},
		reflect.TypeFor[toggle]():       {AnyOf: []*schema{{Type: "boolean"}, anyCase("true", "false", "yes", "no", "on", "off")}},
		reflect.TypeFor[timeLimit]():    {Type: "string", Pattern: `^([0-9.]+[A-Za-zµ]+)+$`},
		reflect.TypeFor[rig.LandMode](): oneOf(landModes()),
		reflect.TypeFor[rig.Access]():   oneOf(accessLevels()),
		reflect.TypeFor[rig.Billing]():  oneOf(billings()),
		reflect.TypeFor[Tier]():         oneOf(tierNames()),
		reflect.TypeFor[rig.Harness]():  oneOf(harnesses(), slices.Sorted(maps.Keys(harnessAliases))...),
		reflect.TypeFor[vendor]():       oneOf(vendors(), slices.Sorted(maps.Keys(harnessAliases))...),
		// A project has roles of its own, and Codex's levels depend on the model.
		reflect.TypeFor[roleName](): {AnyOf: []*schema{enum(newParser(nil).roleNames()), {Type: "string"}}},
		reflect.TypeFor[effort]():   {AnyOf: []*schema{enum(claudeEfforts()), {Type: "string", Pattern: `^[A-Za-z]+$`}}},
	}}
	var failed error
	describe := func(t reflect.Type) *schema {
		s, err := jsonschema.ForType(t, options)
		if err != nil {
			s, failed = new(schema), err
		}
		return withDefaultsAsNull(s)
	}
	options.TypeSchemas[reflect.TypeFor[fallbackFile]()] = &schema{AnyOf: []*schema{
		describe(reflect.TypeFor[vendor]()), describe(reflect.TypeFor[fallbackFile]()),
	}}
	options.TypeSchemas[reflect.TypeFor[seatFiles]()] = &schema{
		Types:         []string{"object", "array"},
		MinProperties: new(1), AdditionalProperties: describe(reflect.TypeFor[seatFile]()),
		MinItems: new(1), Items: describe(reflect.TypeFor[namedSeat]()),
	}
	root := describe(reflect.TypeFor[rigFile]())
	root.Schema, root.Title = "http://json-schema.org/draft-07/schema#", "rig.yaml"
	root.PatternProperties = map[string]*schema{"^" + spareKey: {Description: "Ignored, as a place for anchors."}}
	return root, failed
}

// withDefaultsAsNull lets every key that has a default be left empty, and bounds the numbers.
func withDefaultsAsNull(s *schema) *schema {
	limits := map[string]float64{"rounds": maxRounds, "check_jobs": maxCheckJobs, "count": maxCount}
	for key, property := range s.Properties {
		if most, ok := limits[key]; ok {
			property.Minimum, property.Maximum = new(1.0), &most
		}
		if withDefaultsAsNull(property); !slices.Contains(s.Required, key) {
			nullable(property)
		}
	}
	return s
}

func nullable(s *schema) *schema {
	switch {
	case s.AnyOf != nil:
		s.Types, s.AnyOf = nil, append(slices.Clip(s.AnyOf), &schema{Type: "null"})
	case s.Type != "":
		s.Type, s.Types = "", []string{s.Type, "null"}
	default:
		s.Types = append(slices.Clip(s.Types), "null")
	}
	return s
}

// oneOf offers the values, and also accepts them and their aliases in any letter case.
func oneOf(values []string, aliases ...string) *schema {
	return &schema{AnyOf: []*schema{enum(values), anyCase(slices.Concat(values, aliases)...)}}
}

func enum(values []string) *schema {
	s := new(schema)
	for _, value := range values {
		s.Enum = append(s.Enum, value)
	}
	return s
}

// anyCase spells both cases out, since a schema's patterns have no flags.
func anyCase(words ...string) *schema {
	var pattern strings.Builder
	for _, r := range strings.Join(words, "|") {
		if isLetter(r) {
			fmt.Fprintf(&pattern, "[%c%c]", unicode.ToUpper(r), r)
		} else {
			pattern.WriteRune(r)
		}
	}
	return &schema{Type: "string", Pattern: "^(" + pattern.String() + ")$"}
}
