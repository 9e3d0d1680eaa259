package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/project"
)

func (a *app) stateCommand() *cobra.Command {
	var rev string
	cmd := &cobra.Command{
		Use:   "state",
		Short: "Show which STEPs are ready, which are blocked and why",
		Long: `Reads all the project's documents, from your checkout or the commit that --rev names,
and needs no rig. With --json it prints their graph, its diagnostics and insights.

It exits 1 if a document is malformed. A broken link is only listed.`,
		Example: "  rig state\n  rig state --rev main --json",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			docs, err := a.openDocuments(cmd.Context(), rev)
			if err != nil {
				return err
			}
			defer docs.Close()
			p, err := project.Open(docs)
			if err != nil && a.json {
				return errors.Join(a.printJSON(project.Unreadable(err)), err)
			} else if err != nil {
				return err
			}
			state := p.State()
			if err := report(a, a.showState)(state, nil); err != nil {
				return err
			}
			if i := slices.IndexFunc(state.Diagnostics, func(d project.Diagnostic) bool { return d.Code == project.InvalidDocument }); i >= 0 {
				return &project.BlockedError{Cause: state.Diagnostics[i].Message}
			}
			return nil
		},
	}
	revFlag(cmd, &rev)
	return a.withJSON(cmd)
}

func (a *app) showState(s project.State) {
	var text strings.Builder
	part := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&text, "%s\n%s\n\n", title, indent(strings.Join(lines, "\n")))
		}
	}
	steps := map[rig.Readiness][]string{}
	for _, step := range s.Steps {
		line := fmt.Sprintf("%s  %-8s  %s", step.ID, step.Priority, step.Title)
		if step.HoldsUp > 0 {
			line += fmt.Sprintf(" (holds up %d)", step.HoldsUp)
		}
		steps[step.Readiness] = append(steps[step.Readiness], strings.Join(append([]string{strings.TrimSpace(line)}, step.Causes...), "\n  - "))
	}
	part("Ready", steps[rig.StepReady])
	part("Blocked", steps[rig.StepBlocked])

	var faults, notes []string
	for _, d := range s.Diagnostics {
		faults = append(faults, d.Message)
	}
	part("Faults in the documents", faults)
	note := func(label string, ids []string, least int, between string) {
		if len(ids) >= least {
			notes = append(notes, label+": "+rig.Cut(strings.Join(ids, between), 200))
		}
	}
	note("Longest chain", s.Insights.LongestChain, 3, " → ")
	note("Requirements with no STEP", s.Insights.Uncovered, 1, ", ")
	note("Linked to nothing", s.Insights.Isolated, 1, ", ")
	part("Notes", notes)

	ready := len(steps[rig.StepReady])
	if len(s.Steps) == 0 {
		text.WriteString(rig.NoSteps)
	} else {
		fmt.Fprintf(&text, "%d ready, %d blocked, %d closed.", ready, len(steps[rig.StepBlocked]), len(steps[rig.StepClosed]))
	}
	if ready > 0 {
		fmt.Fprintf(&text, " Queue one with `rig send --step %s`.", s.Steps[0].ID)
	}
	a.say("%s", text.String())
}
