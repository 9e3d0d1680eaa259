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
		location = repo.Location{Top: card.Checkout, Common: location.Common}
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
	for _, program := range a.missingPrograms(ctx, git, home, p.Spec) {
		if program.sure {
			err = cmp.Or(err, fmt.Errorf("%s Nothing was started. %s", program.text, installProgram))
		} else {
			p.Notes = append(p.Notes, program.text+" That is fine if `setup` installs it.")
		}
	}
	if nameless() != nil && p.Spec.Has(rig.RoleOwner) {
		p.Notes = append(p.Notes, "git has no name and address for you, so no task can be committed. Set user.name and user.email with `git config`.")
	}
	if err == nil {
		p.Fresh, err = seatsNamed(p.Spec, fresh)
	}
	return home, p, err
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
