package main

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"rig/adapters/all"
	"rig/rig"
	"rig/rig/api"
	"rig/rig/spec"
)

// readSpec takes the file given, or the checkout's, or the one last applied, or else makes the default team.
func (a *app) readSpec(given, checkout, last string) (string, rig.Spec, error) {
	file, data, err := rigFile(given, checkout, last)
	if err != nil {
		return "", rig.Spec{}, err
	}
	root, err := os.OpenRoot(checkout)
	if err != nil {
		return "", rig.Spec{}, err
	}
	defer root.Close()
	if file == "" {
		team, err := spec.Default(filepath.Base(checkout), all.Installed(a.env), root.FS())
		return "", team, err
	}
	if spec.IsRigSpec(data) {
		imported, err := importSpec(file, data, checkout)
		if err != nil {
			return "", rig.Spec{}, err
		}
		data = imported.YAML
		a.warnLeft(imported.Left)
	}
	if other := filepath.Join(checkout, "rig.yml"); given == "" && file == filepath.Join(checkout, "rig.yaml") {
		if _, err := os.Stat(other); err == nil {
			a.warn("There is a rig.yml too, which is not read. Keep only one of the two.")
		}
	}
	path, _ := filepath.Abs(file)
	parsed, err := spec.Parse(strings.TrimPrefix(file, checkout+"/"), data, filepath.Base(checkout), root.FS())
	return path, parsed, err
}

// rigFile reads the file given, or the checkout's, or the one last applied. Its name is empty if there is none.
func rigFile(given, checkout, last string) (string, []byte, error) {
	files := []string{filepath.Join(checkout, "rig.yaml"), filepath.Join(checkout, "rig.yml"), last}
	if given != "" {
		files = []string{given}
	}
	for _, file := range files {
		data, err := readUpTo(file, rig.MaxText)
		if errors.Is(err, fs.ErrNotExist) && given == "" {
			continue
		}
		if err != nil {
			return "", nil, rig.Invalidf("The rig file cannot be read: %v.", err)
		}
		return file, data, nil
	}
	return "", nil, nil
}

// lastFile is the rig file last applied, if that is still there.
func lastFile(card api.Card) string {
	if _, err := os.Stat(card.File); err != nil {
		return ""
	}
	return card.File
}

// readUpTo reads the start of a file: enough for its reader to see that it is over a lower limit.
func readUpTo(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}
