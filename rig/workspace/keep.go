package workspace

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"rig/rig/repo"
)

// dependencyFolders maps a package manager's manifest to the folders beside it that it installs into.
var dependencyFolders = map[string][]string{
	"package.json":     {"node_modules"},
	"pyproject.toml":   {".venv", "venv"},
	"setup.py":         {".venv", "venv"},
	"requirements.txt": {".venv", "venv"},
	"Pipfile":          {".venv"},
	"composer.json":    {"vendor"},
	"Gemfile":          {"vendor/bundle"},
	"mix.exs":          {"deps"},
}

// dependencyLists match the names of the other files that decide what is installed.
var dependencyLists = []string{
	"*.lock", "*.lockb", "*-lock.json", "*-lock.yaml", "npm-shrinkwrap.json", "pnpm-workspace.yaml", ".npmrc", ".yarnrc*", ".pnpmfile.*", "*.patch",
	"*requirements*.txt", "constraints*.txt", "pylock*.toml", "setup.cfg", "uv.toml", ".python-version", "gems.locked", "*.gemspec",
}

func namesDependencies(f repo.File) bool {
	dir, name := path.Split(f.Path)
	if dependencyFolders[name] != nil || path.Base(dir) == "requirements" {
		return true
	}
	return slices.ContainsFunc(dependencyLists, func(pattern string) bool {
		// Most names end otherwise, and a large project has many.
		if end := pattern[len(pattern)-1]; end != '*' && end != name[len(name)-1] {
			return false
		}
		matches, _ := path.Match(pattern, name)
		return matches
	})
}

// keeper decides which untracked files outlive a change of commit. Each kind is sound for a reason of its own:
//
//   - A copy is compared with the user's file afterwards.
//   - A dependency folder stays only as setup left it, and only while no file that names dependencies has changed.
//     Setup then runs on it again.
//   - Cargo checks what it has built against the sources, and git gives a changed file a new time.
//   - The user vouches for a folder under `cache:`.
type keeper struct {
	files  repo.Files
	copied repo.PathSet
	cache  []string
	// dependencies and targets are where the project's tools would put such folders.
	dependencies, targets repo.PathSet
	inputs, buildScripts  string
	python                string

	last manifest
	// warm says that the dependency folders stay, and prepared that all of setup's output does.
	warm, prepared bool
	keptTargets    repo.PathSet
	ways           repo.PathSet // the folders that lead to any of those
	// caches collects the targets and `cache:` folders that were found.
	caches []string
}

func (w *Workspace) newKeeper(files repo.Files, key string) *keeper {
	k := &keeper{files: files, copied: w.copied(), cache: w.Cache, dependencies: repo.PathSet{}, targets: repo.PathSet{}, keptTargets: repo.PathSet{}, ways: repo.PathSet{}}
	for file := range files.All() {
		dir, name := path.Split(file.Path)
		for _, folder := range dependencyFolders[name] {
			k.dependencies[dir+folder] = true
		}
		if name == "Cargo.toml" {
			k.targets[dir+"target"] = true
		}
	}
	if len(k.targets) > 0 {
		// Cargo never empties the folder into which a build script writes.
		k.buildScripts = files.Digest(func(f repo.File) bool { return path.Base(f.Path) == "build.rs" })
		if load[stamp](w, stampFile).BuildScripts == k.buildScripts {
			k.keptTargets = k.targets
		}
	}
	k.last = load[manifest](w, manifestFile)
	if len(w.Setup) > 0 {
		k.inputs = w.recipeDigest() + files.Digest(namesDependencies)
		k.warm = k.last.Inputs == k.inputs && unchanged(w.Dir(), k.last.Files, k.dependencies.Covers)
		// A check always gets setup, which may do more than make files.
		k.prepared = k.warm && !w.git.Disposable && k.last.Key == key &&
			unchanged(w.Dir(), k.last.Files, func(name string) bool { return !k.dependencies.Covers(name) })
	}
	for name := range k.copied {
		k.ways.AddParents(name)
	}
	for name := range k.dependencies {
		k.ways.AddParents(name)
	}
	return k
}

func (w *Workspace) recipeDigest() string {
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %q", w.Copy, w.Setup)))
}

// keep is the rule for repo.Layout.
func (k *keeper) keep(name string) repo.Keep {
	_, recorded := k.last.Files[name]
	switch {
	case k.copied[name]:
		return repo.KeepItself
	case recorded && (k.prepared || k.warm && k.dependencies.Covers(name)):
		return repo.KeepItself
	case matchesAny(k.cache, name):
		k.caches = append(k.caches, name)
		return repo.KeepAll
	case k.warm && path.Base(name) == bytecodeFolder && k.dependencies.Covers(name):
		return repo.KeepAll
	case k.keptTargets[name]:
		k.caches = append(k.caches, name)
		return repo.KeepWay
	case k.keptTargets.Covers(name):
		return k.keepInTarget(name)
	case k.ways[name] || k.leadsToCache(name):
		return repo.KeepWay
	}
	return repo.KeepNothing
}

// keepInTarget keeps only what Cargo tracks. It links the finished programs anew on each build, so one whose source is gone does not stay.
func (k *keeper) keepInTarget(name string) repo.Keep {
	const deepest = 4 // as in target/TOOL/TRIPLE/debug/deps
	depth := 0
	for dir := name; !k.keptTargets[dir]; dir = path.Dir(dir) {
		depth++
	}
	switch base := path.Base(name); {
	case base == "CACHEDIR.TAG", base == ".rustc_info.json":
		return repo.KeepAll
	case depth > 1 && slices.Contains([]string{".fingerprint", "deps", "build", "examples", "incremental"}, base):
		return repo.KeepAll
	case depth < deepest && base != "tmp":
		return repo.KeepWay
	}
	return repo.KeepNothing
}

func (k *keeper) leadsToCache(name string) bool {
	return slices.ContainsFunc(k.cache, func(pattern string) bool {
		for dir := path.Dir(path.Clean(pattern)); dir != "."; dir = path.Dir(dir) {
			if matches, _ := path.Match(dir, name); matches {
				return true
			}
		}
		return false
	})
}

// record lists what setup has made, in a workspace that held nothing else before it.
func (k *keeper) record(dir string, copied repo.PathSet) (files map[string]fileVersion, outputs []string) {
	files = scan(dir, func(name string) scanRule {
		switch {
		case name == ".git" || k.files.IsSubmodule(name) || k.targets[name] || matchesAny(k.cache, name):
			return scanSkip
		case k.files.Has(name) || copied[name]:
			return scanEnter
		}
		return scanRecord
	})
	for name := range files {
		if parent := path.Dir(name); (parent == "." || k.files.Has(parent)) && !k.dependencies[name] {
			outputs = append(outputs, name)
		}
	}
	return files, outputs
}

// skippedWork reports whether setup has failed to make something that it made last time. Some package
// managers skip the project's own build scripts when they find the dependencies in place.
func (k *keeper) skippedWork(dir string) bool {
	return k.warm && slices.ContainsFunc(k.last.Outputs, func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err != nil
	})
}
