// Package daemon is the coordinator: it feeds events to the pipeline, stores
// what follows, and carries out the effects. It has no rules of its own about tasks.
package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sort"
	"sync"
	"sync/atomic"
	"time"

	"rig/proc"
	"rig/rig"
	"rig/rig/api"
	"rig/rig/repo"
	"rig/rig/store"
	"rig/rig/workspace"
	"rig/seats"
)

var errDown = errors.New("The rig is down. Start it with `rig up`.")

// config is what `rig up` last applied. Its JSON is a stored format.
type config struct {
	Spec     rig.Spec `json:"spec"`
	File     string   `json:"file"`
	Checkout string   `json:"checkout"`
	GitDir   string   `json:"git_dir"`
	Up       bool     `json:"up"`
	// Tmux is the socket of the server that the seats are on, or "" for the default one.
	Tmux string `json:"tmux"`
	// Adopted holds the sessions of those seats of Spec that are the user's.
	Adopted map[string]adoption `json:"adopted,omitempty"`
}

// Daemon is one rig.
type Daemon struct {
	home     api.Home
	store    *store.Store
	server   api.Server
	launcher *seats.Launcher
	// live is false for a daemon that only answers questions, inside a command's own process.
	live bool
	// keep hands the environment of `rig up` to the parent, for the next daemon.
	keep   func(proc.Env)
	parent int

	life  context.Context
	end   context.CancelCauseFunc
	nudge chan struct{}
	// troubled is set while a pass is due to look at the storage again.
	troubled atomic.Bool
	// upDown is held by `rig up`, `rig down` and whoever opens the shared dashboard.
	upDown sync.Mutex
	slots  workspace.Pool
	work   sync.WaitGroup
	// awaitLeftover comes before every landing and pull request.
	awaitLeftover func()

	// mu guards all below, and orders the writes to the store. Seats never call in
	// while they hold their own lock, so it may be held while calling them.
	mu      sync.Mutex
	config  config
	spec    rig.Spec // that of config, with the fallbacks in place
	covers  map[string]cover
	takenUp map[string]time.Time // by seat, the last limit for which word has been left
	stopped map[string]time.Time // by seat, the start of the last turn that a budget has ended
	// inherited holds the items that the last daemon left, until their seats have had the time to raise them again.
	inherited   map[string]time.Time
	overspent   grant          // today, if its budget is spent
	calling     map[string]int // the tool calls that each seat has under way
	alarm       time.Time      // when the next pass is due if nothing happens
	place       place
	tasks       []rig.Task // the active ones, in order of id
	finished    map[rig.TaskID]*rig.Task
	team        map[string]*member
	desks       map[string]*desk
	waits       map[rig.TaskID]string // what keeps each task from a slot
	baseRuns    map[string]*baseRun   // by commit
	running     map[effectID]context.CancelFunc
	needs       map[string]string // by source, the keys of the items that fileNeeds keeps
	viewings    map[string]*viewing
	watchers    map[*watcher]bool
	statusLabel string // what the status lines of its sessions start with
	landers     int    // calls of `rig land` under way
	calls       int
	signal      chan struct{} // closed at each change
}

// open loads a rig. It starts nothing.
func open(home api.Home, env proc.Env, live bool) (*Daemon, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	db, err := openStore(home)
	if err != nil {
		return nil, err
	}
	d := &Daemon{
		home: home, store: db, live: live, launcher: &seats.Launcher{Self: self, Socket: home.Socket()},
		nudge: make(chan struct{}, 1), signal: make(chan struct{}),
		team: map[string]*member{}, desks: map[string]*desk{}, running: map[effectID]context.CancelFunc{},
		takenUp: map[string]time.Time{}, stopped: map[string]time.Time{}, inherited: map[string]time.Time{}, calling: map[string]int{},
		needs: map[string]string{}, watchers: map[*watcher]bool{}, viewings: map[string]*viewing{}, baseRuns: map[string]*baseRun{},
	}
	d.slots.Changed = d.poke
	d.life, d.end = context.WithCancelCause(context.Background())
	if err = db.LoadConfig(&d.config); err == nil {
		d.tasks, err = db.ActiveTasks()
	}
	if err = cmp.Or(err, d.cast()); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	d.place, d.awaitLeftover = d.newPlace(env), d.leftoverLanding()
	d.route()
	return d, nil
}

func (d *Daemon) git() *repo.Repo {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.place.repo
}

func (d *Daemon) index(id rig.TaskID) (int, bool) {
	// By position: slices.BinarySearchFunc would copy a whole task at each step.
	return sort.Find(len(d.tasks), func(i int) int { return cmp.Compare(id, d.tasks[i].ID) })
}

// task finds a task, under the lock.
func (d *Daemon) task(id rig.TaskID) (rig.Task, error) {
	if i, ok := d.index(id); ok {
		return d.tasks[i], nil
	}
	t, err := d.store.Task(id)
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("There is no task %s. `rig queue list --all` lists them.", id)
	}
	return t, err
}

// poke asks for a pass of the coordinator. It never blocks, and needs no lock.
func (d *Daemon) poke() {
	select {
	case d.nudge <- struct{}{}:
	default:
	}
}

// note adds a line to the log.
func (d *Daemon) note(kind, seat, text string) {
	d.record(rig.Entry{Kind: kind, Seat: seat, Text: text})
}

func (d *Daemon) record(entry rig.Entry) {
	entry.Time = time.Now()
	if err := d.store.Append(entry); err != nil {
		slog.Error("writing the log", "error", err)
	}
	d.poke()
}

// await calls done, under the lock, now and after each change, until it says so or fails.
func (d *Daemon) await(ctx context.Context, done func() (bool, error)) error {
	for {
		d.mu.Lock()
		changed := d.signal
		ok, err := done()
		d.mu.Unlock()
		if ok || err != nil {
			return err
		}
		if !d.live {
			return errDown
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// lookUp is task, for those who do not hold the lock.
func (d *Daemon) lookUp(id rig.TaskID) (rig.Task, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.task(id)
}
