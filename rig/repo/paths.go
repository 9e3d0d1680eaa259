package repo

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// PathSet holds slash-separated paths within a checkout.
type PathSet map[string]bool

// Covers reports whether name is in the set, or in a folder that is.
func (s PathSet) Covers(name string) bool {
	for ; len(s) > 0 && name != "." && name != "/"; name = path.Dir(name) {
		if s[name] {
			return true
		}
	}
	return false
}

// AddParents adds the folders that lead to name.
func (s PathSet) AddParents(name string) {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		s[dir] = true
	}
}

// roots lists the members that lie within no other.
func (s PathSet) roots() []string {
	var roots []string
	for name := range s {
		if !s.Covers(path.Dir(name)) {
			roots = append(roots, name)
		}
	}
	slices.Sort(roots)
	return roots
}

// Inside reports whether a clean path names something within a checkout, and outside its .git.
func Inside(name string) bool {
	return filepath.IsLocal(name) && name != "." && !slices.Contains(strings.Split(name, "/"), ".git")
}

// Names lists paths for a message, however many there are.
func Names(paths []string) string {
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

// isRealDir reports whether a folder, not a symlink to one, is there.
func isRealDir(dir, name string) bool {
	info, err := os.Lstat(filepath.Join(dir, name))
	return err == nil && info.IsDir()
}

// occupied reports whether a folder, not a symlink to one, is there and holds anything.
func occupied(dir, name string) bool {
	if !isRealDir(dir, name) {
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

func removeAll(dir string, names ...string) error {
	for _, name := range names {
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// writeFiles writes texts by their paths under dir, and makes their folders.
func writeFiles(dir string, files map[string]string) error {
	for name, text := range files {
		file := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o750), os.WriteFile(file, []byte(text), 0o600)); err != nil {
			return err
		}
	}
	return nil
}

// replaceFile writes a file so that nobody reads half of it, and follows no symlink in its place.
func replaceFile(name, text string) error {
	next := name + ".rig-new"
	if err := errors.Join(os.RemoveAll(next), os.WriteFile(next, []byte(text), 0o600)); err != nil {
		return err
	}
	return os.Rename(next, name)
}
