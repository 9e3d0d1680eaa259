package main

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rig/rig/project"
)

// contextReport is a context, or why there is none, with where it came from.
type contextReport struct {
	Status string `json:"status"`
	Cause  string `json:"cause,omitempty"`
	project.Context
	Revision    string             `json:"revision"`
	Uncommitted []string           `json:"uncommitted"`
	Basis       string             `json:"contextBasis,omitempty"`
	Plan        *project.PlanFacts `json:"plan,omitempty"`
}

func (a *app) contextCommand() *cobra.Command {
	var role, rev string
	cmd := &cobra.Command{
		Use:   "context STEP",
		Short: "Print what a role is told about a STEP",
		Long: `Prints the sections of the project's documents that a planner, an owner or a reviewer
gets for a STEP. It reads your checkout, or the commit that --rev names, and needs no rig.

If any of them is missing or ambiguous, it says BLOCKED and why, and exits 1.`,
		Example: "  rig context STEP-001 --role planner\n  rig context STEP-001 --role reviewer --rev main --json",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			r := contextReport{Status: project.StatusPass, Uncommitted: []string{}}
			var err error
			if r.Step, err = project.StepID(args[0]); err != nil {
				return err
			}
			if r.Role, err = project.ParseRole(role); err != nil {
				return err
			}
			docs, err := a.openDocuments(cmd.Context(), rev)
			if err != nil {
				return err
			}
			defer docs.Close()
			err = r.resolve(cmd.Context(), docs)
			if blocked, ok := errors.AsType[*project.BlockedError](err); ok && a.json {
				r.Status, r.Cause, r.Sources = project.StatusBlocked, blocked.Cause, []project.Source{}
				return errors.Join(a.printJSON(r), err)
			}
			return report(a, a.showContext)(r, err)
		},
	}
	cmd.Flags().StringVar(&role, "role", string(project.Planner), "planner, owner or reviewer")
	revFlag(cmd, &rev)
	return a.withJSON(cmd)
}

// resolve fills in as much as it can, even if the context is blocked.
func (r *contextReport) resolve(ctx context.Context, docs documents) error {
	r.Revision = docs.commit
	p, err := project.Open(docs)
	if err != nil {
		return err
	}
	resolved, blocked := p.Context(r.Step, r.Role)
	if r.Plan = p.PlanFacts(r.Step); blocked == nil {
		r.Context = resolved
		if r.Basis, err = p.Basis(r.Step); err != nil {
			return err
		}
	}
	if docs.commit == "" {
		inputs := p.Inputs()
		head, files, err := docs.git.Differing(ctx, inputs)
		if err != nil {
			return err
		}
		r.Revision = head
		for _, file := range files {
			if slices.Contains(inputs, file) || strings.EqualFold(path.Ext(file), ".md") {
				r.Uncommitted = append(r.Uncommitted, file)
			}
		}
	}
	return blocked
}

func (a *app) showContext(r contextReport) {
	at := "at " + r.Revision
	if r.Revision == "" {
		at = "before the first commit"
	}
	a.say("The %s's context for %s, %s.", r.Role, r.Step, at)
	if len(r.Uncommitted) > 0 {
		a.say("It has uncommitted changes, which the team will not see: %s.", strings.Join(r.Uncommitted, ", "))
	}
	a.say("\n%s", strings.TrimSuffix(r.Markdown(), "\n"))
}
