package repo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rig/proc"
)

// copied returns the paths that are the user's, so neither cleaned away nor committed.
func (w *Worktree) copied(c checkout) pathSet {
	set := pathSet{}
	for name := range c.readStamp().Copies {
		set[name] = true
	}
	for _, name := range w.recipe.Copy {
		if name = path.Clean(name); inside(name) && !isGlob(name) && !isDir(w.repo.loc.Top, name) {
			set[name] = true
		}
	}
	return set
}

func isGlob(name string) bool { return strings.ContainsAny(name, `*?[`) }

// distrustCopies makes the next Prepare undo any edits to the copies.
func (c checkout) distrustCopies() error {
	s := c.readStamp()
	if len(s.Copies) == 0 {
		return nil
	}
	for name := range s.Copies {
		s.Copies[name] = ""
	}
	return c.writeStamp(s)
}

// copyFiles brings the copies up to date with the user's checkout.
func (w *Worktree) copyFiles(ctx context.Context, c checkout) error {
	sources, err := w.sources(ctx)
	s := c.readStamp()
	if err != nil || len(sources)+len(s.Copies) == 0 {
		return err
	}
	root, err := os.OpenRoot(w.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := c.dropCopies(ctx, root, s.Copies, sources); err != nil {
		return err
	}
	known := s.Copies
	s.Copies = map[string]string{}
	for name := range sources {
		s.Copies[name] = known[name]
	}
	// Record first: a copy that nobody remembers could be committed.
	if !maps.Equal(known, s.Copies) {
		if err := c.writeStamp(s); err != nil {
			return err
		}
	}
	due := map[string][]string{}
	for name, source := range sources {
		now := version(source)
		// Not through root, which opens each folder on the way. To look does no harm.
		if have, err := os.Lstat(filepath.Join(w.dir, name)); err != nil || known[name] != now && version(have) != now {
			folder, _ := path.Split(name)
			due[folder] = append(due[folder], name)
		}
		s.Copies[name] = now
	}
	for _, folder := range slices.Sorted(maps.Keys(due)) { // so each comes after its parent
		if name, err := copyAll(root, w.repo.loc.Top, due[folder], sources); err != nil {
			return &SetupError{Command: "copy " + name, Result: proc.Result{Exit: 1, Log: err.Error()}}
		}
	}
	if maps.Equal(known, s.Copies) {
		return nil
	}
	return c.writeStamp(s)
}

// dropCopies removes the copies whose sources are gone, unless git has come to track them.
func (c checkout) dropCopies(ctx context.Context, root *os.Root, copies map[string]string, sources map[string]fs.FileInfo) error {
	gone := slices.DeleteFunc(slices.Sorted(maps.Keys(copies)), func(name string) bool { return sources[name] != nil })
	if len(gone) == 0 {
		return nil
	}
	tracked, err := c.trackedPaths(ctx)
	if err != nil {
		return err
	}
	for _, name := range slices.Backward(gone) {
		if tracked[name] || obstacle(root, name) != "" || occupied(c.dir, name) {
			continue
		}
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// trackedPaths returns the tracked files and the folders that hold them.
func (g git) trackedPaths(ctx context.Context) (pathSet, error) {
	l, err := g.lsFiles(ctx)
	set := pathSet{}
	for _, e := range l.tracked {
		set[e.path] = true
		set.addParents(e.path)
	}
	return set, err
}

// sources finds what the recipe copies. A tracked file counts only if the recipe names it
// outright: were ".env*" to take in .env.example, edits to that could never be submitted.
func (w *Worktree) sources(ctx context.Context) (map[string]fs.FileInfo, error) {
	top := w.repo.loc.Top
	sources := map[string]fs.FileInfo{}
	var trees []string
	for _, pattern := range w.recipe.Copy {
		if pattern = path.Clean(pattern); !inside(pattern) {
			return nil, fmt.Errorf("cannot copy %q: in rig.yaml, give a path inside the repository, relative to its top", pattern)
		}
		if info, err := os.Stat(filepath.Join(top, pattern)); err == nil && info.Mode().IsRegular() {
			sources[w.repo.unaliased(pattern)] = info
		} else if err == nil {
			trees = append(trees, pattern)
		} else if matches, err := fs.Glob(os.DirFS(top), pattern); err == nil {
			trees = append(trees, matches...)
		} else {
			return nil, fmt.Errorf("cannot copy %q: %w; correct it in rig.yaml", pattern, err)
		}
	}
	personal := map[string]fs.FileInfo{}
	for _, name := range w.recipe.Personal {
		name = w.repo.unaliased(name)
		// A folder that is a link out of the checkout has no counterpart to copy into.
		folder, err := os.Lstat(filepath.Join(top, path.Dir(name)))
		if info, missing := os.Stat(filepath.Join(top, name)); err == nil && missing == nil && folder.IsDir() && info.Mode().IsRegular() {
			personal[name] = info
		}
	}
	if len(trees)+len(personal) == 0 {
		return sources, nil
	}
	tracked, err := w.repo.git.trackedPaths(ctx)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(personal, func(name string, _ fs.FileInfo) bool { return tracked[name] })
	maps.Copy(sources, personal)
	for _, tree := range trees {
		err := fs.WalkDir(os.DirFS(top), w.repo.unaliased(tree), func(name string, file fs.DirEntry, err error) error {
			var info fs.FileInfo
			if err == nil {
				info, err = file.Info()
			}
			switch {
			case errors.Is(err, fs.ErrNotExist):
			case err != nil:
				return err
			case file.IsDir() && (!inside(name) || tracked[name] && exists(top, name+"/.git")):
				return fs.SkipDir
			case inside(name) && !tracked[name] && info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) == 0:
				sources[name] = info
			}
			return nil
		})
		if err != nil {
			return nil, fmt.Errorf("cannot copy %q: %w", tree, err)
		}
	}
	return sources, nil
}

// unaliased resolves the user's own symlinked folders on the way to name, where they stay within the checkout.
func (r *Repo) unaliased(name string) string {
	dir, err := filepath.Rel(r.loc.Top, realPath(filepath.Join(r.loc.Top, path.Dir(name))))
	if err != nil || !filepath.IsLocal(dir) {
		return name
	}
	return path.Join(dir, path.Base(name))
}

// version changes whenever a file does. A faithful copy has that of its source.
func version(info fs.FileInfo) string {
	if info.IsDir() {
		return "folder"
	}
	return fmt.Sprint(info.Mode(), info.Size(), info.ModTime().UnixNano())
}

// obstacle returns the symlink or file that stands where a folder on the way to name should be.
// os.Root alone would follow a symlink that stays inside, say into a folder that gets committed.
func obstacle(root *os.Root, name string) string {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := root.Lstat(dir); err == nil && !info.IsDir() {
			return dir
		}
	}
	return ""
}

// copyAll copies what is in one folder of the checkout at top, and names the first that fails.
func copyAll(root *os.Root, top string, names []string, sources map[string]fs.FileInfo) (failed string, _ error) {
	slices.Sort(names)
	if dir := obstacle(root, names[0]); dir != "" {
		return names[0], fmt.Errorf("%s is not a folder in %s, so nothing can be copied into it", dir, root.Name())
	}
	if err := root.MkdirAll(path.Dir(names[0]), 0o750); err != nil {
		return names[0], err
	}
	folder, err := root.OpenRoot(path.Dir(names[0]))
	if err != nil {
		return names[0], err
	}
	defer folder.Close()
	for _, name := range names {
		if err := copyInto(folder, path.Base(name), filepath.Join(top, name), sources[name]); err != nil {
			return name, err
		}
	}
	return "", nil
}

// copyInto copies one file, symlink or empty folder.
func copyInto(root *os.Root, name, from string, info fs.FileInfo) error {
	if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	switch {
	case info.IsDir():
		return root.Mkdir(name, info.Mode().Perm()|0o700)
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return root.Symlink(target, name)
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, source)
	return errors.Join(err, file.Chmod(info.Mode().Perm()), file.Close(), root.Chtimes(name, info.ModTime(), info.ModTime()))
}
