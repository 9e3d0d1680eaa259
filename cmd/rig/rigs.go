package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rig/rig"
	"rig/rig/api"
	"rig/rig/repo"
)

// knownRig is a rig that `rig up` has made, anywhere.
type knownRig struct {
	api.Card
	ID   string   `json:"id"`
	Home api.Home `json:"home"`
	// Gone says that its repository is no longer where it was.
	Gone bool `json:"gone"`
	// Here says that it is the rig of the working folder.
	Here bool `json:"here"`
}

func (a *app) rigs() (rigs []knownRig, _ error) {
	root, err := api.Root(a.env)
	if err != nil {
		return nil, err
	}
	_, here, _ := a.locate()
	for home, card := range api.Homes(root) {
		location, err := repo.Locate(card.Checkout)
		rigs = append(rigs, knownRig{card, home.ID(), home, err != nil || api.HomeOf(root, location.Common) != home, home == here})
	}
	slices.SortFunc(rigs, func(a, b knownRig) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Checkout, b.Checkout))
	})
	return rigs, nil
}

var errNoSuchRig = errors.New("`rig ls` lists the rigs.")

// rigNamed finds a rig by its name or id. Of several, that of the working folder wins, and then the only one that has its repository.
func (a *app) rigNamed(name string) (knownRig, error) {
	rigs, err := a.rigs()
	if err != nil {
		return knownRig{}, err
	}
	rigs = slices.DeleteFunc(rigs, func(r knownRig) bool { return !strings.EqualFold(r.Name, name) && r.ID != name })
	if i := slices.IndexFunc(rigs, func(r knownRig) bool { return r.Here }); i >= 0 {
		return rigs[i], nil
	}
	if slices.ContainsFunc(rigs, func(r knownRig) bool { return !r.Gone }) {
		rigs = slices.DeleteFunc(rigs, func(r knownRig) bool { return r.Gone })
	}
	switch len(rigs) {
	case 0:
		return knownRig{}, fmt.Errorf("%w %w", rig.Invalidf("There is no rig named %q.", name), errNoSuchRig)
	case 1:
		return rigs[0], nil
	}
	var places []string
	for _, r := range rigs {
		places = append(places, fmt.Sprintf("%s (%s)", r.Checkout, r.ID))
	}
	return knownRig{}, rig.Invalidf("Several rigs are named %q: %s. Run this inside the one that you mean, or give its id in place of the name.", name, strings.Join(places, ", "))
}

// homeNamed is the home of that rig, or of the working folder's if no name is given.
func (a *app) homeNamed(name string) (api.Home, error) {
	if name == "" {
		return a.home()
	}
	r, err := a.rigNamed(name)
	return r.Home, err
}

// enter makes the rest of the command run in a rig's checkout.
func (a *app) enter(r knownRig) error {
	if r.Gone {
		return errors.New(r.goneAdvice())
	}
	if !r.Here {
		a.dir = r.Checkout
	}
	return nil
}

func (r knownRig) goneAdvice() string {
	return fmt.Sprintf("The repository of %s is no longer at %s. Put it back; or run `rig down %s`, save what you need from the worktrees in %s, and delete that folder.",
		r.Name, r.Checkout, r.ID, r.Home)
}
