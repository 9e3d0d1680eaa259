// Package user drives the built rig binary as a person at a shell would.
package user

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"rig/rig"
	"rig/rig/api"
	"rig/test/sandbox"
)

// User is someone with rig on their PATH, in a world of their own.
type User struct {
	*sandbox.World
	tb testing.TB
}

// New makes a user whose repository does not exist yet.
func New(tb testing.TB) *User {
	tb.Helper()
	u := &User{sandbox.New(tb), tb}
	u.WithRig()
	return u
}

// Try runs rig, and returns how it ended.
func (u *User) Try(args ...string) sandbox.Result {
	u.tb.Helper()
	return u.Run(append([]string{"rig"}, args...)...)
}

// Rig runs rig, which must succeed, and returns its output without the outer space.
func (u *User) Rig(args ...string) string {
	u.tb.Helper()
	result := u.Try(args...)
	if result.Exit != 0 {
		u.tb.Fatalf("rig %q exited %d\n%s%s\nlog:\n%s%s", args, result.Exit, result.Stdout, result.Stderr, u.Try("log").Stdout, u.Try("ps").Stdout)
	}
	return strings.TrimSpace(result.Stdout)
}

// Refused runs rig, which must exit with code and say text.
func (u *User) Refused(code int, text string, args ...string) {
	u.tb.Helper()
	if result := u.Try(args...); result.Exit != code || !strings.Contains(result.Stdout+result.Stderr, text) {
		u.tb.Fatalf("rig %q: want exit %d and %q, got exit %d\n%s%s", args, code, text, result.Exit, result.Stdout, result.Stderr)
	}
}

// JSON runs rig with --json, and decodes what it prints.
func JSON[T any](u *User, args ...string) (value T) {
	u.tb.Helper()
	out := u.Rig(append(args, "--json")...)
	if err := json.Unmarshal([]byte(out), &value); err != nil {
		u.tb.Fatalf("rig %q: %v in %s", args, err, out)
	}
	return value
}

// Task is `rig show`.
func (u *User) Task(id string) api.TaskInfo {
	u.tb.Helper()
	return JSON[api.TaskInfo](u, "show", id)
}

// Inbox is `rig inbox`.
func (u *User) Inbox() []rig.Item {
	u.tb.Helper()
	return JSON[[]rig.Item](u, "inbox")
}

// Seat is one row of `rig ps`.
func (u *User) Seat(name string) api.SeatInfo {
	u.tb.Helper()
	seats := JSON[[]api.SeatInfo](u, "ps")
	i := slices.IndexFunc(seats, func(s api.SeatInfo) bool { return s.Seat == name })
	if i < 0 {
		u.tb.Fatalf("no seat %s in %+v", name, seats)
	}
	return seats[i]
}

// Pane is a seat's pane, as a tmux target.
func (u *User) Pane(seat string) string {
	u.tb.Helper()
	return "=" + u.Seat(seat).Session + ":"
}

// Await waits until done, and shows the rig's state if that never comes.
func (u *User) Await(what string, done func() bool) {
	u.tb.Helper()
	arrived := false
	defer func() {
		if !arrived {
			u.tb.Logf("%s%s%s", u.Try("log").Stdout, u.Try("ps").Stdout, u.Try("inbox").Stdout)
		}
	}()
	sandbox.Eventually(u.tb, what, done)
	arrived = true
}

// AwaitTask waits for a task to be in a state.
func (u *User) AwaitTask(id string, state rig.State) (task api.TaskInfo) {
	u.tb.Helper()
	u.Await(id+" to be "+string(state), func() bool {
		task = u.Task(id)
		return task.State == state
	})
	return task
}

// AwaitSeat waits for a seat to be in a state.
func (u *User) AwaitSeat(name string, state rig.SeatState) (seat api.SeatInfo) {
	u.tb.Helper()
	u.Await(name+" to be "+string(state), func() bool {
		seat = u.Seat(name)
		return seat.State == state
	})
	return seat
}

// AwaitItem waits for an inbox item of a kind.
func (u *User) AwaitItem(kind rig.Need) (item rig.Item) {
	u.tb.Helper()
	u.Await("an inbox item of kind "+string(kind), func() bool {
		items := u.Inbox()
		i := slices.IndexFunc(items, func(item rig.Item) bool { return item.Kind == kind })
		if i >= 0 {
			item = items[i]
		}
		return i >= 0
	})
	return item
}

// Sh runs a script in a folder. It must succeed, and its output is returned without the outer space.
func (u *User) Sh(dir, script string) string {
	u.tb.Helper()
	result := u.TrySh(dir, script)
	if result.Exit != 0 {
		u.tb.Fatalf("%s: exit %d\n%s%s", script, result.Exit, result.Stdout, result.Stderr)
	}
	return strings.TrimSpace(result.Stdout)
}

// TrySh runs a script in a folder until one of its commands fails.
func (u *User) TrySh(dir, script string) sandbox.Result {
	u.tb.Helper()
	return u.Run("sh", "-ec", `cd "$0"`+"\n"+script, dir)
}
