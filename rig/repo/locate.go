package repo

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"rig/proc"
)

// ErrNoRepository is Locate's answer outside any checkout.
var ErrNoRepository = errors.New("this folder is not in a git repository: change to one, or run `git init` and make a first commit")

// Location is where a repository is. Both paths are absolute and free of symlinks.
type Location struct {
	Top    string // the checkout
	Common string // the git folder that all its worktrees share: the repository's identity
	// View is set if the checkout is a worktree of rig's. It is the git folder to use in place of the clone there.
	View string
}

// Locate finds the checkout that contains dir, without running git.
func Locate(dir string) (Location, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Location{}, err
	}
	if _, err := os.Stat(dir); err != nil {
		return Location{}, err
	}
	dir = proc.RealPath(dir)
	for {
		if admin, ok := adminDir(dir); ok {
			if view, ok := pointer(admin, ownerFile, ""); ok && exists(view, madeFile) {
				return Location{Top: dir, Common: commonDir(view), View: view}, nil
			}
			return Location{Top: dir, Common: commonDir(admin)}, nil
		}
		// Going on up would take an enclosing repository for this one.
		if info, err := os.Stat(filepath.Join(dir, ".git")); err == nil && !info.IsDir() {
			return Location{}, fmt.Errorf("%s has lost its repository: run `git worktree repair` in the main checkout", dir)
		}
		if dir == filepath.Dir(dir) {
			return Location{}, ErrNoRepository
		}
		dir = filepath.Dir(dir)
	}
}

// MainCheckout returns the folder of the main worktree, or Top if there is none to be found.
func (r *Repo) MainCheckout() string {
	// A bare repository may be called .git too, but it has no index.
	if filepath.Base(r.loc.Common) == ".git" && exists(r.loc.Common, "index") {
		return filepath.Dir(r.loc.Common)
	}
	return r.loc.Top
}

// adminDir returns the folder that holds the HEAD and index of the checkout at dir.
func adminDir(dir string) (string, bool) {
	admin, ok := pointer(dir, ".git", "gitdir: ")
	if !ok {
		admin = proc.RealPath(filepath.Join(dir, ".git"))
	}
	return admin, exists(admin, "HEAD")
}

func commonDir(admin string) string {
	if common, ok := pointer(admin, "commondir", ""); ok {
		return common
	}
	return admin
}

// pointer follows one of git's files that hold a path.
func pointer(dir, name, prefix string) (string, bool) {
	path, ok := strings.CutPrefix(readLine(dir, name), prefix)
	if !ok || path == "" {
		return "", false
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return proc.RealPath(path), true
}

// registrations lists the admin folders of the linked worktrees that git believes to be at dir.
func (r *Repo) registrations(dir string) []string {
	var admins []string
	folders, _ := os.ReadDir(filepath.Join(r.loc.Common, "worktrees"))
	for _, folder := range folders {
		if admin := filepath.Join(r.loc.Common, "worktrees", folder.Name()); registers(admin, dir) {
			admins = append(admins, admin)
		}
	}
	return admins
}

func registers(admin, dir string) bool {
	dotGit, ok := pointer(admin, "gitdir", "")
	return ok && filepath.Dir(dotGit) == proc.RealPath(dir)
}
