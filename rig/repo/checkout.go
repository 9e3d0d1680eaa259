package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"rig/proc"
)

const (
	// AsideSuffix ends the name of the folder that gets what was in a worktree's way.
	AsideSuffix = ".aside"
	// rulesFile, in an admin folder, is a digest of the attributes, filters and sparse patterns that the files were written under.
	rulesFile = "rig-rules"
)

// checkout is rig's view of files that it may overwrite: a worktree of its own, or a submodule in one.
type checkout struct {
	git
	repo       *Repo
	admin      string
	aside      string // where what is in the way goes
	disposable bool
}

// checkout names the git folder outright, so git never finds the clone or an enclosing
// repository, and turns off the settings that would hide an edit or refuse to record one.
func (r *Repo) checkout(dir, admin string) checkout {
	g := plumbing(r.env, dir).with("GIT_DIR", admin).with("GIT_WORK_TREE", dir)
	for _, key := range []string{
		"core.fsmonitor", "core.ignoreStat", "core.safecrlf", "core.sparseCheckout", "core.splitIndex",
		"core.untrackedCache", "index.sparse", "rerere.enabled", "submodule.recurse",
	} {
		g = g.config(key, "false")
	}
	g.common = r.loc.Common
	return checkout{git: g, repo: r, admin: admin}
}

// Layout is what a worktree is to hold.
type Layout struct {
	Head   string // a commit's full hash
	Files  Files  // where they are not those of Head, the difference is staged
	Branch string // the name that Head has in the clone; "" detaches it
	// Keep chooses the untracked paths that stay. With nil, none does.
	Keep func(path string) Keep
	// Rewrite, if set, chooses files that are written anew even if they are unchanged.
	Rewrite func(File) bool
}

// Reset makes the worktree a fresh clone with the given layout, submodules included, and creates it if need be.
// Unless it is disposable, the old clone's commits and stash go under rescued refs, and nested
// repositories and submodules with unsaved work are moved aside. Edits are lost: call SaveIfChanged first.
func (w *Worktree) Reset(ctx context.Context, to Layout) error {
	c, whole, err := w.register(ctx, to.Head)
	if err == nil {
		err = w.migrateIfDue(ctx, c, to.Branch)
	}
	if err == nil && whole && !c.disposable {
		err = c.saveRepositories(ctx)
	}
	if err == nil {
		err = c.reset(ctx, to)
	}
	if err != nil || whole {
		return err
	}
	return os.WriteFile(filepath.Join(c.admin, madeFile), nil, 0o600)
}

func (c checkout) reset(ctx context.Context, to Layout) error {
	reading := proc.Ahead(func() (source, error) { return c.readSource(ctx) })
	// Cleaning comes first, so that git restores whatever it takes by mistake, as where names differ only in case.
	err := clean(c.dir, to)
	source, readErr := reading()
	if err := errors.Join(err, readErr); err != nil {
		return err
	}
	if err := c.checkOut(ctx, to, source); err != nil {
		return err
	}
	if err := c.replaceClone(source, to.Head, to.Branch); err != nil {
		return err
	}
	return c.resetSubmodules(ctx, to, source)
}

// checkOut sets HEAD, the index and the tracked files.
func (c checkout) checkOut(ctx context.Context, to Layout, s source) error {
	if err := errors.Join(c.abandon(ctx), s.shareFilterFiles(c.admin)); err != nil {
		return err
	}
	// git leaves an unchanged file alone, even where it would now write it otherwise.
	attributes := to.Files.Digest(func(f File) bool { return path.Base(f.Path) == ".gitattributes" })
	if rules := attributes + s.checkoutRules(); readLine(c.admin, rulesFile) != rules {
		if err := removeAll(c.admin, "index"); err != nil {
			return err
		}
		if err := writeFiles(c.admin, map[string]string{rulesFile: rules, sparseFile: s.patterns}); err != nil {
			return err
		}
	}
	// The admin folder's HEAD is always a file. Writing it saves starting git.
	if err := replaceFile(filepath.Join(c.admin, "HEAD"), to.Head+"\n"); err != nil {
		return err
	}
	write := []string{"read-tree", "--reset", "-u", to.Files.rev}
	if to.Files.rev == to.Head { // checkout looks at the files on several threads, and takes half the time in a large tree
		write = []string{"checkout", "--quiet", "--force", "--detach", to.Head, "--"}
	}
	sparse := c.config("core.sparseCheckout", fmt.Sprint(s.patterns != "")).config("core.sparseCheckoutCone", fmt.Sprint(s.cone))
	if err := sparse.config("core.logAllRefUpdates", "false").run(ctx, write...); err != nil || s.patterns == "" {
		return err
	}
	// A seat may have widened its cone, and git leaves those files where they are.
	l, err := c.lsFiles(ctx)
	if err != nil {
		return err
	}
	return c.remove(slices.DeleteFunc(pathsOf(l.skipped), func(name string) bool { return !exists(c.dir, name) }))
}

// Revert undoes what a command did to the tracked files of a worktree that Reset laid out,
// and to its clone's HEAD and index. The command's other output stays.
func (w *Worktree) Revert(ctx context.Context, to Layout) error {
	c, err := w.open()
	if err != nil {
		return err
	}
	settings := readLine(c.clone().dir, "config")
	to.Keep = func(string) Keep { return KeepAll }
	if err := c.reset(ctx, to); err != nil {
		return err
	}
	return w.SetCloneConfig(settings)
}

// Damage is what a command has done that a fresh clone would show as a change.
type Damage struct {
	Gone    bool     // the worktree or its clone has been deleted
	Head    string   // where HEAD now is, if it has moved
	Changed []string // tracked files, and submodules with edits
}

// Inspect compares a worktree with the layout that Reset gave it.
func (w *Worktree) Inspect(ctx context.Context, laid Layout) (d Damage, _ error) {
	c, err := w.open()
	if err != nil || c.clone().head() == "" {
		return Damage{Gone: true}, ctx.Err()
	}
	if head := c.clone().head(); head != laid.Head {
		d.Head = head
	}
	if d.Changed, err = c.modified(ctx); err != nil {
		return d, err
	}
	for _, name := range c.gitlinks(laid.Files.entries) {
		if sub, ok := c.nested(name); ok {
			edited, err := sub.hasEdits(ctx)
			if err != nil {
				return d, err
			}
			if edited {
				d.Changed = append(d.Changed, name)
			}
		}
	}
	return d, nil
}

// modified lists the tracked files that differ from the index. It passes over submodules, in which git would run another git.
func (c checkout) modified(ctx context.Context) ([]string, error) {
	records, err := c.list(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules=all")
	var paths []string
	for _, record := range records {
		if record[1] != ' ' {
			paths = append(paths, record[3:])
		}
	}
	return paths, err
}

// moveAside takes something out of the checkout. Only in a disposable one is it deleted.
func (c checkout) moveAside(name string) error {
	from := filepath.Join(c.dir, name)
	if c.disposable {
		return proc.RemoveAll(from)
	}
	if err := os.MkdirAll(c.aside, 0o750); err != nil {
		return err
	}
	holder, err := os.MkdirTemp(c.aside, time.Now().Format("20060102-150405-"))
	if err != nil {
		return err
	}
	if isRealDir(from, "") {
		_ = os.Chmod(from, 0o750) // a read-only folder cannot be moved; the rename reports any other cause
	}
	return os.Rename(from, filepath.Join(holder, filepath.Base(from)))
}
