package daemon

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rig/adapters"
	"rig/adapters/all"
	"rig/proc"
	"rig/rig/repo"
	"rig/rig/workspace"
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
	env proc.Env
	// provider names the variables of env that a harness needs as they are.
	provider []string
	tmux     tmux.Server
	repo     *repo.Repo
	// project runs checks, setup and hooks, which are code that agents wrote.
	project *workspace.Project
	// landing has a mark of its own: a merge into the user's checkout is never cut short.
	landing  *repo.Repo
	checkout fs.FS
	file     string // the rig file, from the checkout
}

func (d *Daemon) mark(parts ...string) string {
	return strings.Join(append([]string{d.home.ID()}, parts...), "/")
}

func (d *Daemon) newPlace(env proc.Env) place {
	env = repo.WithoutGitLocation(all.Unmarked(env))
	spec := d.config.Spec
	location := repo.Location{Top: d.config.Checkout, Common: d.config.GitDir}
	jobs := all.Keyless(env).Without("TMUX", "TMUX_PANE")
	// A landing keeps these, since the remote may be in the same cloud.
	cloudKeys := all.CloudKeys(env, d.config.Checkout)
	for _, seat := range spec.Seats {
		if len(seat.Env) > 0 {
			cloudKeys = append(cloudKeys, all.CloudKeys(slices.Concat(env, seat.Env), d.config.Checkout)...)
		}
	}
	mark := markJob
	if !d.live {
		mark = markLook // a daemon that starts meanwhile ends every job, as left by the last
	}
	project := &workspace.Project{
		Recipe: workspace.Recipe{Copy: spec.Copy, Setup: spec.Setup, Cache: spec.Cache, Timeout: spec.CheckTimeout},
		State:  string(d.home), Env: jobs.Without(cloudKeys...).With(proc.MarkVar, d.mark(mark)),
	}
	project.Repo = repo.Open(location, project.Env)
	return place{
		env:      env,
		provider: append(all.Variables(env), cloudKeys...),
		tmux:     tmux.Server{Socket: d.config.Tmux, Env: env.Without("TMUX", "TMUX_PANE")},
		repo:     project.Repo,
		project:  project,
		landing:  repo.Open(location, jobs.With(proc.MarkVar, d.mark(markLanding))),
		checkout: os.DirFS(d.config.Checkout),
		file:     strings.TrimPrefix(d.config.File, d.config.Checkout+"/"),
	}
}

// seatEnv is the user's environment, with the seat's own and the way to this rig.
func (d *Daemon) seatEnv(name string, own []string) proc.Env {
	env := d.place.project.Seat(name).Environment(d.place.env, d.place.provider...)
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

// linkPrograms puts this binary on the seats' PATH as `rig`. So it does with a harness
// that is installed in the user's checkout, to which nothing else on that PATH leads.
func (d *Daemon) linkPrograms(env proc.Env, checkout string) error {
	errs := []error{os.MkdirAll(d.home.Path("bin"), 0o700), d.link("rig", d.launcher.Self)}
	for _, adapter := range all.Adapters() {
		name := adapter.Contract().Program
		if name == "" {
			continue
		}
		if path, err := env.LookPath(name); err == nil && proc.Under(proc.RealPath(filepath.Dir(path)), checkout) {
			errs = append(errs, d.link(name, path))
		} else if path != d.home.Path("bin", name) {
			errs = append(errs, os.RemoveAll(d.home.Path("bin", name)))
		}
	}
	return errors.Join(errs...)
}

func (d *Daemon) link(name, target string) error {
	link := d.home.Path("bin", name)
	_ = os.Remove(link + ".new")
	if err := os.Symlink(target, link+".new"); err != nil {
		return err
	}
	return os.Rename(link+".new", link)
}

func (d *Daemon) keyTable() string { return "rig-" + d.home.ID() }

func (d *Daemon) sessionName(parts ...string) string {
	return tmux.SessionName(append([]string{"rig", d.config.Spec.Name, d.home.ID()[:4]}, parts...)...)
}
