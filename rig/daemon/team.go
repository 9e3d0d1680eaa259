package daemon

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"rig/adapters"
	"rig/adapters/all"
	"rig/adapters/terminal"
	"rig/rig"
	"rig/rig/api"
	"rig/rig/brief"
	"rig/rig/spec"
	"rig/rig/workspace"
	"rig/seats"
)

// member is a seat of the running team. A change of the rig file replaces the value, but not its Seat.
type member struct {
	*seats.Seat
	spec     rig.Seat
	contract adapters.Contract
	life     context.Context
	leave    context.CancelFunc
}

func (d *Daemon) readableDir(seat string) string { return d.home.Path("seats", seat, "read") }

// findSeat resolves a name as a person or a model would write it, under the lock.
func (d *Daemon) findSeat(name string) (rig.Seat, error) {
	name = rig.SeatAddressed(name)
	var names, group []string
	for _, seat := range d.config.Spec.Seats {
		if seat.Name == name {
			return seat, nil
		}
		if names = append(names, seat.Name); seat.Group == name {
			group = append(group, seat.Name)
		}
	}
	if len(group) > 0 {
		return rig.Seat{}, rig.Invalidf("%q could be %s. Name one of them.", name, strings.Join(group, " or "))
	}
	if near := spec.Nearest(name, names); near != "" {
		return rig.Seat{}, rig.Invalidf("There is no seat %q. Did you mean %q?", name, near)
	}
	return rig.Seat{}, rig.Invalidf("There is no seat %q. The seats are: %s.", rig.Title(name), strings.Join(names, ", "))
}

// member finds a seat of the running team.
func (d *Daemon) member(name string) (*member, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	seat, err := d.findSeat(name)
	if err != nil {
		return nil, err
	}
	if m, ok := d.team[seat.Name]; ok {
		return m, nil
	}
	return nil, errDown
}

func (d *Daemon) seatConfig(seat rig.Seat) (seats.Config, error) {
	adapter := all.For(seat.Harness)
	if adapter == nil {
		return seats.Config{}, fmt.Errorf("This rig does not know the harness %q. Upgrade it.", seat.Harness)
	}
	launch := adapters.Launch{
		Seat: seat, Dir: d.worktreeDir(seat.Name), Repo: d.place.repo.MainCheckout(),
		Files: d.home.Path("seats", seat.Name), Readable: d.readableDir(seat.Name),
		Socket: filepath.Join(d.home.Sockets(), api.Digest(seat.Name)+".sock"),
		Self:   d.home.Path("bin", "rig"), Env: d.seatEnv(seat.Name, seat.Env),
	}
	launch.Writable = d.place.project.Seat(seat.Name).OuterFolders(launch.Env)
	var err error
	if adapter.Contract().Capabilities[adapters.ModelEffort] != adapters.Unsupported {
		launch.Checks = spec.CommandPrefixes(d.config.Spec.Checks)
		launch.Role, err = brief.Role(d.config.Spec, seat, launch.Dir)
	}
	for _, entry := range seat.Allow {
		words, _ := spec.Words(entry) // the file was refused if they are not plain
		launch.Allow = append(launch.Allow, words)
	}
	launch.Allowed = func(line string) bool { return spec.Allowed(line, launch.Allow) }
	launch.Unwrapped = spec.Unwrapped
	launch.ReadBase = func(name string) ([]byte, error) { return d.readBase(seat.Name, name) }
	config := seats.Config{
		Adapter: adapter, Launch: launch, Server: d.place.tmux, Session: d.sessionName(seat.Name),
		Mark: d.mark(markSeat, seat.Name), Print: settingsOf(d.config.Spec, seat), Fallback: d.covers[seat.Name].For != "",
	}
	if a, ok := d.config.Adopted[seat.Name]; ok {
		a.Pane.Server = d.place.tmux
		config.Adapter, config.Borrowed = terminal.Borrowed{Process: a.Process}, &seats.Borrowed{Pane: a.Pane, Process: a.Process}
	}
	return config, err
}

// readBase is a seat's adapters.Launch.ReadBase.
func (d *Daemon) readBase(seat, name string) ([]byte, error) {
	d.mu.Lock()
	task, _, _ := d.assignment(seat)
	git, base := d.place.repo, cmp.Or(task.Base, "refs/heads/"+d.config.Spec.Branch)
	d.mu.Unlock()
	tree, err := git.Tree(d.life, base)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	return tree.ReadThroughLinks(name)
}

// settingsOf is a digest of all that a running harness would have to be restarted for.
func settingsOf(team rig.Spec, seat rig.Seat) string {
	var checks [][]string
	if seat.Harness.Vendor() {
		checks, seat.Standing = spec.CommandPrefixes(team.Checks), slices.Concat(team.Standing, seat.Standing)
	}
	// The role text and the fallback are left out: a new teammate is no reason to cut a turn short.
	seat.Fallback, seat.Specialist, seat.Pod, seat.Startup = nil, false, "", nil
	settings, _ := json.Marshal([]any{seat, seat.Env, checks})
	return api.Digest(string(settings))
}

// seatTeam gives each seat of the spec its member, under the lock. It starts nothing,
// and returns the names of those whose harness is out of date.
func (d *Daemon) seatTeam() (stale []string, _ error) {
	if err := d.cast(); err != nil {
		return nil, err
	}
	for _, seat := range d.spec.Seats {
		config, err := d.seatConfig(seat)
		if err != nil {
			return nil, err
		}
		m := &member{spec: seat, contract: config.Adapter.Contract()}
		if old, ok := d.team[seat.Name]; ok {
			m.Seat, m.life, m.leave = old.Seat, old.life, old.leave
		} else {
			if m.Seat, err = seats.New(config, d.store, d.launcher, d.poke); err != nil {
				return nil, err
			}
			m.life, m.leave = context.WithCancel(d.life)
		}
		if m.Configure(config) {
			stale = append(stale, seat.Name)
		}
		d.team[seat.Name] = m
	}
	return stale, nil
}

// opener prepares seats' worktrees for their start, looking the branch up once for all of them.
func (d *Daemon) opener() func(seat string) seats.Prepare {
	git, branch, adopted := d.place.repo, d.config.Spec.Branch, d.config.Adopted
	tip := sync.OnceValues(func() (string, error) { return git.Tip(d.life, branch) })
	return func(seat string) seats.Prepare {
		return func(ctx context.Context) (head string, err error) {
			if _, theirs := adopted[seat]; theirs {
				return "", nil // it has no worktree
			}
			commit, err := tip()
			if err != nil {
				return "", err
			}
			err = d.atDesk(seat, func(k *desk, tree *workspace.Workspace) error {
				head, err = k.open(ctx, tree, commit)
				return err
			})
			return head, err
		}
	}
}

// dismiss stops seats, all at once.
func dismiss(members []*member) {
	var all sync.WaitGroup
	for _, m := range members {
		m.leave()
		all.Go(m.Stop)
	}
	all.Wait()
}
