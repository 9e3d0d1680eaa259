package workspace

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// fileVersion changes whenever a file does. It leaves out the time of the last change of status, which a new hard link changes.
type fileVersion struct {
	Mode           fs.FileMode
	Size, Modified int64
}

func versionOf(info fs.FileInfo) fileVersion {
	if info.IsDir() {
		return fileVersion{Mode: info.Mode()}
	}
	return fileVersion{info.Mode(), info.Size(), info.ModTime().UnixNano()}
}

// bytecodeFolder holds modules that Python has compiled. It checks each against its source.
const bytecodeFolder = "__pycache__"

// scanRule says what scan does with a path.
type scanRule int

const (
	scanRecord scanRule = iota
	scanEnter           // a folder is looked into, but not recorded
	scanSkip
)

// scan returns the versions of the paths under dir.
func scan(dir string, rule func(name string) scanRule) map[string]fileVersion {
	versions := map[string]fileVersion{}
	var visit func(folder string)
	visit = func(folder string) {
		entries, _ := os.ReadDir(filepath.Join(dir, folder)) // what is not recorded is not kept
		for _, entry := range entries {
			name := path.Join(folder, entry.Name())
			r := rule(name)
			if r == scanSkip || entry.Name() == bytecodeFolder {
				continue
			}
			if r == scanRecord {
				if info, err := entry.Info(); err == nil {
					versions[name] = versionOf(info)
				}
			}
			if entry.IsDir() {
				visit(name)
			}
		}
	}
	visit("")
	return versions
}

func scanAll(dir string) map[string]fileVersion {
	return scan(dir, func(string) scanRule { return scanRecord })
}

// unchanged reports whether each of the chosen paths under dir is as it was recorded.
func unchanged(dir string, versions map[string]fileVersion, choose func(name string) bool) bool {
	for name, was := range versions {
		if !choose(name) {
			continue
		}
		if info, err := os.Lstat(dir + "/" + name); err != nil || versionOf(info) != was {
			return false
		}
	}
	return true
}
