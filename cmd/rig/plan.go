package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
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
func (a *app) plan(ctx context.Context, file string) (home api.Home, p api.UpParams, err error) {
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
	named := proc.Ahead(func() (bool, error) { return git.Identity(ctx) == nil, nil })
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
	if ok, _ := named(); !ok && p.Spec.Has(rig.RoleOwner) {
		p.Notes = append(p.Notes, "git has no name and address for you, so no task can be committed. Set user.name and user.email with `git config`.")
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

// readSpec takes the file given, or the checkout's, or the one last applied, or else makes the default team.
func (a *app) readSpec(given, checkout, last string) (string, rig.Spec, error) {
	file, data, err := rigFile(given, checkout, last)
	if err != nil {
		return "", rig.Spec{}, err
	}
	root, err := os.OpenRoot(checkout)
	if err != nil {
		return "", rig.Spec{}, err
	}
	defer root.Close()
	if file == "" {
		team, err := spec.Default(filepath.Base(checkout), all.Installed(a.env), root.FS())
		return "", team, err
	}
	if spec.IsRigSpec(data) {
		imported, err := importSpec(file, data, checkout)
		if err != nil {
			return "", rig.Spec{}, err
		}
		data = imported.YAML
		a.warnLeft(imported.Left)
	}
	if other := filepath.Join(checkout, "rig.yml"); given == "" && file == filepath.Join(checkout, "rig.yaml") {
		if _, err := os.Stat(other); err == nil {
			a.warn("There is a rig.yml too, which is not read. Keep only one of the two.")
		}
	}
	path, _ := filepath.Abs(file)
	parsed, err := spec.Parse(strings.TrimPrefix(file, checkout+"/"), data, filepath.Base(checkout), root.FS())
	return path, parsed, err
}

// rigFile reads the file given, or the checkout's, or the one last applied. Its name is empty if there is none.
func rigFile(given, checkout, last string) (string, []byte, error) {
	files := []string{filepath.Join(checkout, "rig.yaml"), filepath.Join(checkout, "rig.yml"), last}
	if given != "" {
		files = []string{given}
	}
	for _, file := range files {
		data, err := readUpTo(file, rig.MaxText)
		if errors.Is(err, fs.ErrNotExist) && given == "" {
			continue
		}
		if err != nil {
			return "", nil, rig.Invalidf("The rig file cannot be read: %v.", err)
		}
		return file, data, nil
	}
	return "", nil, nil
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
