package spec

import (
	"cmp"
	_ "embed" // for the presets
	"maps"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"rig/rig"
)

//go:embed presets.yaml
var presetFile []byte

var presets = sync.OnceValue(func() (list []Role) {
	if err := yaml.Unmarshal(presetFile, &list); err != nil {
		panic(err)
	}
	return list
})

// Role is a preset or a role of the project's own, with the project's files for it.
type Role struct {
	Name       string
	Duty       rig.Role `yaml:"for"`
	Tier       Tier
	Specialist bool
	Allow      []string
	About      string
	Text       string
	Files      map[rig.Harness]RoleFile `yaml:"-"`
}

// Roles lists the presets, and then the roles that only the project has.
func (p Project) Roles() []Role {
	list := slices.Clone(presets())
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		i := slices.IndexFunc(list, func(r Role) bool { return r.Name == name })
		switch {
		case i >= 0:
			list[i].Files = p.files[name]
		case !slices.Contains(duties(), name):
			role := Role{Name: name, Duty: rig.RoleOwner, Specialist: true, Files: p.files[name]}
			for _, file := range role.Files {
				if file.Access == rig.AccessRead || file.cannotEdit {
					role.Duty = rig.RoleChecker
				}
			}
			list = append(list, role)
		}
	}
	return list
}

// Err is what is wrong with the role's files.
func (r Role) Err() error {
	return cmp.Or(r.Files[rig.HarnessClaude].err, r.Files[rig.HarnessCodex].err)
}

// AppliedTier is the tier of a seat that names none. A planner has none, since
// that is a duty's name too, and a duty leaves the model to the harness.
func (r Role) AppliedTier() Tier {
	if r.Name == string(rig.RolePlanner) {
		return ""
	}
	return r.Tier
}

// Setup is a role as one harness plays it.
type Setup struct {
	Choice
	Access rig.Access `json:"access"`
	File   string     `json:"file,omitempty"` // the project's, if it has one
	About  string     `json:"about"`
	Text   string     `json:"instructions"`
}

// On lays the project's file over the preset and a tier. The other harness's file gives all but the model.
func (r Role) On(harness rig.Harness, tier map[rig.Harness]Choice) Setup {
	own, claude, codex := r.Files[harness], r.Files[rig.HarnessClaude], r.Files[rig.HarnessCodex]
	file := cmp.Or(own, claude, codex)
	access := rig.AccessRead
	if r.Duty == rig.RoleOwner {
		access = rig.AccessWrite
	}
	return Setup{
		Choice: own.or(tier[harness]), Access: cmp.Or(file.Access, access), File: file.Path,
		About: cmp.Or(file.About, r.About, claude.About, codex.About),
		Text:  cmp.Or(own.Text, claude.Text, codex.Text, strings.TrimSpace(r.Text)),
	}
}

// RoleName is the name under which rig knows a role, however a harness spells it.
func RoleName(name string) string {
	return strings.NewReplacer("_", "-", " ", "-", ".", "-").Replace(strings.ToLower(strings.TrimSpace(name)))
}

func (p *parser) roleNames() []string {
	names := duties()
	for _, role := range p.roles {
		if !slices.Contains(names, role.Name) {
			names = append(names, role.Name)
		}
	}
	return names
}

// role is what a seat says that it is, or else what it is named after. A plain duty has no name.
func (p *parser) role(g, f field) Role {
	names, written := p.roleNames(), p.text(f, anything)
	name := RoleName(cmp.Or(written, g.key))
	switch known := slices.Contains(names, name); {
	case written == "" && !missing(f) && !known:
		return Role{}
	case written != "" && !known:
		p.fail(f.line, "role: unknown value %.60q; %s", strings.ToLower(written), suggest(name, names))
		return Role{}
	case !known:
		next := `add "role:" with one of: ` + strings.Join(duties(), ", ") + ", or another that `rig roles` lists"
		if near := Nearest(g.key, names); near != "" {
			next = "did you mean \"" + near + "\"? Otherwise " + next
		}
		p.fail(g.line, "seat %.60q has no role; %s", g.key, next)
		return Role{}
	}
	role := Role{Duty: rig.Role(name)}
	if i := slices.IndexFunc(p.roles, func(r Role) bool { return r.Name == name }); i >= 0 {
		role = p.roles[i]
	}
	if err := role.Err(); err != nil {
		p.fail(g.line, "the role %s cannot be read: %v", name, err)
		return Role{}
	}
	// `role: none` takes a seat off duty without renaming it.
	if slices.Contains(duties(), g.key) && role.Duty != rig.RoleNone && string(role.Duty) != g.key {
		p.fail(f.line, "a seat named %q cannot have the role %s; rename the seat or remove its role", g.key, name)
		return Role{}
	}
	return role
}

// equip fills in what a seat's keys leave open: from the project's role file, then the tier, then the project's defaults.
func (p *parser) equip(line int, e rig.Fallback, role Role, tier Tier) (_ rig.Fallback, origin string) {
	file, choice := role.Files[e.Harness], Choice{e.Model, e.Effort}
	var origins []string
	fill := func(from Choice, origin string) {
		if filled := choice.or(from); filled != choice {
			choice, origins = filled, append(origins, origin)
		}
	}
	fill(file.Choice, file.Path)
	fill(p.tiers[tier][e.Harness], "the "+string(tier)+" tier")
	// Every other seat's harness reads the project's settings itself.
	if e.Harness == rig.HarnessClaude && role.Duty.Reviews() && (choice.Model == "" || choice.Effort == "") {
		if p.project.defaultsErr != nil {
			p.fail(line, "%v", p.project.defaultsErr)
		}
		fill(p.project.defaults, claudeSettings)
	}
	if e.Model, e.Effort = choice.Model, choice.Effort; file.Verbosity != "" {
		e.Args = append([]string{"-c", `model_verbosity="` + file.Verbosity + `"`}, e.Args...)
	}
	return e, strings.Join(origins, " and ")
}

// coverDuties has the first specialist of a duty do its general work too, if no other seat does.
func coverDuties(seats []rig.Seat) {
	for _, seat := range seats {
		if slices.ContainsFunc(seats, func(s rig.Seat) bool { return s.Role == seat.Role && !s.Specialist }) {
			continue
		}
		for i := range seats {
			seats[i].Specialist = seats[i].Specialist && seats[i].Group != seat.Group
		}
	}
}
