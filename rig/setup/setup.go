// Package setup writes the few files that rig offers for a user's home, and takes exactly those back.
package setup

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Action is what is done with one path.
type Action string

// The actions. The last two change nothing.
const (
	Create  Action = "create"
	Update  Action = "update"
	Remove  Action = "remove"
	Current Action = "current"
	Keep    Action = "keep"
)

// Change is one line of a plan.
type Change struct {
	Action  Action `json:"action"`
	Path    string `json:"path"`
	About   string `json:"about"`
	Content []byte `json:"-"`
}

// Acts reports whether the change changes anything.
func (c Change) Acts() bool { return c.Action != Current && c.Action != Keep }

// Ledger is what has been written. Its JSON is a stored format.
type Ledger struct {
	path string
	// Files holds the digests that rig has given each file, and Folders those that it made.
	Files   map[string][]string `json:"files"`
	Folders []string            `json:"folders"`
}

// Open reads the ledger in rig's state folder.
func Open(root string) (*Ledger, error) {
	l := &Ledger{path: filepath.Join(root, "setup.json"), Files: map[string][]string{}}
	data, err := os.ReadFile(l.path)
	if errors.Is(err, fs.ErrNotExist) {
		return l, nil
	}
	if err = cmp.Or(err, json.Unmarshal(data, l)); err != nil {
		return nil, fmt.Errorf("%s cannot be read (%w), so rig does not know which files are its own. Mend or remove it.", l.path, err)
	}
	if l.Files == nil {
		l.Files = map[string][]string{}
	}
	return l, nil
}

// Path is the ledger's own file.
func (l *Ledger) Path() string { return l.path }

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// look reports whether something is at path, and whether that is just what rig wrote there.
func (l *Ledger) look(path string) (content []byte, exists, ours bool) {
	info, err := os.Lstat(path)
	if err != nil {
		return nil, !errors.Is(err, fs.ErrNotExist), false
	}
	content, err = os.ReadFile(path)
	return content, true, err == nil && info.Mode().IsRegular() && slices.Contains(l.Files[path], digest(content))
}

// Plan says what it takes to have the wanted files. One that is not rig's own is kept.
func (l *Ledger) Plan(wanted []Change) []Change {
	for i, file := range wanted {
		switch content, exists, ours := l.look(file.Path); {
		case !exists:
			wanted[i].Action = Create
		case bytes.Equal(content, file.Content):
			wanted[i].Action = Current
		case ours:
			wanted[i].Action = Update
		default:
			wanted[i].Action, wanted[i].About = Keep, "it is not as rig wrote it; move it away to get "+file.About
		}
	}
	return wanted
}

// PlanUndo says what it takes to have them gone.
func (l *Ledger) PlanUndo() []Change {
	changes := []Change{}
	for _, path := range slices.Sorted(maps.Keys(l.Files)) {
		if _, exists, ours := l.look(path); ours {
			changes = append(changes, Change{Action: Remove, Path: path, About: "rig wrote it"})
		} else if exists {
			changes = append(changes, Change{Action: Keep, Path: path, About: "it has been changed since rig wrote it"})
		}
	}
	return changes
}

// unchanged refuses a plan whose files have changed since it was made, as they can while the user is asked.
func (l *Ledger) unchanged(changes []Change) error {
	for _, c := range changes {
		if _, exists, ours := l.look(c.Path); c.Acts() && exists && !ours {
			return fmt.Errorf("%s has changed since it was listed, so nothing was changed. Run the command again.", c.Path)
		}
	}
	return nil
}

// Write carries out Plan. The ledger comes first, so that a run that is cut short can be undone too.
func (l *Ledger) Write(changes []Change) error {
	if err := l.unchanged(changes); err != nil {
		return err
	}
	changes = slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return !c.Acts() })
	l.claimFolders(l.path)
	for _, c := range changes {
		l.claimFolders(c.Path)
		l.Files[c.Path] = append(l.Files[c.Path], digest(c.Content))
	}
	data, err := json.MarshalIndent(l, "", "  ")
	if err == nil {
		err = replace(l.path, data, 0o700)
	}
	for _, c := range changes {
		if err == nil {
			err = replace(c.Path, c.Content, 0o755)
		}
	}
	if err != nil {
		return fmt.Errorf("The set-up is not complete (%w). Mend that and run `rig setup` again, or take back what it wrote with `rig setup --undo`.", err)
	}
	return nil
}

func (l *Ledger) claimFolders(file string) {
	for dir := filepath.Dir(file); dir != filepath.Dir(dir) && !slices.Contains(l.Folders, dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); err == nil {
			return
		}
		l.Folders = append(l.Folders, dir)
	}
}

func replace(path string, content []byte, folders fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), folders); err != nil {
		return err
	}
	if err := os.WriteFile(path+".rig-new", content, folders&0o666); err != nil {
		return err
	}
	return os.Rename(path+".rig-new", path)
}

// Undo carries out PlanUndo, and removes those of rig's folders that are then empty.
func (l *Ledger) Undo(changes []Change) error {
	if err := l.unchanged(changes); err != nil {
		return err
	}
	for _, c := range changes {
		if c.Action == Remove {
			if err := os.Remove(c.Path); err != nil {
				return err
			}
		}
	}
	if err := os.Remove(l.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, dir := range slices.Backward(slices.Sorted(slices.Values(l.Folders))) {
		_ = os.Remove(dir) // it stays if something else is in it
	}
	return nil
}
