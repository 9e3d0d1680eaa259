package main

import (
	"context"
	"fmt"
	"slices"

	"rig/adapters"
	"rig/rig"
	"rig/rig/api"
	"rig/rig/repo"
	"rig/rig/spec"
	"rig/rig/workspace"
)

// missingProgram is a program that a setup line or a check needs.
type missingProgram struct {
	text string
	// sure is false where an earlier setup line may install it.
	sure bool
}

const installProgram = "Install it, or activate the environment that has it, or change that line in rig.yaml; then run `rig up`."

// missingPrograms finds them before any seat has spent a token.
func (a *app) missingPrograms(ctx context.Context, git *repo.Repo, home api.Home, team rig.Spec) (missing []missingProgram) {
	project := &workspace.Project{Repo: git, Recipe: workspace.Recipe{Copy: team.Copy}, State: string(home), Env: a.env}
	lines := team.Setup
	if team.Has(rig.RoleOwner) {
		lines = slices.Concat(team.Setup, team.Checks)
	}
	sure := true
	for i, line := range lines {
		kind := "setup line"
		if i >= len(team.Setup) {
			kind = "check"
		}
		for _, words := range spec.Commands(line) {
			if lack := project.Lacks(ctx, words); lack != "" {
				missing = append(missing, missingProgram{fmt.Sprintf("The %s `%s` cannot run: %s.", kind, rig.Title(line), lack), sure})
				break
			}
			// A check may begin with an installation of its own.
			sure = sure && i >= len(team.Setup) && !slices.Contains(words, "install")
		}
		sure = sure && i >= len(team.Setup)
	}
	return missing
}

func (a *app) examinePrograms(ctx context.Context, git *repo.Repo, home api.Home, team rig.Spec) (found []finding) {
	for _, program := range a.missingPrograms(ctx, git, home, team) {
		f := finding{Name: "programs", Status: adapters.Fail, Detail: program.text, Fix: installProgram}
		if !program.sure {
			f.Status, f.Fix = adapters.Warn, "Nothing, if `setup` installs it. "+installProgram
		}
		found = append(found, f)
	}
	if found == nil && len(team.Setup)+len(team.Checks) > 0 {
		return []finding{passed("programs", "none that `setup` or the checks name is missing")}
	}
	return found
}
