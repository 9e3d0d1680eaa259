package spec

import (
	"errors"
	"io/fs"
	"slices"

	"rig/rig"
)

// Default is the team when there is no rig file: an owner and a checker, from
// two vendors where it can, with the project's usual test command.
func Default(folder string, installed []rig.Harness, checkout fs.FS) (rig.Spec, error) {
	agents := slices.DeleteFunc([]rig.Harness{rig.HarnessCodex, rig.HarnessClaude}, func(h rig.Harness) bool {
		return !slices.Contains(installed, h)
	})
	if len(agents) == 0 {
		return rig.Spec{}, errors.New("no coding agent was found: install Claude Code (npm install -g @anthropic-ai/claude-code) " +
			"or Codex (npm install -g @openai/codex), or try `rig demo`, which needs neither")
	}
	p := newParser(checkout)
	seat := func(role rig.Role, h rig.Harness) rig.Seat {
		e, origin := p.equip(1, rig.Fallback{Harness: h}, Role{Duty: role}, "")
		return rig.Seat{Name: string(role), Group: string(role), Role: role, Harness: h, Model: e.Model, Effort: e.Effort, Origin: origin}
	}
	spec := rig.Spec{Seats: []rig.Seat{seat(rig.RoleOwner, agents[0]), seat(rig.RoleChecker, agents[len(agents)-1])}}
	if len(p.problems) > 0 {
		return rig.Spec{}, p.project.defaultsErr
	}
	found := detect(survey{checkout})
	if found.test != "" {
		spec.Checks = []string{found.test}
	}
	if found.setup != "" {
		spec.Setup = []string{found.setup}
	} else {
		spec.Copy = survey{checkout}.versionFiles()
	}
	return withDefaults(spec, folder), nil
}
