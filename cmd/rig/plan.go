package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rig/adapters/all"
	"rig/proc"
	"rig/rig"
	"rig/rig/api"
	"rig/rig/repo"
	"rig/rig/spec"
	"rig/tmux"
)

// plan reads and checks all that `rig up` needs. Nothing is created until it has passed.
func (a *app) plan(ctx context.Context, file string, fresh ...string) (home api.Home, p api.UpParams, err error) {
	location, home, err := a.locate()
	if err != nil {
		return home, p, err
	}
	if root := filepath.Dir(string(home)); strings.ContainsRune(root, os.PathListSeparator) {
		return home, p, fmt.Errorf("rig's state folder %s has a colon in its path, so it cannot go on the seats' PATH. Point RIG_HOME at another folder.", root)
	}
	card, _ := home.Card()
	// Run in a seat's worktree, it still means the user's checkout.
	if state, err := filepath.EvalSymlinks(string(home)); err == nil && strings.HasPrefix(location.Top, state+"/") {
		location.Top = card.Checkout
	}
	git := repo.Open(location, a.env)
	p = api.UpParams{Checkout: location.Top, GitDir: location.Common, Env: a.env, SeatEnv: map[string][]string{}}
	current := proc.Ahead(func() (string, error) { return git.CurrentBranch(ctx) })
	nameless := proc.Beside(func() error { return git.Identity(ctx) })
	if err := cmp.Or(git.Preflight(ctx), tmux.Installed(a.env)); err != nil {
		return home, p, err
	}
	if p.File, p.Spec, err = a.readSpec(file, location.Top, card.File); err != nil {
		return home, p, err
	}
	if p.Spec.Branch == "" {
		p.Spec.Branch, err = current()
	} else {
		_, err = git.Tip(ctx, p.Spec.Branch)
	}
	for _, seat := range p.Spec.Seats {
		p.SeatEnv[seat.Name] = seat.Env
		err = cmp.Or(err, a.installed(seat))
		if seat.Fallback != nil {
			err = cmp.Or(err, a.installed(seat.Covered()))
		}
	}
	p.Notes = slices.Concat(describe(p.Spec, p.File), missingCopies(p.Spec, p.Checkout), missingFolders(ctx, git, p.Spec))
	if nameless() != nil && p.Spec.Has(rig.RoleOwner) {
		p.Notes = append(p.Notes, "git has no name and address for you, so no task can be committed. Set user.name and user.email with `git config`.")
	}
	if err == nil {
		p.Fresh, err = seatsNamed(p.Spec, fresh)
	}
	return home, p, err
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

func (a *app) installed(seat rig.Seat) error {
	contract := all.For(seat.Harness).Contract()
	if contract.Program == "" {
		return nil
	}
	if _, err := slices.Concat(a.env, seat.Env).LookPath(contract.Program); err != nil {
		return fmt.Errorf("The seat %s needs `%s`, which is not on PATH. Install it (`%s`), or give the seat another harness.", seat.Name, contract.Program, contract.Install)
	}
	return nil
}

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

// seatsNamed lists the seats that go by these names, or by these keys in the rig file.
func seatsNamed(s rig.Spec, names []string) (found []string, _ error) {
	for _, name := range names {
		before := len(found)
		for _, seat := range s.Seats {
			if strings.EqualFold(name, seat.Name) || strings.EqualFold(name, seat.Group) {
				found = append(found, seat.Name)
			}
		}
		if len(found) == before {
			return nil, rig.Invalidf("There is no seat %q, so nothing was started. `rig ps` lists the seats.", name)
		}
	}
	return found, nil
}
