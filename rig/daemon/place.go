package daemon

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"rig/adapters"
	"rig/adapters/all"
	"rig/proc"
	"rig/rig/repo"
	"rig/tmux"
)

// The parts of a process mark that follow the rig's id.
const (
	markSeat      = "seat"
	markJob       = "job"
	markLook      = "look"
	markLanding   = "landing"
	markDashboard = "dashboard"
)

// place is the world as whoever ran `rig up` had it.
type place struct {
	env  proc.Env
	tmux tmux.Server
	// repo runs checks, setup and hooks, which are code that agents wrote.
	repo *repo.Repo
	// landing has a mark of its own: a merge into the user's checkout is never cut short.
	landing  *repo.Repo
	recipe   repo.Recipe
	checkout fs.FS
	file     string // the rig file, from the checkout
}

func (d *Daemon) mark(parts ...string) string {
	return strings.Join(append([]string{d.home.ID()}, parts...), "/")
}

func (d *Daemon) newPlace(env proc.Env) place {
	env = all.Unmarked(env)
	spec := d.config.Spec
	location := repo.Location{Top: d.config.Checkout, Common: d.config.GitDir}
	jobs := all.Keyless(env).Without("TMUX", "TMUX_PANE")
	mark := markJob
	if !d.live {
		mark = markLook // a daemon that starts meanwhile ends every job, as left by the last
	}
	return place{
		env:      env,
		tmux:     tmux.Server{Socket: d.config.Tmux, Env: env.Without("TMUX", "TMUX_PANE")},
		repo:     repo.Open(location, jobs.With(proc.MarkVar, d.mark(mark))),
		landing:  repo.Open(location, jobs.With(proc.MarkVar, d.mark(markLanding))),
		checkout: os.DirFS(d.config.Checkout),
		file:     strings.TrimPrefix(d.config.File, d.config.Checkout+"/"),
		recipe:   repo.Recipe{Copy: spec.Copy, Setup: spec.Setup, Timeout: spec.CheckTimeout},
	}
}

// seatEnv is the user's environment, with the seat's own and the way to this rig.
func (d *Daemon) seatEnv(name string, own []string) proc.Env {
	// A git hook that runs `rig up` would point every seat at the user's checkout.
	env := d.place.env.Without("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
	for _, entry := range own {
		key, value, _ := strings.Cut(entry, "=")
		env = env.With(key, value)
	}
	return env.
		With("PATH", d.home.Path("bin")+string(os.PathListSeparator)+env.Get("PATH")).
		With("RIG_HOME", filepath.Dir(string(d.home))).
		With(adapters.SocketVar, d.home.Socket()).
		With(adapters.SeatVar, name)
}

// linkSelf puts this binary, and nothing else, on the seats' PATH as `rig`.
func (d *Daemon) linkSelf() error {
	link := d.home.Path("bin", "rig")
	if err := os.MkdirAll(filepath.Dir(link), 0o700); err != nil {
		return err
	}
	_ = os.Remove(link + ".new")
	if err := os.Symlink(d.launcher.Self, link+".new"); err != nil {
		return err
	}
	return os.Rename(link+".new", link)
}

func (d *Daemon) keyTable() string { return "rig-" + d.home.ID() }

func (d *Daemon) sessionName(parts ...string) string {
	return tmux.SessionName(append([]string{"rig", d.config.Spec.Name, d.home.ID()[:4]}, parts...)...)
}
