// Package chaos kills rig's processes while it works, and then holds what it did against what its seats saw.
// The seed fixes the choices of the test, not the timing of the machine.
package chaos

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"rig/proc"
	"rig/rig"
	"rig/rig/api"
	"rig/test/sandbox"
	"rig/test/user"
)

var seed = flag.Uint64("seed", 1, "the seed of the choices of what to kill, and when")

func TestMain(m *testing.M) { sandbox.Main(m) }

type victim string

const (
	daemon     victim = "daemon"
	withParent victim = "daemon and parent"
	seat       victim = "seat"
	server     victim = "tmux server"
)

var victims = []victim{daemon, withParent, seat, server}

// storm is a rig, the user who keeps it up, and what kills its processes.
type storm struct {
	*user.User
	t *testing.T

	mu    sync.Mutex
	dice  *rand.Rand
	kills map[victim]int
	total int
	ups   int
	// ambushed is how many of the kills were at boundaries.
	ambushed int
}

func newStorm(t *testing.T) *storm {
	t.Parallel()
	return &storm{User: user.New(t), t: t, dice: rand.New(rand.NewPCG(*seed, 0)), kills: map[victim]int{}}
}

// find lists the processes whose command line holds text. One that has forked shows twice for a moment: the oldest is first.
func find(all []sandbox.Process, text string) (found []proc.ID) {
	for _, p := range all {
		if id, alive := proc.Identify(p.PID); alive && strings.Contains(strings.Join(p.Argv, " "), text) {
			found = append(found, id)
		}
	}
	slices.SortStableFunc(found, func(a, b proc.ID) int { return int(a.Start - b.Start) })
	return found
}

// kill sends SIGKILL to a victim, under the lock, and reports whether there was one.
func (s *storm) kill(v victim) bool {
	all := s.Processes()
	var targets []proc.ID
	switch v {
	case daemon, withParent:
		targets = find(all, "daemon --serve")
		if targets = targets[:min(len(targets), 1)]; v == withParent && len(targets) > 0 {
			targets = append(find(all, "daemon --home"), targets...)
		}
	case seat:
		pids, _ := s.Command("tmux", "list-panes", "-a", "-F", "#{?pane_dead,,#{pane_pid}}").Output()
		if panes := strings.Fields(string(pids)); len(panes) > 0 {
			targets = identify(panes[s.dice.IntN(len(panes))])
		}
	case server:
		// Its death would hide them.
		out, _ := s.Command("tmux", "list-panes", "-a", "-F", "#S").Output()
		if panes := strings.Fields(string(out)); len(slices.Compact(slices.Clone(panes))) < len(panes) {
			s.t.Errorf("a seat has a pane too many: %s", panes)
		}
		pid, _ := s.Command("tmux", "display-message", "-p", "#{pid}").Output()
		targets = identify(string(pid))
	}
	for _, id := range targets {
		_ = syscall.Kill(id.PID, syscall.SIGKILL)
	}
	for _, id := range targets {
		_ = id.Wait(context.Background())
	}
	if len(targets) > 0 {
		s.kills[v]++
		s.total++
	}
	return len(targets) > 0
}

func identify(pid string) []proc.ID {
	number, _ := strconv.Atoi(strings.TrimSpace(pid))
	if id, alive := proc.Identify(number); alive {
		return []proc.ID{id}
	}
	return nil
}

// rage kills at random moments, whenever due says so under the lock, until stop is called.
func (s *storm) rage(due func() bool) (stop func()) {
	const longestCalm = 250 * time.Millisecond
	ctx, cancel := context.WithCancel(context.Background())
	var raging sync.WaitGroup
	raging.Go(func() {
		for calm := time.Duration(0); proc.Pause(ctx, calm); {
			s.mu.Lock()
			if due() {
				s.kill(victims[s.dice.IntN(len(victims))])
			}
			calm = time.Duration(s.dice.Int64N(int64(longestCalm)))
			s.mu.Unlock()
		}
	})
	stop = func() {
		cancel()
		raging.Wait()
	}
	s.t.Cleanup(stop)
	return stop
}

// tend does what `rig ps` tells a user to: `rig up` for a seat that has exited.
func (s *storm) tend() []api.SeatInfo {
	s.t.Helper()
	seats := user.JSON[[]api.SeatInfo](s.User, "ps")
	if slices.ContainsFunc(seats, func(info api.SeatInfo) bool { return info.State == rig.SeatExited }) {
		s.ups++
		s.Try("up", "-d") // it fails if a seat is killed meanwhile, which the next look shows
	}
	return seats
}

// until tends the rig until progress reaches goal. Only standing still uses up its patience.
func (s *storm) until(what string, goal int, progress func() int) {
	s.t.Helper()
	for reached := 0; reached < goal; {
		before := reached
		s.Await(fmt.Sprintf("more than %d of %d %s", before, goal, what), func() bool {
			proc.Pause(s.t.Context(), 50*time.Millisecond) // a user who looks all the time would take the machine
			s.tend()
			reached = progress()
			return reached > before
		})
	}
}

// end stops the rig, which has to leave nothing running.
func (s *storm) end(began time.Time) {
	s.t.Helper()
	s.Rig("down")
	if sessions := s.Run("tmux", "list-sessions").Stdout; sessions != "" {
		s.t.Errorf("sessions left after `rig down`:\n%s", sessions)
	}
	var left []sandbox.Process
	defer func() {
		if len(left) > 0 {
			s.t.Log(left)
		}
	}()
	sandbox.Eventually(s.t, "every process to end", func() bool {
		left = s.Processes()
		return len(left) == 0
	})
	logs, _ := filepath.Glob(filepath.Join(s.Home, ".local/state/rig/*/daemon.log"))
	for line := range strings.Lines(s.Read(logs[0])) {
		if !strings.Contains(line, "the daemon ended: signal: killed") {
			s.t.Errorf("the daemon's own log: %s", line)
		}
	}
	s.t.Logf("seed %d, %v: %d kills %v, %d times `rig up`", *seed, time.Since(began).Round(time.Second), s.total, s.kills, s.ups)
}

// lines reads a file that seats write in the home folder.
func (s *storm) lines(name string) []string {
	data, _ := os.ReadFile(filepath.Join(s.Home, name)) // they may have written nothing yet
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
}

func decode[T any](t *testing.T, line string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(line), &value); err != nil {
		t.Fatalf("%v in %s", err, line)
	}
	return value
}
