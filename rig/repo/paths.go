package repo

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// pathSet holds slash-separated paths within a checkout.
type pathSet map[string]bool

// covers reports whether name is in the set, or in a folder that is.
func (s pathSet) covers(name string) bool {
	for ; len(s) > 0 && name != "." && name != "/"; name = path.Dir(name) {
		if s[name] {
			return true
		}
	}
	return false
}

// addParents adds the folders that lead to name.
func (s pathSet) addParents(name string) {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		s[dir] = true
	}
}

// roots lists the members that lie within no other.
func (s pathSet) roots() []string {
	var roots []string
	for name := range s {
		if !s.covers(path.Dir(name)) {
			roots = append(roots, name)
		}
	}
	slices.Sort(roots)
	return roots
}

// inside reports whether a clean path names something within a checkout, and outside its .git.
func inside(name string) bool {
	return filepath.IsLocal(name) && name != "." && !slices.Contains(strings.Split(name, "/"), ".git")
}

// names lists paths for a message, however many there are.
func names(paths []string) string {
	const most = 20
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(paths[:most], ", "), len(paths)-most)
	}
	return strings.Join(paths, ", ")
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

func isDir(dir, name string) bool {
	info, err := os.Stat(filepath.Join(dir, name))
	return err == nil && info.IsDir()
}

// occupied reports whether a folder, not a symlink to one, is there and holds anything.
func occupied(dir, name string) bool {
	info, err := os.Lstat(filepath.Join(dir, name))
	if err != nil || !info.IsDir() {
		return false
	}
	files, _ := os.ReadDir(filepath.Join(dir, name))
	return len(files) > 0
}

// readLine returns the content of one of git's small files, or "" if there is none.
func readLine(dir, name string) string {
	data, _ := os.ReadFile(filepath.Join(dir, name))
	return strings.TrimRight(string(data), "\r\n")
}

// realPath resolves the symlinks in as much of a path as exists.
func realPath(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(realPath(parent), filepath.Base(name))
	}
	return name
}

func removeAll(dir string, names ...string) error {
	for _, name := range names {
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}
