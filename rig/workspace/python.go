package workspace

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"rig/proc"
	"rig/rig/workspace/venv"
)

// python is what a Project knows of the user's Python.
type python struct {
	planned sync.Once
	overlay bool   // each workspace gets a virtualenv on top of the user's packages
	active  string // the user's virtualenv, if any
	// inTree says that `copy`, `setup` or the project's tool makes a virtualenv in each workspace, so VIRTUAL_ENV is not to name the overlay.
	inTree bool

	mu    sync.Mutex
	found *venv.Python
}

func (p *Project) pythonPlan() *python {
	py := &p.python
	py.planned.Do(func() {
		py.active = venv.Active(p.Env)
		if py.active == "" {
			p.planWithoutVirtualenv(py)
			return
		}
		name, _ := filepath.Rel(p.Repo.Top(), proc.RealPath(py.active))
		copied := p.copies(name)
		synced := name == ".venv" && slices.ContainsFunc(p.Setup, func(line string) bool { return strings.Contains(line, "uv sync") })
		py.overlay, py.inTree = !copied, copied || synced
	})
	return py
}

// planTime bounds the questions that the plan depends on.
const planTime = 10 * time.Second

// planWithoutVirtualenv gives a Python project an overlay, so that no tree installs into the user's interpreter or imports their checkout.
func (p *Project) planWithoutVirtualenv(py *python) {
	ctx, cancel := context.WithTimeout(context.Background(), planTime)
	defer cancel()
	if _, err := p.Env.LookPath("python3"); err != nil {
		return
	}
	// The tools that write these lockfiles make a virtualenv themselves.
	lockfiles := []string{"uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock"}
	found, _ := p.Repo.TrackedByName(ctx, append(lockfiles, "pyproject.toml", "setup.py", "setup.cfg", "requirements*.txt")...)
	py.inTree = slices.ContainsFunc(found, func(file string) bool { return slices.Contains(lockfiles, path.Base(file)) })
	py.overlay = len(found) > 0
	if py.inTree {
		python, err := p.interpreter(ctx)
		py.overlay = err == nil && python.Imports(p.Slot(1).tree().Path)
	}
}

// interpreter asks the user's Python about itself, until that has worked once.
func (p *Project) interpreter(ctx context.Context) (venv.Python, error) {
	py := &p.python
	py.mu.Lock()
	defer py.mu.Unlock()
	if py.found == nil {
		found, err := venv.Find(ctx, p.Env, p.Repo.Top())
		if err != nil {
			return found, err
		}
		py.found = &found
	}
	return *py.found, nil
}

func (w *Workspace) hasVirtualenv() bool { return w.pythonPlan().overlay }
func (w *Workspace) virtualenv() string  { return filepath.Join(w.git.Private, "venv") }
func (w *Workspace) bytecode() string    { return filepath.Join(w.git.Private, "bytecode") }

// withPython activates the workspace's virtualenv in env.
func (w *Workspace) withPython(env proc.Env) proc.Env {
	py := w.pythonPlan()
	if !py.overlay {
		return env
	}
	dirs, own := filepath.SplitList(env.Get("PATH")), filepath.Join(w.virtualenv(), "bin")
	theirs := filepath.Join(py.active, "bin")
	counterpart := w.tree().Path(theirs)
	switch at := slices.Index(dirs, counterpart); {
	case at < 0 || py.active == "":
		dirs = slices.Insert(dirs, 0, own)
	case counterpart == theirs:
		dirs = slices.DeleteFunc(slices.Insert(dirs, at, own), func(dir string) bool { return dir == theirs })
	default: // a virtualenv that setup makes in the tree comes first
		dirs = slices.Insert(dirs, at+1, own)
	}
	if !py.inTree {
		env = env.With("VIRTUAL_ENV", w.virtualenv())
	}
	return env.With("PATH", strings.Join(dirs, string(os.PathListSeparator)))
}

// resetVirtualenv makes the workspace's virtualenv anew, unless it is just as setup left it for the same dependencies.
func (w *Workspace) resetVirtualenv(ctx context.Context, k *keeper) (reused bool, _ error) {
	if !w.hasVirtualenv() {
		return true, nil
	}
	// Python takes a module's bytecode for good if the size and the second of its source are the same.
	for _, dir := range []string{w.Dir(), proc.RealPath(w.Dir()), w.temp()} {
		if err := proc.RemoveAll(filepath.Join(w.bytecode(), dir)); err != nil {
			return false, err
		}
	}
	if python, err := w.interpreter(ctx); err == nil {
		k.python = python.Fingerprint()
	}
	sameDependencies := k.warm || len(w.Setup) == 0 && k.last.Recipe == w.recipeDigest()
	if sameDependencies && k.python != "" && k.last.Python == k.python && maps.Equal(scanAll(w.virtualenv()), k.last.Virtualenv) {
		return true, nil
	}
	if err := proc.RemoveAll(w.virtualenv()); err != nil {
		return false, err
	}
	_, err := w.ensureVirtualenv(ctx)
	return false, err
}

// ensureVirtualenv makes the workspace's virtualenv if it is missing.
func (w *Workspace) ensureVirtualenv(ctx context.Context) (made bool, _ error) {
	if !w.hasVirtualenv() || venv.Is(w.virtualenv()) {
		return false, nil
	}
	python, err := w.interpreter(ctx)
	if ctx.Err() != nil || err != nil && w.pythonPlan().active == "" {
		return false, ctx.Err() // a check that needs Python reports it if there is none that works
	}
	if err != nil {
		return false, &SetupError{Command: "python", Log: "Your virtualenv is active, but " + err.Error() + "\nRepair or deactivate it, then run `rig up`."}
	}
	move := w.tree().Relocation
	if python.Venv != "" {
		move.Except = append(move.Except, python.Venv, proc.RealPath(python.Venv))
	}
	if err := proc.RemoveAll(w.virtualenv()); err != nil {
		return false, err
	}
	return true, python.Make(venv.Overlay{Dir: w.virtualenv(), Bytecode: w.bytecode(), Tree: w.Dir(), Relocate: move.Path})
}
