package spec

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"rig/rig"
)

const (
	maxCount = 100
	maxSeats = 200
	// maxSeatText keeps a seat's instructions within one argument of a program.
	maxSeatText = 64 << 10
	tooMuchText = "a seat takes at most 64 KB of such text; commit the long part as a file, and name that"
)

func seatKeys() []string { return keysOf[seatFile]() }

func accessLevels() []string {
	return spelled(rig.AccessRead, rig.AccessWrite, rig.AccessFull)
}

func billings() []string { return spelled(rig.BillPlan, rig.BillAPI) }

func claudeEfforts() []string { return []string{"low", "medium", "high", "xhigh", "max"} }

// harnessAliases are the products' own names.
var harnessAliases = map[string]string{
	"claude code": "claude", "claude-code": "claude", "claude_code": "claude", "claudecode": "claude",
	"codex cli": "codex", "codex-cli": "codex",
}

// plainWord is a key or a harness as rig spells it.
func plainWord(word string) string {
	word = strings.ToLower(word)
	return cmp.Or(harnessAliases[word], word)
}

func (p *parser) harness(f field, valid []string) rig.Harness {
	return pick[rig.Harness](p, f, plainWord(p.text(f, anything)), valid)
}

// size is the room that texts take as paragraphs.
func size(texts []string) int { return len(strings.Join(texts, "\n\n") + "\n\n") }

func duties() []string {
	return spelled(rig.RoleLead, rig.RolePlanner, rig.RoleOwner, rig.RoleChecker, rig.RoleNone)
}

func harnesses() []string { return spelled(rig.Harnesses...) }

// idleKeys are the seat keys that a harness would ignore.
func idleKeys(h rig.Harness) []string {
	switch h {
	case rig.HarnessClaude:
		return []string{"command", "network"}
	case rig.HarnessCodex:
		return []string{"command"}
	case rig.HarnessTerminal, rig.HarnessScript:
		return []string{"tier", "model", "effort", "allow", "network", "access", "billing", "fallback", "instructions"}
	}
	return nil
}

func (p *parser) seats(f field) []rig.Seat {
	if f.mistyped() {
		return nil
	}
	before := len(p.problems)
	var groups []field
	if f.set() && f.value.Kind == yaml.MappingNode {
		groups = p.entries(f.value, strings.ToLower)
	} else if f.set() && f.value.Kind == yaml.SequenceNode {
		groups = p.listedSeats(f)
	}
	if len(groups) == 0 && len(p.problems) == before {
		p.fail(f.line, "a rig needs seats, each a name with its settings; start with: %s", minimalFile)
	}
	var team rig.Spec
	for _, group := range groups {
		for _, seat := range p.group(group) {
			if other, taken := team.Seat(seat.Name); taken {
				p.fail(group.line, "%q and %q both give a seat named %q; rename one", other.Group, seat.Group, seat.Name)
			}
			team.Seats = append(team.Seats, seat)
		}
		if len(team.Seats) > maxSeats {
			p.fail(group.line, "the rig has more than %d seats; lower a count or remove seats", maxSeats)
			return nil
		}
	}
	// A seat whose role is in doubt may be the checker.
	if team.Has(rig.RoleOwner) && !team.Has(rig.RoleChecker) && !team.Has("") {
		p.fail(f.line, "an owner's work needs another seat to review it; add one, such as checker: {harness: claude}")
	}
	coverDuties(team.Seats)
	return team.Seats
}

// listedSeats reads seats that are written as a list, as if each stood under its name.
func (p *parser) listedSeats(f field) (groups []field) {
	for _, e := range p.elements(f) {
		var entries []field
		if e.value.Kind == yaml.MappingNode {
			entries = p.entries(e.value, strings.ToLower)
		}
		i := slices.IndexFunc(entries, func(f field) bool { return f.key == "name" && f.set() })
		switch {
		case i >= 0:
			if e.key = strings.ToLower(p.text(entries[i], anything)); e.key != "" {
				e.listed = true
				groups = append(groups, e)
			}
		case len(entries) == 1 && entries[0].value.Kind == yaml.MappingNode: // "- owner: {…}"
			groups = append(groups, entries[0])
		default:
			p.fail(e.line, "a seat in a list needs its name and settings; write - {name: owner, harness: codex}")
		}
	}
	return groups
}

// group returns the seats that one entry under `seats:` stands for.
func (p *parser) group(g field) []rig.Seat {
	if err := checkSeatName(g.key); err != nil {
		p.fail(g.line, "%v", err)
	}
	if g.value.Kind != yaml.MappingNode {
		p.fail(g.line, "seat %.60q needs its settings, not %s; write {harness: claude} after its name", g.key, describe(g.value))
		return []rig.Seat{{Name: g.key, Group: g.key}}
	}
	keys := seatKeys()
	if g.listed {
		keys = keysOf[namedSeat]()
	}
	f := p.fields(g.value, keys, func(key string) string {
		if slices.Contains(topKeys(), key) {
			return "it belongs at the top level, without indentation"
		}
		return ""
	})
	seat := p.seat(g, f)
	count := p.number(f["count"], maxCount)
	if count <= 1 {
		return []rig.Seat{seat}
	}
	seats := make([]rig.Seat, count)
	for i := range seats {
		seats[i] = seat
		seats[i].Name = fmt.Sprintf("%s-%d", g.key, i+1)
	}
	if last := seats[count-1].Name; len(g.key) <= maxSeatName && len(last) > maxSeatName {
		p.fail(g.line, "%v", checkSeatName(last))
	}
	return seats
}

func (p *parser) seat(g field, f map[string]field) rig.Seat {
	harness := p.harness(f["harness"], harnesses())
	if missing(f["harness"]) {
		p.fail(g.line, `seat %.60q has no harness; add "harness:" with one of: %s`, g.key, strings.Join(harnesses(), ", "))
	}
	role, keys := p.role(g, f["role"]), p.engine(harness, f)
	tier := cmp.Or(choice[Tier](p, f["tier"], tierNames()), role.AppliedTier())
	own, origin := p.equip(g.line, keys, role, tier)
	seat := rig.Seat{
		Name:     g.key,
		Group:    g.key,
		Role:     role.Duty,
		Harness:  harness,
		Model:    own.Model,
		Effort:   own.Effort,
		Args:     own.Args,
		Network:  own.Network,
		Billing:  own.Billing,
		Fallback: p.fallback(f["fallback"], own, role, tier),
		Command:  p.text(f["command"], anything),
		Env:      p.env(f["env"]),
		Allow:    p.list(f["allow"], checkAllow),
		Access:   choice[rig.Access](p, f["access"], accessLevels()),
		Pod:      strings.ToLower(p.text(f["pod"], checkSeatName)),
		Standing: p.list(f["instructions"], anything),
		Startup:  p.list(f["startup"], anything),
	}
	if dir := path.Clean(p.text(f["dir"], checkDir)); dir != "." {
		seat.Dir = dir
	}
	if len(seat.Standing) > 0 && size(slices.Concat(p.standing, seat.Standing)) > maxSeatText {
		p.fail(f["instructions"].line, "instructions: %s", tooMuchText)
	}
	if seat.Role == rig.RoleOwner && seat.Access == rig.AccessRead {
		p.fail(f["access"].line, "an owner has to edit files; use access: write")
	}
	seat.Preset, seat.Specialist, seat.Origin = role.Name, role.Specialist, origin
	if role.Name != "" && harness.Vendor() {
		setup := role.On(harness, nil)
		if seat.Role == rig.RoleOwner && seat.Access == "" && setup.Access == rig.AccessRead {
			p.fail(g.line, "the role %s has to edit files, but %s makes it read-only; change that, or add access: write", role.Name, setup.File)
		}
		seat.Access, seat.Instructions, seat.Allow = cmp.Or(seat.Access, setup.Access), setup.Text, append(seat.Allow, role.Allow...)
	}
	if missing(f["command"]) {
		if harness == rig.HarnessScript {
			p.fail(g.line, `script seat %.60q has nothing to run; add "command:"`, g.key)
		} else if harness == rig.HarnessTerminal && cmp.Or(seat.Role, rig.RoleNone) != rig.RoleNone {
			p.fail(g.line, `terminal seat %.60q would have its briefs typed into a shell; add "command:", or "role: none"`, g.key)
		}
	}
	return seat
}

// engine reads the keys that a seat and its fallback each have for themselves, and drops those that the harness would ignore.
func (p *parser) engine(harness rig.Harness, f map[string]field) rig.Fallback {
	for _, key := range idleKeys(harness) {
		if f[key].set() {
			p.fail(f[key].line, "%s does nothing for a %s seat; remove it", key, harness)
			delete(f, key)
		}
	}
	return rig.Fallback{
		Harness: harness,
		Model:   p.text(f["model"], checkNotOption),
		Effort:  p.effort(harness, f["effort"]),
		Args:    p.args(f["args"]),
		Network: p.boolean(f["network"]),
		Billing: choice[rig.Billing](p, f["billing"], billings()),
	}
}

// fallback reads a harness's name, or a harness with settings of its own.
func (p *parser) fallback(f field, own rig.Fallback, role Role, tier Tier) *rig.Fallback {
	if !f.set() {
		return nil
	}
	fields := map[string]field{"harness": f}
	if f.value.Kind == yaml.MappingNode {
		fields = p.fields(f.value, keysOf[fallbackFile](), noHint)
	}
	harness := own.Harness
	if fields["harness"].set() {
		harness = p.harness(fields["harness"], vendors())
	}
	other, _ := p.equip(f.line, p.engine(harness, fields), role, tier)
	if harness != "" && harness == own.Harness && other.Model == own.Model && other.Billing == own.Billing && slices.Equal(other.Args, own.Args) {
		p.fail(f.line, "fallback: it would be at the same limit as the seat itself; give it another harness, model or billing")
	}
	return &other
}

func (p *parser) effort(h rig.Harness, f field) string {
	if h == rig.HarnessClaude {
		return choice[string](p, f, claudeEfforts())
	}
	// Codex's levels depend on the model.
	return strings.ToLower(p.text(f, checkWord))
}

// args are not trimmed, and may be empty.
func (p *parser) args(f field) []string {
	var args []string
	for _, e := range p.elements(f) {
		arg, _ := p.scalar(e)
		args = append(args, arg)
	}
	return args
}

func (p *parser) env(f field) []string {
	if !p.isMapping(f, "env: {NAME: value}") {
		return nil
	}
	var env []string
	for _, e := range p.entries(f.value, strings.Clone) {
		if err := checkVariable(e.key); err != nil {
			p.fail(e.line, "env: %v", err)
			continue
		}
		var value string
		if e.set() {
			value, _ = p.scalar(e)
		}
		env = append(env, e.key+"="+value)
	}
	return env
}
