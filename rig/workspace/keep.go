package workspace

import (
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"rig/rig/repo"
)

// keeper decides which untracked files outlive a change of commit. Each kind is sound for a reason of its own:
//
//   - A copy is compared with the user's file afterwards.
//   - A dependency folder stays only as setup left it, and only while nothing that decides its content
//     has changed. The package manager then runs on it again.
//   - Cargo checks what it has built against the sources, and git gives a changed file a new time.
//   - The user vouches for a folder under `cache:`.
type keeper struct {
	files  repo.Files
	copied repo.PathSet
	cache  []string
	// dependencies and targets are where the project's tools would put such folders.
	dependencies, targets repo.PathSet
	inputs, python        string

	last manifest
	// warm says that the dependency folders stay, and prepared that all of setup's output does.
	warm, prepared bool
	ways           repo.PathSet // the folders that lead to any of those
	// caches collects the targets and `cache:` folders that were found.
	caches []string
}

func (w *Workspace) newKeeper(files repo.Files, key string) *keeper {
	k := &keeper{files: files, copied: w.copied(), cache: w.Cache, dependencies: repo.PathSet{}, targets: repo.PathSet{}, ways: repo.PathSet{}}
	for file := range files.All() {
		dir, name := path.Split(file.Path)
		for _, folder := range dependencyFolders[name] {
			k.dependencies[dir+folder] = true
		}
		if name == "Cargo.toml" {
			k.targets[dir+"target"] = true
		}
	}
	k.last = load[manifest](w, manifestFile)
	if len(w.Setup) > 0 {
		k.inputs = w.dependencyInputs(files)
		// A check always gets setup, which may do more than make files.
		sameWork := !w.git.Disposable && key != "" && k.last.Key == key
		sameInputs := k.inputs != "" && k.last.Inputs == k.inputs && !k.last.InstallScripts
		intact := (sameWork || sameInputs) && unchanged(w.Dir(), k.last.Files, k.dependencies.Covers)
		k.prepared = sameWork && intact &&
			unchanged(w.Dir(), k.last.Files, func(name string) bool { return !k.dependencies.Covers(name) })
		k.warm = intact && (sameInputs || k.prepared)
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
	case k.targets[name]:
		k.caches = append(k.caches, name)
		return repo.KeepWay
	case k.targets.Covers(name):
		return keepInTarget(k.withinTarget(name))
	case k.ways[name] || k.leadsToCache(name):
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
	return k.warm && slices.ContainsFunc(k.last.Outputs, func(name string) bool { return !exists(filepath.Join(dir, name)) })
}
