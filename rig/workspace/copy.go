package workspace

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
	"syscall"
	"time"

	"rig/proc"
	"rig/rig/repo"
	"rig/rig/runner"
	"rig/rig/workspace/venv"
)

// copied returns the paths that are the user's, so neither cleaned away nor committed.
func (w *Workspace) copied() repo.PathSet {
	set := repo.PathSet{}
	for name := range load[stamp](w, stampFile).Copies {
		set[name] = true
	}
	for _, name := range w.Copy {
		if name = path.Clean(name); repo.Inside(name) && !isGlob(name) && !isDir(filepath.Join(w.Repo.Top(), name)) {
			set[name] = true
		}
	}
	return set
}

func isGlob(name string) bool { return strings.ContainsAny(name, `*?[`) }

// copyFiles brings the copies up to date with the user's checkout. An edit to a copy
// stays unless the user's file has changed too, or undoEdits is set.
func (w *Workspace) copyFiles(ctx context.Context, undoEdits bool) error {
	sources, err := w.sources(ctx)
	s := load[stamp](w, stampFile)
	if err != nil || len(sources)+len(s.Copies) == 0 {
		return err
	}
	root, err := os.OpenRoot(w.Dir())
	if err != nil {
		return err
	}
	defer root.Close()
	if err := w.dropCopies(ctx, root, s.Copies, sources); err != nil {
		return err
	}
	known := s.Copies
	s.Copies = map[string]string{}
	for name := range sources {
		s.Copies[name] = known[name]
	}
	// Record first: a copy that nobody remembers could be committed.
	if !maps.Equal(known, s.Copies) {
		if err := w.store(stampFile, s); err != nil {
			return err
		}
	}
	due := map[string][]string{}
	for name, source := range sources {
		now := version(source)
		// Not through root, which opens each folder on the way. To look does no harm.
		if have, err := os.Lstat(filepath.Join(w.Dir(), name)); err != nil || (undoEdits || known[name] != now) && version(have) != now {
			folder, _ := path.Split(name)
			due[folder] = append(due[folder], name)
		}
		s.Copies[name] = now
	}
	move := w.tree().Relocation
	for _, folder := range slices.Sorted(maps.Keys(due)) { // so each comes after its parent
		if name, err := w.copyAll(root, due[folder], sources, move); err != nil {
			return &SetupError{Command: "copy " + name, Log: err.Error()}
		}
	}
	if maps.Equal(known, s.Copies) {
		return nil
	}
	return w.store(stampFile, s)
}

// dropCopies removes the copies whose sources are gone, unless git has come to track them.
func (w *Workspace) dropCopies(ctx context.Context, root *os.Root, copies map[string]string, sources map[string]fs.FileInfo) error {
	gone := slices.DeleteFunc(slices.Sorted(maps.Keys(copies)), func(name string) bool { return sources[name] != nil })
	if len(gone) == 0 {
		return nil
	}
	tracked, err := w.git.TrackedPaths(ctx)
	if err != nil {
		return err
	}
	for _, name := range slices.Backward(gone) {
		if tracked[name] || obstacle(root, name) != "" {
			continue
		}
		// A folder stays if something else is in it.
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTEMPTY) {
			return err
		}
	}
	return nil
}

// sources finds what the recipe copies. A tracked file counts only if the recipe names it
// outright: were ".env*" to take in .env.example, edits to that could never be submitted.
func (w *Workspace) sources(ctx context.Context) (map[string]fs.FileInfo, error) {
	top := w.Repo.Top()
	sources := map[string]fs.FileInfo{}
	var trees []string
	for _, pattern := range w.Copy {
		if pattern = path.Clean(pattern); !repo.Inside(pattern) {
			return nil, fmt.Errorf("cannot copy %q: in rig.yaml, give a path inside the repository, relative to its top", pattern)
		}
		if info, err := os.Stat(filepath.Join(top, pattern)); err == nil && info.Mode().IsRegular() {
			sources[w.unaliased(pattern)] = info
		} else if err == nil {
			trees = append(trees, pattern)
		} else if matches, err := fs.Glob(os.DirFS(top), pattern); err == nil {
			trees = append(trees, matches...)
		} else {
			return nil, fmt.Errorf("cannot copy %q: %w; correct it in rig.yaml", pattern, err)
		}
	}
	personal := map[string]fs.FileInfo{}
	for _, name := range w.Personal {
		name = w.unaliased(name)
		// A folder that is a link out of the checkout has no counterpart to copy into.
		folder, err := os.Lstat(filepath.Join(top, path.Dir(name)))
		if info, missing := os.Stat(filepath.Join(top, name)); err == nil && missing == nil && folder.IsDir() && info.Mode().IsRegular() {
			personal[name] = info
		}
	}
	if len(trees)+len(personal) == 0 {
		return sources, nil
	}
	tracked, err := w.Repo.TrackedPaths(ctx)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(personal, func(name string, _ fs.FileInfo) bool { return tracked[name] })
	maps.Copy(sources, personal)
	for _, tree := range trees {
		err := fs.WalkDir(os.DirFS(top), w.unaliased(tree), func(name string, file fs.DirEntry, err error) error {
			var info fs.FileInfo
			if err == nil {
				info, err = file.Info()
			}
			switch {
			case errors.Is(err, fs.ErrNotExist):
			case err != nil:
				return err
			case file.IsDir() && (!repo.Inside(name) || tracked[name] && exists(filepath.Join(top, name, ".git"))):
				return fs.SkipDir
			case repo.Inside(name) && !tracked[name] && info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) == 0:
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
func (w *Workspace) unaliased(name string) string {
	dir, err := filepath.Rel(w.Repo.Top(), proc.RealPath(filepath.Join(w.Repo.Top(), path.Dir(name))))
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

// copyAll copies what is in one folder of the user's checkout, and names the first that fails.
func (w *Workspace) copyAll(root *os.Root, names []string, sources map[string]fs.FileInfo, move runner.Relocation) (failed string, _ error) {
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
		if err := w.copyInto(folder, name, sources[name], move); err != nil {
			return name, err
		}
	}
	return "", nil
}

// largestRelocated bounds the files in which paths are looked for.
const largestRelocated = 1 << 20

// copyInto copies one file, symlink or empty folder into its folder in the workspace. Links and
// paths in text files that lead into the user's checkout, as a virtualenv has them, come to lead here.
func (w *Workspace) copyInto(folder *os.Root, name string, info fs.FileInfo, move runner.Relocation) error {
	from, base := filepath.Join(w.Repo.Top(), name), path.Base(name)
	if err := folder.Remove(base); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	switch {
	case info.IsDir():
		return folder.Mkdir(base, info.Mode().Perm()|0o700)
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		if !filepath.IsAbs(target) && !filepath.IsLocal(path.Join(path.Dir(name), target)) {
			target = filepath.Join(filepath.Dir(from), target)
		}
		return folder.Symlink(move.Path(target), base)
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	content, modified := io.Reader(source), info.ModTime()
	// The user's settings for a harness may forbid paths in their checkout, which has to hold as it is.
	if info.Size() <= largestRelocated && !repo.IsInstruction(name) {
		data := make([]byte, info.Size())
		if _, err := io.ReadFull(source, data); err != nil {
			return err
		}
		text := string(data)
		if moved := move.Text(text); moved != text && !strings.Contains(text, "\x00") {
			text, modified = moved, time.Now()
			if bin := filepath.Join(w.Dir(), path.Dir(name)); venv.Is(filepath.Dir(filepath.Dir(from))) {
				text = venv.Rebind(text, bin)
			} else if path.Ext(name) == ".py" {
				text = venv.Escape(text, w.Dir())
			}
		}
		content = strings.NewReader(text)
	}
	file, err := folder.OpenFile(base, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Chmod(info.Mode().Perm()), file.Close(), folder.Chtimes(base, modified, modified))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
