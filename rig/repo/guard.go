package repo

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"rig/proc"
)

// linkDepth bounds the chase along symlinks, which may form a loop.
const linkDepth = 16

// guard picks out the files that a candidate may change, but not yet put into force.
type guard struct {
	named func(path string) bool // by name, anywhere; may be nil
	roots PathSet                // and all at or under these
	ways  PathSet                // and any symlink or file in place of a folder that leads to a root
}

func newGuard(named func(string) bool, roots ...string) guard {
	g := guard{named: named, roots: PathSet{}, ways: PathSet{}}
	for _, root := range roots {
		g.add(root)
	}
	return g
}

func (g guard) add(root string) {
	if Inside(root) {
		g.roots[root] = true
		g.ways.AddParents(root)
	}
}

func (g guard) holds(name string) bool {
	return g.named != nil && g.named(name) || g.roots.Covers(name)
}

func (g guard) matches(name string) bool { return g.holds(name) || g.ways[name] }

// followLinks extends the guard to what the guarded symlinks among entries point at.
func (c checkout) followLinks(ctx context.Context, g guard, entries []entry) error {
	var links []entry
	for _, e := range entries {
		if e.mode == symlinkMode {
			links = append(links, e)
		}
	}
	targets := map[string]string{}
	for size, depth := -1, 0; size != len(g.roots) && depth < linkDepth; depth++ {
		size = len(g.roots)
		for _, link := range links {
			if !g.matches(link.path) {
				continue
			}
			if _, ok := targets[link.id]; !ok {
				target, err := c.out(ctx, "cat-file", "blob", link.id)
				if err != nil {
					return err
				}
				targets[link.id] = target
			}
			if path.IsAbs(targets[link.id]) {
				continue
			}
			target := path.Join(path.Dir(link.path), targets[link.id])
			if g.holds(link.path) {
				g.add(target)
			}
			for _, root := range slices.Collect(maps.Keys(g.roots)) {
				if rest, ok := strings.CutPrefix(root, link.path+"/"); ok {
					g.add(path.Join(target, rest))
				}
			}
		}
	}
	return nil
}

// putBack makes the guarded files among those listed as they are in base, except the ones in keep.
// The clone's index stays the candidate's, marked so that git neither shows nor stages the difference.
func (c checkout) putBack(ctx context.Context, base string, g guard, list func(context.Context) (listing, error), keep PathSet) error {
	listed := proc.Ahead(func() (listing, error) { return list(ctx) })
	entries, err := c.tree(ctx, base)
	l, listErr := listed()
	if err = cmp.Or(err, listErr); err != nil {
		return err
	}
	if err := c.followLinks(ctx, g, entries); err != nil {
		return err
	}
	guarded := func(name string) bool { return g.matches(name) && !keep.Covers(name) }
	missing := map[string]entry{}
	for _, e := range entries {
		if guarded(e.path) {
			missing[e.path] = e
		}
	}
	var changed []string
	for _, e := range l.tracked {
		if missing[e.path] == e {
			delete(missing, e.path)
		} else if guarded(e.path) {
			changed = append(changed, e.path)
		}
	}
	unwanted := slices.DeleteFunc(slices.Concat(changed, l.untracked, l.nested), func(name string) bool { return !guarded(name) })
	if err := c.remove(unwanted); err != nil {
		return err
	}
	if len(missing) > 0 {
		paths := literal(slices.Collect(maps.Keys(missing))...)
		if err := c.onPaths(ctx, paths, "restore", "--source="+base, "--worktree", "--overlay", "--ignore-skip-worktree-bits"); err != nil {
			return err
		}
	}
	if len(changed) == 0 {
		return nil
	}
	return c.clone().withIndex().records(changed).run(ctx, "update-index", "--skip-worktree", "-z", "--stdin")
}

// remove deletes files, with the folders that this empties. A repository among them is moved aside.
func (c checkout) remove(paths []string) error {
	root, err := os.OpenRoot(c.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range paths {
		if occupied(c.dir, name) {
			err = c.moveAside(name)
		} else {
			err = root.RemoveAll(name)
		}
		if err != nil {
			return err
		}
		for dir := path.Dir(name); dir != "." && root.Remove(dir) == nil; {
			dir = path.Dir(dir)
		}
	}
	return nil
}
