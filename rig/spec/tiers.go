package spec

import (
	"cmp"
	"strings"

	"rig/rig"
)

// Tier is how much model a role needs.
type Tier string

func tierNames() []string { return keysOf[tiersFile]() }

func vendors() []string { return spelled(rig.Vendors...) }

// Choice is a model and its effort. What is empty is left to the harness.
type Choice struct {
	Model  string `json:"model,omitempty"`
	Effort string `json:"effort,omitempty"`
}

func (c Choice) or(other Choice) Choice {
	return Choice{cmp.Or(c.Model, other.Model), cmp.Or(c.Effort, other.Effort)}
}

func (c Choice) String() string {
	if c.Effort == "" {
		return c.Model
	}
	return strings.TrimSpace(c.Model + " (" + c.Effort + ")")
}

// Tiers says what each tier is on each harness.
type Tiers map[Tier]map[rig.Harness]Choice

// DefaultTiers uses only efforts that every model has, so that a seat can change the model alone.
func DefaultTiers() Tiers {
	return Tiers{
		"strong":   {rig.HarnessClaude: {"opus", "high"}, rig.HarnessCodex: {"gpt-6.3-astra", "high"}},
		"balanced": {rig.HarnessClaude: {"sonnet", "medium"}, rig.HarnessCodex: {"gpt-6.2-sol", "medium"}},
		"cheap":    {rig.HarnessClaude: {"sonnet", "low"}, rig.HarnessCodex: {"gpt-6-luna", "low"}},
	}
}

// readTiers lays the file's `tiers:` over the default ones.
func (p *parser) readTiers(f field) Tiers {
	tiers := DefaultTiers()
	keys := func(f field, known ...string) map[string]field {
		if !p.isMapping(f, "tiers: {strong: {claude: {model: opus, effort: max}}}") {
			return nil
		}
		return p.fields(f.value, known, noHint)
	}
	for name, tier := range keys(f, tierNames()...) {
		for vendor, entry := range keys(tier, vendors()...) {
			if own, harness := keys(entry, keysOf[choiceFile]()...), rig.Harness(vendor); own != nil {
				choice := Choice{p.text(own["model"], checkNotOption), p.effort(harness, own["effort"])}
				tiers[Tier(name)][harness] = choice.or(tiers[Tier(name)][harness])
			}
		}
	}
	return tiers
}
