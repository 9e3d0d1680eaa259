package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"rig/rig"
	"rig/rig/api"
	"rig/rig/daemon"
	"rig/rig/repo"
)

// glanceTime keeps one rig that does not answer from holding up a list of all.
const glanceTime = 5 * time.Second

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

// glance is a rig as it is now.
type glance struct {
	knownRig
	api.Update
	running bool // its daemon is
	err     error
}

// glances looks at every rig. It neither starts nor replaces a daemon.
func (a *app) glances(ctx context.Context) ([]glance, error) {
	rigs, err := a.rigs()
	ctx, cancel := context.WithTimeout(ctx, glanceTime)
	defer cancel()
	seen, enough := make([]glance, len(rigs)), errors.New("enough")
	var all sync.WaitGroup
	for i, r := range rigs {
		all.Go(func() {
			g := &seen[i]
			g.knownRig = r
			client := api.Client{Dial: func(ctx context.Context, _ api.Class, _ int) (net.Conn, error) {
				conn, err := api.Connect(ctx, r.Home.Socket())
				if g.running = !absent(err); g.running {
					return conn, err
				}
				return daemon.AsStored(ctx, r.Home, a.env)
			}}
			err := api.Watch.Stream(ctx, client, api.None{}, func(u api.Update) error {
				g.Update = u
				return enough
			})
			if err == nil || errors.Is(err, enough) {
				g.Tasks, err = api.Tasks.Call(ctx, client, api.TasksParams{})
			}
			if g.err = err; errors.Is(err, context.DeadlineExceeded) {
				g.err = fmt.Errorf("Its daemon does not answer. See %s.", r.Home.Log())
			}
		})
	}
	all.Wait()
	return seen, err
}

// rigSeat is a seat of any rig.
type rigSeat struct {
	Rig   string `json:"rig"`
	RigID string `json:"rig_id"`
	api.SeatInfo
}

func (s rigSeat) address() string { return s.Seat + "@" + s.Rig }

// everySeat lists the seats of all rigs, and warns of a rig that cannot be read.
func (a *app) everySeat(ctx context.Context) ([]rigSeat, error) {
	rigs, err := a.glances(ctx)
	seats := []rigSeat{}
	for _, r := range rigs {
		if r.err != nil {
			a.warn("%s (%s) cannot be read: %v", r.Name, r.ID, r.err)
		}
		for _, seat := range r.Seats {
			seats = append(seats, rigSeat{r.Name, r.ID, seat})
		}
	}
	return seats, err
}
