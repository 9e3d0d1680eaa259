package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rig/rig"
	"rig/rig/repo"
	"rig/rig/spec"
)

// describe says what the rig will do, so that no default comes as a surprise.
func describe(s rig.Spec, file string) []string {
	var seats []string
	for _, seat := range s.Seats {
		seats = append(seats, fmt.Sprintf("%s (%s)", seat.Name, seat.Harness))
	}
	notes := []string{fmt.Sprintf("Team of %s, from %s: %s.", s.Name, filepath.Base(file), strings.Join(seats, ", "))}
	if file == "" {
		notes[0] = fmt.Sprintf("No rig.yaml, so rig chose the team: %s.", strings.Join(seats, ", "))
	}
	for _, seat := range s.Seats {
		note := fmt.Sprintf("%s runs %s, from %s.", seat.Group, spec.Choice{Model: seat.Model, Effort: seat.Effort}, seat.Origin)
		if seat.Origin != "" && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	if !s.Has(rig.RoleOwner) {
		return append(notes, "It has no owner, so it takes messages but no tasks.")
	}
	for _, budget := range []rig.Spending{s.Budget.Task, s.Budget.Day} {
		if budget.Cost > 0 && budget.Tokens == 0 && slices.ContainsFunc(s.Seats, func(seat rig.Seat) bool { return seat.Runs(rig.HarnessCodex) }) {
			notes = append(notes, fmt.Sprintf("Codex reports no cost, so the budget of %s does not count it. Add tokens, as in [2M, %[1]s].", budget))
		}
	}
	if len(s.Copy) > 0 && file == "" {
		notes = append(notes, "Copied into each worktree: "+strings.Join(s.Copy, ", "))
	}
	if len(s.Setup) > 0 {
		notes = append(notes, "Setup: "+strings.Join(s.Setup, "; "))
	}
	if len(s.Checks) == 0 {
		notes = append(notes, "Work will be reviewed but unchecked: list your tests under `checks:` in rig.yaml.")
	} else {
		notes = append(notes, "Checks: "+strings.Join(s.Checks, "; "))
	}
	when := "when you run `rig land`"
	if s.Land == rig.LandAuto {
		when = "by itself"
	}
	if s.Land == rig.LandPR {
		return append(notes, fmt.Sprintf("Approved work is pushed, and becomes a pull request onto %s.", s.Branch))
	}
	return append(notes, fmt.Sprintf("Approved work lands on %s %s.", s.Branch, when))
}

// missingCopies warns of `copy:` paths that are not there. That is no error, since the file is shared and those are not.
func missingCopies(s rig.Spec, checkout string) (notes []string) {
	for _, path := range s.Copy {
		if _, err := os.Lstat(filepath.Join(checkout, path)); err != nil && !strings.ContainsAny(path, "*?[") {
			notes = append(notes, fmt.Sprintf("`copy:` names %s, which your checkout does not have, so the seats go without it.", path))
		}
	}
	return notes
}

// missingFolders warns of each `dir:` that the branch lacks. A task may yet add it.
func missingFolders(ctx context.Context, git *repo.Repo, s rig.Spec) (notes []string) {
	for i, seat := range s.Seats {
		if seat.Dir != "" && (i == 0 || s.Seats[i-1].Group != seat.Group) && !git.HasFolder(ctx, s.Branch, seat.Dir) {
			notes = append(notes, fmt.Sprintf("%s has no folder %s, so %s starts at the root of its worktree.", s.Branch, seat.Dir, seat.Group))
		}
	}
	return notes
}
