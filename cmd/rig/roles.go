package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/scaffold"
	"rig/rig/spec"
)

// roleInfo is a row of `rig roles`.
type roleInfo struct {
	Name       string     `json:"name"`
	Duty       rig.Role   `json:"duty"`
	Tier       spec.Tier  `json:"tier"`
	Access     rig.Access `json:"access"`
	Specialist bool       `json:"specialist"`
	Claude     spec.Setup `json:"claude"`
	Codex      spec.Setup `json:"codex"`
	Error      string     `json:"error,omitempty"`
}

func (a *app) rolesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "roles",
		Short: "List the roles that a seat can have",
		Long: `List the built-in roles and the project's own, with the model that each gets on each harness.
Name a seat after one in rig.yaml, or give it "role: NAME". With --json, their instructions are shown too.`,
		Example: "  rig roles\n  rig roles export",
		Args:    takes(0, 0),
		RunE:    func(*cobra.Command, []string) error { return a.listRoles() },
	}
	var dryRun bool
	export := &cobra.Command{
		Use:   "export [ROLE...]",
		Short: "Write roles as files for Claude Code and Codex",
		Long: `Write each role, or those named, to .claude/agents and .codex/agents, and register it in .codex/config.toml.
A role that the project has in one form gets the other from that. No role file is overwritten.`,
		Example: "  rig roles export planner --dry-run",
		RunE: func(_ *cobra.Command, names []string) error {
			for i, name := range names {
				names[i] = spec.RoleName(name)
			}
			_, err := a.edit(dryRun, func(c checkout, plan *scaffold.Plan) error {
				tiers, err := c.tiers()
				if err != nil {
					return err
				}
				return plan.Export(tiers, names)
			})
			return err
		},
	}
	cmd.AddCommand(a.withJSON(withDryRun(export, &dryRun)))
	return a.withJSON(cmd)
}

func (a *app) listRoles() error {
	c, err := a.openCheckout()
	if err != nil {
		return err
	}
	defer c.Close()
	tiers, err := c.tiers()
	if err != nil {
		return err
	}
	project := spec.ReadProject(c.FS(), nil)
	var infos []roleInfo
	var problems []string
	for _, problem := range project.Problems {
		problems = append(problems, problem.Error())
	}
	for _, role := range project.Roles() {
		tier := tiers[role.AppliedTier()]
		info := roleInfo{
			Name: role.Name, Duty: role.Duty, Tier: role.Tier, Specialist: role.Specialist,
			Claude: role.On(rig.HarnessClaude, tier), Codex: role.On(rig.HarnessCodex, tier),
		}
		if info.Access = info.Claude.Access; role.Err() != nil {
			info.Error = role.Err().Error()
			problems = append(problems, info.Error)
		}
		infos = append(infos, info)
	}
	err = report(a, func(infos []roleInfo) {
		table(a, "ROLE DUTY TIER ACCESS CLAUDE CODEX FROM", infos, func(r roleInfo) []any {
			files := strings.TrimSpace(strings.Join(slices.Compact([]string{r.Claude.File, r.Codex.File}), " "))
			return []any{r.Name, r.Duty, r.Tier, r.Access, r.Claude.Choice, r.Codex.Choice, cmp.Or(files, "rig")}
		})
		a.say("\nA dash leaves the model to the harness. A planner has its tier only if its seat says `tier: strong`.")
	})(infos, nil)
	if slices.Sort(problems); err == nil && len(problems) > 0 {
		return rig.Invalidf("%s", strings.Join(slices.Compact(problems), "\n"))
	}
	return err
}
