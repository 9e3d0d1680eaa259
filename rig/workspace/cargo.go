package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"rig/proc"
	"rig/rig/repo"
	"rig/rig/runner"
)

// withinTarget is a path in a target folder, relative to that.
func (k *keeper) withinTarget(name string) string {
	target := path.Dir(name)
	for !k.targets[target] {
		target = path.Dir(target)
	}
	return name[len(target)+1:]
}

// keepInTarget keeps only what Cargo tracks. It links the finished programs anew on each build, so one whose source is gone does not stay.
func keepInTarget(name string) repo.Keep {
	const deepest = 4 // as in TOOL/TRIPLE/debug/deps
	switch base, depth := path.Base(name), strings.Count(name, "/")+1; {
	case base == "CACHEDIR.TAG", base == ".rustc_info.json":
		return repo.KeepAll
	case depth > 1 && slices.Contains([]string{".fingerprint", "deps", "build", "examples", "incremental"}, base):
		return repo.KeepAll
	case depth < deepest && base != "tmp":
		return repo.KeepWay
	}
	return repo.KeepNothing
}

// cleanCargo deletes what the project's own build scripts have generated, if they may now generate something else.
// Cargo never empties the folder that one writes to. It also cleans the stand-in for a target folder that the user shares.
func (w *Workspace) cleanCargo(files repo.Files, targets repo.PathSet) error {
	var folders []string
	for target := range targets {
		folders = append(folders, filepath.Join(w.Dir(), target))
	}
	var errs []error
	if shared := filepath.Join(w.tree().BuildFolders(), runner.CargoFolder); isDir(shared) {
		folders, errs = append(folders, shared), append(errs, repo.CleanFolder(shared, keepInTarget))
	}
	inputs := files.Digest(func(f repo.File) bool { return path.Ext(f.Path) != ".rs" || path.Base(f.Path) == "build.rs" })
	if load[stamp](w, stampFile).BuildInputs == inputs {
		return errors.Join(errs...)
	}
	for _, name := range w.cratesWithBuildScripts(files, targets) {
		// A folder is named after the crate and, in the usual layout, a hash of 16 digits.
		for _, pattern := range []string{"build/" + name, "build/" + name + "-????????????????", ".fingerprint/" + name + "-????????????????"} {
			for _, folder := range folders {
				errs = append(errs, removeMatches(folder, "*/"+pattern, "*/*/"+pattern))
			}
		}
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return w.updateStamp(func(s *stamp) { s.BuildInputs = inputs })
}

func (w *Workspace) cratesWithBuildScripts(files repo.Files, targets repo.PathSet) (names []string) {
	for target := range targets {
		var manifest struct {
			Package struct {
				Name  string
				Build any // a path, or whether there is one
			}
		}
		text, _ := os.ReadFile(filepath.Join(w.Dir(), path.Dir(target), "Cargo.toml")) // Cargo reports a broken one
		_ = toml.Unmarshal(text, &manifest)
		crate := manifest.Package
		if (crate.Build != nil || files.Has(path.Join(path.Dir(target), "build.rs"))) && regexp.MustCompile(`^[\w-]+$`).MatchString(crate.Name) {
			names = append(names, crate.Name)
		}
	}
	return names
}

// removeMatches follows no link out of dir.
func removeMatches(dir string, globs ...string) error {
	if !isDir(dir) {
		return nil
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, glob := range globs {
		matches, _ := fs.Glob(root.FS(), glob)
		for _, match := range matches {
			err = errors.Join(err, proc.RemoveAll(filepath.Join(dir, match)))
		}
	}
	return err
}
