// Package scaffold writes a project's files for agents, and brings them up to date.
package scaffold

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"rig/rig"
)

// LockFile holds each file as rig wrote it, which is the base of the next merge. It is one file
// of JSON, so that no harness takes the copies for instructions, and git converts no line end in them.
const LockFile = ".rig/lock.json"

const (
	lockFormat = 1
	maxFile    = 4 << 20
	bom        = "\ufeff"
)

type lock struct {
	Format int               `json:"format"`
	Files  map[string]string `json:"files"`
}

// Action is what happens to a file.
type Action string

// The actions.
const (
	Create   Action = "create"
	Update   Action = "update"
	Keep     Action = "keep"
	Conflict Action = "conflict"
)

// Change is one file's part in a plan.
type Change struct {
	Path   string `json:"path"`
	Action Action `json:"action"`
	Detail string `json:"detail,omitempty"`

	before, after string
}

// Writes reports whether the change touches its file.
func (c Change) Writes() bool { return c.Action == Create || c.Action == Update }

// Plan gathers changes to a checkout. Only Apply writes, and nothing reaches outside the checkout.
type Plan struct {
	root    *os.Root
	lock    lock
	relock  bool
	changes []Change
}

// Open starts a plan.
func Open(root *os.Root) (*Plan, error) {
	p := &Plan{root: root, lock: lock{lockFormat, map[string]string{}}}
	text, found, err := p.read(LockFile)
	if err != nil || !found {
		return p, err
	}
	switch err := json.Unmarshal([]byte(plain(text)), &p.lock); {
	case p.lock.Format > lockFormat:
		return nil, fmt.Errorf("%s is from a newer rig. Upgrade this one.", LockFile)
	case err != nil || p.lock.Files == nil:
		return nil, fmt.Errorf("%s is damaged. Restore it from git, or delete it to make all the files your own.", LockFile)
	}
	return p, nil
}

// read takes only a plain file, since writing would replace anything else.
func (p *Plan) read(name string) (text string, found bool, err error) {
	info, err := p.root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", false, nil
	case err != nil:
		return "", false, fmt.Errorf("%s cannot be reached (%w). Its folders have to be real ones in the repository.", name, err)
	case !info.Mode().IsRegular() || info.Size() > maxFile:
		return "", true, fmt.Errorf("%s is a link, a folder or over %d MB. Make it a plain file, then try again.", name, maxFile>>20)
	}
	data, err := p.root.ReadFile(name)
	return string(data), true, err
}

func plain(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, bom), "\r\n", "\n")
}

// savedLike gives plain text the line ends and byte order mark of the user's file.
func savedLike(theirs, text string) string {
	if strings.Contains(theirs, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if strings.HasPrefix(theirs, bom) {
		text = bom + text
	}
	return text
}

// create adds a file unless something has its name, and reports whether it then has this text.
func (p *Plan) create(name, text string) (bool, error) {
	have, found, err := p.read(name)
	if found {
		p.Kept(name)
		return plain(have) == text, nil
	}
	p.changes = append(p.changes, Change{Path: name, Action: Create, after: text})
	return true, err
}

// Kept notes a file that is not written, since the user has one.
func (p *Plan) Kept(name string) {
	p.changes = append(p.changes, Change{Path: name, Action: Keep, Detail: "it is there already"})
}

// manage is create for a file that Update is to look after.
func (p *Plan) manage(name, text string) error {
	ours, err := p.create(name, text)
	if ours {
		p.setBase(name, text)
	}
	return err
}

func (p *Plan) setBase(name, text string) {
	p.relock = p.relock || p.lock.Files[name] != text
	p.lock.Files[name] = text
}

// Changes lists what Apply does, in its order. The lock comes last: a run that is cut short can be repeated.
func (p *Plan) Changes() []Change {
	changes := append([]Change{}, p.changes...)
	if !p.relock || p.conflicts() != nil {
		return changes
	}
	var text strings.Builder
	out := json.NewEncoder(&text)
	out.SetEscapeHTML(false)
	out.SetIndent("", "  ")
	_ = out.Encode(p.lock) // strings cannot fail
	change := Change{Path: LockFile, Action: Create, after: text.String()}
	if before, found, _ := p.read(LockFile); found {
		change.Action, change.before = Update, before
	}
	return append(changes, change)
}

func (p *Plan) conflicts() error {
	var paths []string
	for _, c := range p.changes {
		if c.Action == Conflict {
			paths = append(paths, c.Path)
		}
	}
	if paths == nil {
		return nil
	}
	return fmt.Errorf("Nothing was changed, since rig's new text collides with yours in %s: %s. "+
		"Give those lines rig's text, or keep your file as it is with `rig update --keep FILE`.", rig.Count(len(paths), "file"), strings.Join(paths, ", "))
}

// Apply makes all of the changes or none. A dry run only reports conflicts.
func (p *Plan) Apply(dryRun bool) error {
	if err := p.conflicts(); err != nil || dryRun {
		return err
	}
	changes := slices.DeleteFunc(p.Changes(), func(c Change) bool { return !c.Writes() })
	for i, c := range changes {
		err := p.write(c.Path, c.after)
		if err == nil {
			continue
		}
		err = fmt.Errorf("%s cannot be written, so the other files were put back: %w", c.Path, err)
		for _, done := range changes[:i] {
			if done.Action == Create {
				err = errors.Join(err, p.root.Remove(done.Path))
			} else {
				err = errors.Join(err, p.write(done.Path, done.before))
			}
		}
		return err
	}
	return nil
}

// write replaces a file in one step, and keeps its mode.
func (p *Plan) write(name, text string) error {
	if err := p.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	next := name + ".rig-new"
	defer func() { _ = p.root.Remove(next) }()
	err := p.root.WriteFile(next, []byte(text), 0o666)
	if info, missing := p.root.Stat(name); err == nil && missing == nil {
		err = p.root.Chmod(next, info.Mode().Perm())
	}
	if err != nil {
		return err
	}
	return p.root.Rename(next, name)
}
