package seats

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"

	"rig/proc"
	"rig/tmux"
)

// fetchTimeout is how long a pane gets to ask for its program.
const fetchTimeout = 20 * time.Second

// The launcher has to exec on its first thread. From any other, Linux shows the
// process as dead for a moment, and its seat would be taken to have exited.
func init() {
	if len(os.Args) > 2 && os.Args[1] == "seat" && os.Args[2] == "launch" {
		runtime.LockOSThread()
	}
}

// Program is what a pane becomes.
type Program struct {
	Path string
	Argv []string
	Env  proc.Env
	Dir  string
}

// Launcher starts programs in tmux without their environment passing through
// argv, the disk or the tmux server: the pane runs `rig seat launch`, which fetches it.
type Launcher struct {
	Self, Socket string

	mu      sync.Mutex
	tickets map[string]ticket
}

type ticket struct {
	program Program
	fetched func()
}

// Start runs place.Argv with env in the pane, or in a new session, and returns once the pane has them.
func (l *Launcher) Start(ctx context.Context, server tmux.Server, pane tmux.Pane, place tmux.Program, env proc.Env) (tmux.Pane, proc.ID, error) {
	path, err := env.LookPath(place.Argv[0])
	if err != nil {
		return pane, proc.ID{}, err
	}
	waiting, fetched := context.WithTimeout(ctx, fetchTimeout)
	defer fetched()
	name := rand.Text()
	l.mu.Lock()
	if l.tickets == nil {
		l.tickets = map[string]ticket{}
	}
	l.tickets[name] = ticket{Program{path, place.Argv, env, place.Dir}, fetched}
	l.mu.Unlock()

	place.Argv = []string{l.Self, "seat", "launch", l.Socket, name}
	// Not cut short: a session that nobody has recorded would outlive `rig down`.
	started, err := server.Start(context.WithoutCancel(ctx), pane, place)
	var id proc.ID
	if err == nil {
		pane = started
		id, _ = proc.Identify(pane.PID)
		_ = id.Wait(waiting)
	}
	if _, unused := l.Fetch(name); unused == nil && err == nil {
		err = cmp.Or(ctx.Err(), fmt.Errorf("The pane of %s did not start rig's launcher (%s).", place.Title, l.Self))
	}
	return pane, id, err
}

// Fetch gives a ticket's program out, once.
func (l *Launcher) Fetch(name string) (Program, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	t, ok := l.tickets[name]
	if !ok {
		return Program{}, errors.New("This pane's launch is over. Run `rig up` to start the seat again.")
	}
	delete(l.tickets, name)
	t.fetched()
	return t.program, nil
}
