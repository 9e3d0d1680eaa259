package repo

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"

	"rig/proc"
)

// Keep says what becomes of an untracked path when a worktree is reset.
type Keep int

// The choices.
const (
	KeepNothing Keep = iota
	KeepItself       // for a folder, each thing in it is asked about in turn
	KeepWay          // a folder, for as long as something in it is kept
	KeepAll
)

// ErrStuck marks a file that the user's account cannot delete, such as one that a container made as root.
var ErrStuck = errors.New("stop whatever writes there, or remove it yourself, then try again")

// CleanFolder deletes what keep does not choose from a folder that is no worktree.
func CleanFolder(dir string, keep func(path string) Keep) error {
	return clean(dir, Layout{Keep: keep})
}

// clean deletes all that is neither among the layout's files nor kept, whether git ignores it or not, and makes
// every folder that it enters writable. The root's .git and the submodules are left to the caller.
func clean(dir string, to Layout) error {
	files, keep := to.Files, to.Keep
	var visit func(folder string, keepAll bool) error
	visit = func(folder string, keepAll bool) error {
		entries, err := readUnlocked(filepath.Join(dir, folder))
		if err != nil {
			return err
		}
		for _, entry := range entries {
			name := path.Join(folder, entry.Name())
			kind, kept := files.kinds[name], KeepNothing
			isTracked := kind == kindFile && !entry.IsDir() && (to.Rewrite == nil || !to.Rewrite(File{Path: name}))
			if name == ".git" || isTracked || kind == kindSubmodule && entry.IsDir() {
				continue
			}
			if keepAll {
				kept = KeepAll
			} else if keep != nil {
				kept = keep(name)
			}
			switch {
			case kept == KeepAll && kind == kindNone && entry.Type() == fs.ModeSymlink && !keepAll:
				err = os.Remove(filepath.Join(dir, name)) // a link in a cache's place could lead anywhere
			case kind == kindFolder && entry.IsDir():
				err = visit(name, kept == KeepAll)
			case kind != kindNone || kept == KeepNothing || kept == KeepWay && !entry.IsDir():
				err = proc.RemoveAll(filepath.Join(dir, name))
			case kept == KeepItself && entry.IsDir():
				err = visit(name, false)
			case kept == KeepWay:
				err = visit(name, false)
				_ = os.Remove(filepath.Join(dir, name)) // which fails unless it is empty
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	if err := visit("", false); err != nil {
		return fmt.Errorf("cannot clean %s (%w): %w", dir, err, ErrStuck)
	}
	return nil
}

// readUnlocked lists a folder, after giving its owner full rights to it if they lack any.
func readUnlocked(dir string) ([]fs.DirEntry, error) {
	const ownerRights = 0o700
	info, err := os.Lstat(dir)
	if err == nil && info.Mode().Perm()&ownerRights != ownerRights {
		err = os.Chmod(dir, info.Mode().Perm()|ownerRights)
	}
	if err != nil {
		return nil, err
	}
	folder, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.ReadDir(0)
}
