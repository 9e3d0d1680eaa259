package spec

import (
	"cmp"
	"strings"

	"rig/rig"
)

const (
	maxReaders      = 5
	minimalTemplate = "owner: what done means"
)

// Template reads a template's file, over the rules that it changes.
func Template(file string, data []byte, rules rig.Rules) (rig.Rules, error) {
	var p parser
	root := p.document(data, minimalTemplate)
	if err := p.err(file); err != nil {
		return rules, err
	}
	f := p.fields(root, strings.Fields("about level report readers fix research proof flag planner owner checker"), noHint)
	rules.Level = cmp.Or(p.number(f["level"], rig.MaxLevel), rules.Level)
	rules.Readers = cmp.Or(p.number(f["readers"], maxReaders), rules.Readers)
	for key, value := range map[string]*bool{"report": &rules.Report, "research": &rules.Research} {
		if f[key].set() {
			*value = p.boolean(f[key])
		}
	}
	for key, value := range map[string]*string{"about": &rules.About, "fix": &rules.Fix, "planner": &rules.Planner, "owner": &rules.Owner, "checker": &rules.Checker} {
		*value = cmp.Or(p.text(f[key], anything), *value)
	}
	rules.Proof = cmp.Or(choice[rig.ProofKind](&p, f["proof"], spelled(rig.ProveTests, rig.ProveBench, none)), rules.Proof)
	rules.Flag = cmp.Or(choice[rig.FlagKind](&p, f["flag"], spelled(rig.FlagTests, rig.FlagSources, none)), rules.Flag)
	rules.Fix, rules.Proof, rules.Flag = unlessNone(rules.Fix), unlessNone(rules.Proof), unlessNone(rules.Flag)
	return rules, p.err(file)
}

// none takes back what the built-in template of the same name sets.
const none = "none"

func unlessNone[T ~string](value T) T {
	if value == none {
		return ""
	}
	return value
}
