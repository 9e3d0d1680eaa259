package repo

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// fetchLimit bounds each attempt to fetch a submodule's commit.
const fetchLimit = 5 * time.Minute

// submodule returns the checkout at a gitlink's path, if that is initialised.
func (c checkout) submodule(name string) (checkout, bool) {
	dir := filepath.Join(c.dir, name)
	admin, ok := adminDir(dir)
	// The user's checkout of the same submodule is the first place to look for its commits.
	theirs := Open(Location{Top: filepath.Join(c.repo.loc.Top, name)}, c.repo.env)
	return theirs.checkout(dir, admin, c.aside), ok
}

// gitlinks lists the paths of the gitlinks among entries whose folders hold anything.
func (c checkout) gitlinks(entries []entry) []string {
	var paths []string
	top := realPath(c.dir)
	for _, e := range entries {
		// Behind a symlink may lie a repository that is not rig's to touch.
		if e.mode == gitlinkMode && occupied(top, e.path) && realPath(filepath.Join(top, e.path)) == filepath.Join(top, e.path) {
			paths = append(paths, e.path)
		}
	}
	return slices.Compact(paths)
}

// moveSubmodules brings each initialised submodule to its commit in files.
// Whatever else is at a gitlink's path goes aside.
func (c checkout) moveSubmodules(ctx context.Context, l listing, files string) error {
	for _, name := range c.gitlinks(l.tracked) {
		wanted, err := c.tree(ctx, files, name)
		if err != nil {
			return err
		}
		if sub, ok := c.submodule(name); ok && len(wanted) == 1 && wanted[0].path == name && wanted[0].mode == gitlinkMode {
			if err = sub.follow(ctx, wanted[0].id); err == nil {
				continue
			}
			// A repository with its own .git folder is likely a stray one, and no reason to stop.
			if !isDir(sub.dir, ".git") || ctx.Err() != nil {
				return err
			}
		}
		if err := c.moveAside(name); err != nil {
			return err
		}
	}
	return nil
}

// follow resets a submodule to commit, keeping its edits in its stash and its commits under a ref.
func (c checkout) follow(ctx context.Context, commit string) error {
	if err := c.fetch(ctx, commit); err != nil {
		return err
	}
	if err := c.abandon(ctx); err != nil {
		return err
	}
	// stash refuses an index with conflicts in it.
	if err := c.run(ctx, "add", "--update"); err != nil {
		return err
	}
	if err := c.asRig().run(ctx, "stash", "push", "--include-untracked", "--message=Saved by rig"); err != nil {
		return err
	}
	if readLine(c.admin, "HEAD") != commit {
		if err := c.rescue(ctx, "HEAD"); err != nil {
			return err
		}
	}
	return c.reset(ctx, commit, commit, nil)
}

// fetch makes sure that a submodule has commit.
func (c checkout) fetch(ctx context.Context, commit string) error {
	if _, ok, err := c.resolve(ctx, commit); ok || err != nil {
		return err
	}
	log := ""
	for _, source := range [][]string{{c.repo.loc.Top, commit}, {"origin"}, {"origin", commit}} {
		result, err := c.job(ctx, fetchLimit, append([]string{"fetch", "--quiet", "--no-recurse-submodules", "--"}, source...)...)
		if err != nil {
			return err
		}
		if _, ok, err := c.resolve(ctx, commit); ok || err != nil {
			return err
		}
		log = strings.TrimSpace(result.Log)
	}
	return fmt.Errorf("the submodule at %s cannot get commit %s: push that commit to its remote, then try again\n%s", c.dir, commit, log)
}
