package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"rig/rig/repo"
	"rig/rig/scaffold"
	"rig/rig/spec"
)

// checkout is the one around the working folder, which for a seat is its worktree.
type checkout struct {
	*os.Root
	git  *repo.Repo
	last string // the rig file last applied
}

func (a *app) openCheckout() (checkout, error) {
	location, home, err := a.locate()
	if err != nil {
		return checkout{}, err
	}
	card, _ := home.Card()
	root, err := os.OpenRoot(location.Top)
	return checkout{root, repo.Open(location, a.env), card.File}, err
}

func (c checkout) tiers() (spec.Tiers, error) {
	file, data, err := rigFile("", c.Name(), c.last)
	if err != nil || file == "" {
		return spec.DefaultTiers(), err
	}
	return spec.ParseTiers(strings.TrimPrefix(file, c.Name()+"/"), data)
}

func withDryRun(cmd *cobra.Command, dryRun *bool) *cobra.Command {
	cmd.Flags().BoolVarP(dryRun, "dry-run", "n", false, "only say what would be written")
	return cmd
}

// edit has fill plan changes to the checkout, makes them, and says what they are.
func (a *app) edit(dryRun bool, fill func(checkout, *scaffold.Plan) error) ([]scaffold.Change, error) {
	c, err := a.openCheckout()
	if err != nil {
		return nil, err
	}
	defer c.Close()
	plan, err := scaffold.Open(c.Root)
	if err == nil {
		err = fill(c, plan)
	}
	if err != nil {
		return nil, err
	}
	changes := plan.Changes()
	failure := plan.Apply(dryRun)
	if err := report(a, func(changes []scaffold.Change) { a.showChanges(changes, !dryRun && failure == nil) })(changes, nil); err != nil {
		return nil, err
	}
	return changes, failure
}

func (a *app) showChanges(changes []scaffold.Change, made bool) {
	if len(changes) == 0 {
		a.say("There is nothing to change.")
	}
	for _, c := range changes {
		verb := "kept"
		switch {
		case c.Action == scaffold.Conflict:
			a.say("conflict in %s:\n%s", c.Path, indent(c.Detail))
			continue
		case !made:
			verb = "would " + string(c.Action)
		case c.Writes():
			verb = string(c.Action) + "d"
		}
		a.say("%s", strings.TrimSuffix(fmt.Sprintf("%s %s: %s", verb, c.Path, c.Detail), ": "))
	}
}
