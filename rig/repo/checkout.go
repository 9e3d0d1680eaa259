package repo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// cleanRounds bounds cleaning: removing a stray .gitignore uncovers more to remove.
const cleanRounds = 10

// checkout is a working tree that rig may overwrite: a worktree of its own, or a submodule in one.
type checkout struct {
	git
	repo  *Repo
	admin string
	aside string // where what is in the way goes
}

// checkout names the git folder outright, so git never wanders up to an enclosing
// repository, and turns off the settings that would hide an edit or refuse to record one.
func (r *Repo) checkout(dir, admin, aside string) checkout {
	g := plumbing(r.env, dir).with("GIT_DIR", admin).with("GIT_WORK_TREE", dir)
	for _, key := range []string{"core.fsmonitor", "core.ignoreStat", "core.safecrlf", "rerere.enabled", "submodule.recurse"} {
		g = g.config(key, "false")
	}
	g.common = r.loc.Common
	return checkout{git: g, repo: r, admin: admin, aside: aside}
}

// Reset detaches HEAD at base and makes the files those of work, a commit or tree, as staged
// changes; "" means base. Ignored and copied files stay. Nested repositories are moved aside,
// and edits in a submodule are stashed there. All other edits are lost: call Save first.
func (w *Worktree) Reset(ctx context.Context, base, work string) error {
	if work == "" {
		work = base
	}
	_, err := w.reset(ctx, base, work)
	return err
}

func (w *Worktree) reset(ctx context.Context, head, files string) (checkout, error) {
	if err := revisions(files); err != nil {
		return checkout{}, err
	}
	c, err := w.ensure(ctx, head)
	if err != nil {
		return c, err
	}
	if err := c.distrustCopies(); err != nil {
		return c, err
	}
	return c, c.reset(ctx, head, files, w.copied(c))
}

// reset is restore, and then clean.
func (c checkout) reset(ctx context.Context, head, files string, keep pathSet) error {
	l, err := c.files(ctx)
	if err != nil {
		return err
	}
	// git deletes a whole repository that is where a file has to go.
	if _, err := c.evict(l.nested, keep); err != nil {
		return err
	}
	if err := c.restore(ctx, l, head, files); err != nil {
		return err
	}
	return c.clean(ctx, keep)
}

// restore sets HEAD, the index and the tracked files. l lists the index as it is.
func (c checkout) restore(ctx context.Context, l listing, head, files string) error {
	if err := c.abandon(ctx); err != nil {
		return err
	}
	if err := c.setEntries(ctx, slices.Concat(l.assumed, l.skipped)); err != nil {
		return err
	}
	if err := c.moveSubmodules(ctx, l, files); err != nil {
		return err
	}
	// One process for both steps below. Whatever it stumbles on, they mend or report.
	if now := hashIn(c.admin, "HEAD"); now != "" && now != head && head == files &&
		c.run(ctx, "checkout", "--quiet", "--force", "--detach", head+"^{commit}", "--") == nil {
		return nil
	}
	if readLine(c.admin, "HEAD") != head {
		if err := c.updateRef(ctx, "--no-deref", "HEAD", head+"^{commit}"); err != nil {
			return err
		}
	}
	return c.run(ctx, "read-tree", "--reset", "-u", files)
}

// clean removes all that is not tracked, ignored or in keep.
func (c checkout) clean(ctx context.Context, keep pathSet) error {
	// Most often there is nothing to remove, not even an empty folder.
	strays, err := c.list(ctx, "ls-files", "-z", "--others", "--exclude-standard", "--directory")
	if !slices.ContainsFunc(strays, func(name string) bool { return !keep.covers(strings.TrimSuffix(name, "/")) }) {
		return err
	}
	args := []string{"clean", "-d", "--force", "--quiet"}
	for _, name := range keep.roots() {
		args = append(args, "--exclude=/"+patternQuoter.Replace(name))
	}
	var left []string
	for range cleanRounds {
		// It fails on what it may not remove, which the listing then names.
		if err := c.run(ctx, args...); err != nil && !saidNo(err) {
			return err
		}
		l, err := c.files(ctx)
		if err != nil {
			return err
		}
		moved, err := c.evict(l.nested, keep)
		left = slices.DeleteFunc(l.untracked, keep.covers)
		if err != nil || !moved && len(left) == 0 {
			return err
		}
	}
	return fmt.Errorf("cannot clean %s: stop whatever writes there, or remove %s yourself", c.dir, names(left))
}

// patternQuoter makes a name stand for itself in an ignore pattern.
var patternQuoter = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, ` `, `\ `)

// evict moves aside the nested repositories that are not in keep.
func (c checkout) evict(nested []string, keep pathSet) (moved bool, err error) {
	for _, name := range nested {
		if !keep.covers(name) {
			if err := c.moveAside(name); err != nil {
				return moved, err
			}
			moved = true
		}
	}
	return moved, nil
}

// moveAside takes something out of the checkout without deleting it.
func (c checkout) moveAside(name string) error {
	if err := os.MkdirAll(c.aside, 0o750); err != nil {
		return err
	}
	holder, err := os.MkdirTemp(c.aside, time.Now().Format("20060102-150405-"))
	if err != nil {
		return err
	}
	from := filepath.Join(c.dir, name)
	return os.Rename(from, filepath.Join(holder, filepath.Base(from)))
}
