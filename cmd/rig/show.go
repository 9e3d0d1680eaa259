package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
)

// shownLog is how much of a failed check's output is printed; --json has all that was kept.
const shownLog = 2 << 10

func (a *app) showCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "show ID",
		Short:   "Show a task with its checks and reviews",
		Example: "  rig show T1\n  rig show T1 --json",
		Args:    takes(1, 1),
		RunE: onTask(func(ctx context.Context, id rig.TaskID, _ []string) error {
			return report(a, a.showTask)(call(ctx, a, api.Show, id))
		}),
	})
}

func (a *app) showTask(t api.TaskInfo) {
	a.say("%s  %s  %s\n", t.ID, t.State, t.Title)
	for _, field := range [][2]string{
		{"Seat", t.Seat}, {"Written by", t.WrittenBy()}, {"After", rig.List(t.After)}, {"Part of", t.Parent.String()},
		{"Template", fmt.Sprintf("%s, level %d", t.Template, t.Level)}, {"Address", t.URL}, {"Fix queued", t.FollowUp.String()},
		{"Branch", t.Branch}, {"Base", t.Base}, {"Candidate", t.Candidate}, {"Approved", t.Approved}, {"Landed", t.Landed},
		{"Fix rounds", fmt.Sprint(t.Round)},
	} {
		if field[1] != "" {
			a.say("%-11s %s", field[0], field[1])
		}
	}
	section := func(title, text string) {
		if text != "" {
			a.say("\n%s\n%s", title, indent(text))
		}
	}
	section("Why it has stopped", t.Reason)
	section("Why it waits", t.Waiting)
	if t.Text != t.Title {
		section("Task", t.Text)
	}
	for _, note := range t.Notes {
		section("Added by "+cmp.Or(note.From, "you"), strings.TrimSpace(note.Question+"\n"+note.Text))
	}
	var parts strings.Builder
	for _, part := range t.Parts {
		fmt.Fprintf(&parts, "%s  %s  %s\n", part.ID, part.State, part.Title)
	}
	section("Parts", parts.String())
	section("The lead's summary", t.Conclusion)
	if t.Plan != nil {
		section(fmt.Sprintf("Plan %s (%s)", rig.Short(t.Plan.Hash), t.Plan.Status), t.Plan.Text)
		section("Planned files", strings.Join(t.Plan.Files, "\n"))
	}
	section("Debate", reviewLines(t.Debate))
	section("Commit message", t.Message)
	if t.Unchecked {
		section("Checks", "unchecked: this rig has no checks")
	}
	section("Checks", checkLines(t))
	section("What rig found", strings.Join(t.Remarks(), "\n"))
	section("Reviews", reviewLines(t.Reviews))
	if t.State == rig.Ready {
		a.say("\nNext: rig diff %s && rig land %[1]s", t.ID)
	}
}

func checkLines(t api.TaskInfo) string {
	var text strings.Builder
	for _, check := range t.Checks {
		result := "passed"
		if !check.Passed {
			result = "FAILED"
		}
		if check.Flaky {
			result += " (flaky)"
		}
		fmt.Fprintf(&text, "%s  %s  %s (%s)\n", rig.Short(check.Candidate), result, check.Command, time.Duration(check.Millis)*time.Millisecond)
		if !check.Passed && check.Candidate == t.Candidate {
			fmt.Fprintln(&text, indent(rig.Ends(check.Log, shownLog)))
		}
	}
	return text.String()
}

func reviewLines(reviews []rig.Review) string {
	var text strings.Builder
	for _, review := range reviews {
		fmt.Fprintf(&text, "%s  %s  %s: %s\n", rig.Short(review.Candidate), review.Decision, review.Seat, review.Summary)
		for _, f := range review.Findings {
			fmt.Fprintln(&text, indent(strings.TrimSpace(f.ID+" "+string(f.Kind)+" "+f.Place())+": "+f.Text))
			if f.Evidence != "" {
				fmt.Fprintln(&text, indent(indent("evidence: "+f.Evidence)))
			}
		}
		for _, ruling := range review.Rulings {
			fmt.Fprintln(&text, indent(strings.TrimSpace(fmt.Sprintf("on %s: %s. %s", ruling.ID, ruling.Ruling, ruling.Reason))))
		}
		if review.HowToVerify != "" {
			fmt.Fprintln(&text, indent("to verify: "+review.HowToVerify))
		}
	}
	return text.String()
}
