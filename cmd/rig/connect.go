package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"strings"
	"syscall"
	"time"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
	"rig/rig/api"
	"rig/rig/daemon"
	"rig/rig/repo"
)

const (
	// maxLost is how many connections in a row may be dropped before a command gives up: some seconds' worth.
	maxLost = 200
	// startTimeout covers a daemon that is still on its way out when the next is wanted.
	startTimeout = 30 * time.Second
	startPause   = 10 * time.Millisecond
	// A seat's programs wait for a daemon that is away, looking less and less often.
	longestPause = time.Second
)

// locate finds the repository around the working folder, and its rig's home.
func (a *app) locate() (repo.Location, api.Home, error) {
	location, err := repo.Locate(a.dir)
	if err != nil {
		return location, "", err
	}
	root, err := api.Root(a.env)
	return location, api.HomeOf(root, location.Common), err
}

// home finds a rig that `rig up` has made.
func (a *app) home() (api.Home, error) {
	_, home, err := a.locateRig()
	return home, err
}

// locateRig is home, with its repository.
func (a *app) locateRig() (repo.Location, api.Home, error) {
	location, home, err := a.locate()
	if err != nil {
		return location, "", err
	}
	if _, err := home.Card(); errors.Is(err, fs.ErrNotExist) {
		return location, "", errors.New("This repository has no rig yet. Start one with `rig up`.")
	}
	return location, home, nil
}

// call makes one call to the rig of the working folder.
func call[P, R any](ctx context.Context, a *app, method api.Callable[P, R], params P) (result R, err error) {
	home, err := a.home()
	if err != nil {
		return result, err
	}
	return method.Call(ctx, a.client(home), params)
}

// seatAddress resolves SEAT, in the rig of the working folder, or SEAT@RIG, from anywhere.
func (a *app) seatAddress(address string) (api.Client, string, error) {
	seat, name, remote := strings.Cut(address, "@")
	if remote && name == "" {
		return api.Client{}, "", rig.Invalidf("The rig is missing after the @. Use SEAT, or SEAT@RIG.")
	}
	home, err := a.homeNamed(name)
	return a.client(home), seat, err
}

func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED)
}

// client calls a rig for the user, and starts its daemon if the call needs one.
func (a *app) client(home api.Home) api.Client {
	seat := a.env.Get(adapters.SeatVar)
	var build *api.Build
	if a.env.Get(proc.MarkVar) == "" { // nothing that a rig has started replaces a daemon
		build = new(api.ThisBuild())
	}
	replaced := func(line string) { a.warn("%s", line) }
	return api.Client{Seat: seat, Build: build, Replaced: replaced, Dial: func(ctx context.Context, class api.Class, lost int) (net.Conn, error) {
		failed := fmt.Errorf("rig's daemon does not stay up. See %s.", home.Log())
		for deadline := time.Now().Add(startTimeout); lost < maxLost && time.Now().Before(deadline); {
			conn, err := api.Connect(ctx, home.Socket())
			if !absent(err) {
				return conn, err
			}
			if conn, err = daemon.WhileDown(ctx, home, a.env, class); conn != nil || err != nil {
				return conn, err
			}
			// The daemon passes its environment on to the seats, so it has to be the user's.
			if seat != "" {
				return nil, errors.New("rig's daemon is not running, and only the user can start it.")
			}
			if err := a.startDaemon(ctx, home); err != nil {
				return nil, err
			}
		}
		return nil, failed
	}}
}

func (a *app) startDaemon(ctx context.Context, home api.Home) error {
	self, err := os.Executable()
	if err == nil {
		_, err = os.Stat(self)
	}
	if err != nil {
		self = daemon.Program(home) // this command has outlived its file
	}
	said, theirs, err := os.Pipe()
	if err != nil {
		return err
	}
	defer said.Close()
	cmd := proc.Command(context.WithoutCancel(ctx), a.env.Without(proc.MarkVar), "/", self, "daemon", "--home", string(home))
	cmd.Stderr = theirs
	if err := errors.Join(cmd.Start(), theirs.Close()); err != nil {
		return err
	}
	go cmd.Wait() //nolint:errcheck // only to reap it; it outlives most commands
	// It closes the pipe without a word once it is listening.
	text, err := io.ReadAll(said)
	switch problem := strings.TrimSpace(strings.TrimPrefix(string(text), "rig: ")); problem {
	case "":
		return err
	case daemon.ErrRunning.Error():
		proc.Pause(ctx, startPause)
		return ctx.Err()
	default:
		return errors.New(problem)
	}
}

// seatClient calls the rig from one of its seats. It waits for a daemon that is away, and never starts one.
func (a *app) seatClient() (api.Client, error) {
	socket := a.env.Get(adapters.SocketVar)
	if socket == "" {
		return api.Client{}, errors.New("This works only inside a seat. See `rig seat --help`.")
	}
	return api.Client{Seat: a.env.Get(adapters.SeatVar), Dial: func(ctx context.Context, _ api.Class, _ int) (net.Conn, error) {
		for pause := startPause; ; pause = min(2*pause, longestPause) {
			conn, err := api.Connect(ctx, socket)
			if !absent(err) || !proc.Pause(ctx, pause) {
				return conn, err
			}
		}
	}}, nil
}

// once is a client that neither waits for a daemon nor starts one.
func once(socket, seat string) api.Client {
	return api.Client{Seat: seat, Dial: func(ctx context.Context, _ api.Class, _ int) (net.Conn, error) { return api.Connect(ctx, socket) }}
}
