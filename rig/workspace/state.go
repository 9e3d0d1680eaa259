package workspace

import (
	"bytes"
	"encoding/gob"
	"os"
)

// The files in which a workspace remembers what has been done to it. They are gob, since paths need not be UTF-8.
// One that cannot be read counts as empty, so everything is done again.
const (
	stampFile    = "rig-prepared"
	manifestFile = "rig-setup"
)

type stamp struct {
	// Copies maps each copied path to the version of its source, or to "" if the copy may differ.
	Copies map[string]string
	// Prepared is a digest of the recipe whose setup has succeeded since the workspace was last laid out.
	Prepared string
	// BuildInputs is a digest of what the project's Cargo build scripts may have read when they last ran.
	BuildInputs string
}

// manifest is what setup had made when it last ran on a clean workspace.
type manifest struct {
	Recipe string
	Key    string // of all that it ran on
	Inputs string // of the recipe and the files that name dependencies
	// Files are the untracked paths, less copies and caches.
	Files map[string]fileVersion
	// Outputs are the topmost of those outside the dependency folders.
	Outputs []string
	// InstallScripts says that a dependency may have generated files from the project's.
	InstallScripts bool
	GitConfig      string
	Copies         string // a digest of the copied files' versions
	// Virtualenv is the files of the workspace's own, and Python what that was made from.
	Virtualenv map[string]fileVersion
	Python     string
}

func load[T any](w *Workspace, name string) (value T) {
	data, err := os.ReadFile(w.git.StateFile(name))
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&value) != nil {
		return *new(T)
	}
	return value
}

func (w *Workspace) store(name string, value any) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(value); err != nil {
		return err
	}
	file := w.git.StateFile(name)
	if err := os.WriteFile(file+".new", data.Bytes(), 0o600); err != nil {
		return err
	}
	return os.Rename(file+".new", file)
}

func (w *Workspace) updateStamp(change func(*stamp)) error {
	s := load[stamp](w, stampFile)
	change(&s)
	return w.store(stampFile, s)
}
