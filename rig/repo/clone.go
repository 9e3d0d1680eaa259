package repo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rig/proc"
)

const (
	// ownerFile, in a clone, names the admin folder of its worktree.
	ownerFile = "rig-worktree"
	// copiedRefsFile, in an admin folder, lists the user's refs as the clone was last given them.
	copiedRefsFile = "rig-refs"
)

// makeClone gives the files a new clone.
func (c checkout) makeClone(ctx context.Context, head, branch string) error {
	source, err := c.readSource(ctx)
	if err != nil {
		return err
	}
	if isRealDir(c.dir, ".git") { // a damaged one, which may still hold commits
		if err := c.moveAside(".git"); err != nil {
			return err
		}
	}
	return c.replaceClone(source, head, branch)
}

func (c checkout) replaceClone(s source, head, branch string) error {
	dir := filepath.Join(c.dir, ".git")
	if err := proc.RemoveAll(dir); err != nil {
		return fmt.Errorf("cannot clean %s (%w): %w", c.dir, err, ErrStuck)
	}
	return orFull(c.writeClone(dir, s, head, branch), c.dir)
}

// writeClone writes what `git clone --shared` would, in a tenth of the time. The user's objects
// are read from where they are, and whatever is written goes to the clone alone.
func (c checkout) writeClone(dir string, s source, head, branch string) error {
	refs := packRefs(s.refs, branch)
	files := map[string]string{
		"config":                  s.cloneConfig(c.dir),
		"packed-refs":             refs,
		"objects/info/alternates": filepath.Join(s.common, "objects") + "\n",
		ownerFile:                 c.admin + "\n",
	}
	for name, target := range s.symbolic {
		files[name] = "ref: " + target + "\n"
	}
	for _, name := range []string{"shallow", "info/exclude", "info/attributes"} {
		if text := readLine(s.common, name); text != "" {
			files[name] = text + "\n"
		}
	}
	if s.patterns != "" && !exists(dir, sparseFile) {
		files[sparseFile] = s.patterns
	}
	pointer := head
	if branch != "" {
		pointer = "ref: refs/heads/" + branch
	}
	if branch != "" && head != "" {
		files["refs/heads/"+branch] = head + "\n"
	}
	errs := []error{writeFiles(dir, files), s.shareFilterFiles(dir), writeFiles(c.admin, map[string]string{copiedRefsFile: refs})}
	for _, folder := range []string{"hooks", "info", "refs/tags", "objects/pack"} {
		errs = append(errs, os.MkdirAll(filepath.Join(dir, folder), 0o750))
	}
	if err := copyWithTime(filepath.Join(c.admin, "index"), filepath.Join(dir, "index")); !errors.Is(err, fs.ErrNotExist) {
		errs = append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	// Last, since only with a HEAD does the folder count as a repository.
	return writeFiles(dir, map[string]string{"HEAD": pointer + "\n"})
}

// packRefs is a packed-refs file, less the refs that could not exist beside branch.
func packRefs(refs map[string]string, branch string) string {
	own := "refs/heads/" + branch + "/"
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		if !strings.HasPrefix(own, name+"/") && !strings.HasPrefix(name, own) {
			text.WriteString(refs[name] + " " + name + "\n")
		}
	}
	return text.String()
}

// RefreshRefs brings the clone's copies of the user's branches and tags up to date. Refs that were made or moved in it stay.
func (w *Worktree) RefreshRefs(ctx context.Context) error {
	c, err := w.open()
	if err != nil || !isRealDir(c.dir, ".git") {
		return err
	}
	s, err := c.readSource(ctx)
	if err != nil {
		return err
	}
	clone, copied := c.clone(), parseRefs(readLine(c.admin, copiedRefsFile))
	refs, fresh := maps.Clone(s.refs), packRefs(s.refs, "")
	for name, hash := range parseRefs(readLine(clone.dir, "packed-refs")) {
		if copied[name] != hash || "refs/heads/"+clone.branch() == name {
			refs[name] = hash
		}
	}
	// A loose ref outranks a packed one, so the clone's own branch needs no place here unless it is packed.
	own := "refs/heads/" + clone.branch()
	packed := packRefs(refs, clone.branch())
	if hash := refs[own]; hash != "" {
		packed += hash + " " + own + "\n"
	}
	// The new refs may have histories that are cut short too.
	if cuts := strings.Fields(readLine(s.common, "shallow")); len(cuts) > 0 {
		cuts = slices.Compact(slices.Sorted(slices.Values(append(cuts, strings.Fields(readLine(clone.dir, "shallow"))...))))
		err = replaceFile(filepath.Join(clone.dir, "shallow"), strings.Join(cuts, "\n")+"\n")
	}
	return errors.Join(err, replaceFile(filepath.Join(clone.dir, "packed-refs"), packed), writeFiles(c.admin, map[string]string{copiedRefsFile: fresh}))
}

// CloneConfig returns the text of the clone's configuration, which a project's setup may have added to.
func (w *Worktree) CloneConfig() string { return readLine(w.Dir, ".git/config") }

// SetCloneConfig replaces the clone's configuration, unless text is empty.
func (w *Worktree) SetCloneConfig(text string) error {
	if text == "" || !isRealDir(w.Dir, ".git") {
		return nil
	}
	return replaceFile(filepath.Join(w.Dir, ".git", "config"), text+"\n")
}
