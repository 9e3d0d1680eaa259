package proc

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Env is an environment: KEY=value entries. Its methods leave the receiver unchanged.
type Env []string

// Get returns a variable's value, or "".
func (e Env) Get(key string) string {
	for _, entry := range slices.Backward(e) {
		if value, ok := strings.CutPrefix(entry, key+"="); ok {
			return value
		}
	}
	return ""
}

// Drop removes the variables whose names match.
func (e Env) Drop(match func(key string) bool) Env {
	// Never nil, which os/exec would read as "inherit everything".
	return slices.DeleteFunc(append(Env{}, e...), func(entry string) bool {
		key, _, _ := strings.Cut(entry, "=")
		return match(key)
	})
}

// Without removes the named variables.
func (e Env) Without(keys ...string) Env {
	return e.Drop(func(key string) bool { return slices.Contains(keys, key) })
}

// With sets one variable.
func (e Env) With(key, value string) Env {
	return append(e.Without(key), key+"="+value)
}

// LookPath finds a program on this environment's PATH, not on the caller's own.
func (e Env) LookPath(name string) (string, error) {
	if strings.Contains(name, "/") {
		return name, nil
	}
	for _, dir := range filepath.SplitList(e.Get("PATH")) {
		// A relative entry would let a worktree supply the program.
		if filepath.IsAbs(dir) {
			if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("%s: %w", name, exec.ErrNotFound)
}

// Named lists the names of the variables that start with one of the prefixes.
func (e Env) Named(prefixes ...string) []string {
	var names []string
	for _, entry := range e {
		name, _, _ := strings.Cut(entry, "=")
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			names = append(names, name)
		}
	}
	return names
}

// Folder is the value of a variable, or else a path under HOME.
func (e Env) Folder(key string, underHome ...string) string {
	if dir := e.Get(key); dir != "" {
		return dir
	}
	return filepath.Join(append([]string{e.Get("HOME")}, underHome...)...)
}
