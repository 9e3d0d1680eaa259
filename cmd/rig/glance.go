package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"rig/rig/api"
	"rig/rig/daemon"
)

// glanceTime keeps one rig that does not answer from holding up a list of all.
const glanceTime = 5 * time.Second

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
	home api.Home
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
			seats = append(seats, rigSeat{r.Name, r.ID, seat, r.Home})
		}
	}
	return seats, err
}
