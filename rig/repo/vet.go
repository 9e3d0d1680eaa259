package repo

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rig/proc"
)

// sizeLimit is the most that a new file may weigh.
const sizeLimit = 5 << 20

// RefusedError tells an agent why its work cannot become a candidate, and what to do about it.
type RefusedError struct{ Reason string }

func (e *RefusedError) Error() string { return e.Reason }

func refused(format string, args ...any) error {
	return &RefusedError{Reason: fmt.Sprintf(format, args...)}
}

// Vet returns a *RefusedError if tree, a snapshot of this worktree, is unfit to be a candidate on base.
func (w *Worktree) Vet(ctx context.Context, base, tree string) error {
	c, err := w.open()
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	marked := proc.Ahead(func() (places []string, err error) {
		err = w.repo.patch(ctx, base, tree, nil, func(patch io.Reader) { places = markers(patch) }, "--unified=0", "--find-renames", "--no-prefix")
		return places, err
	})
	raw, err := w.repo.diff(ctx, base, tree, "--raw", "-z", "--find-renames")
	if err != nil {
		return err
	}
	var added, gitlinks []entry
	for _, change := range parseRaw(raw) {
		switch {
		case change.mode == gitlinkMode:
			gitlinks = append(gitlinks, change.entry)
		case change.status == 'A' || change.status == 'T':
			added = append(added, change.entry)
		}
	}
	if err := c.vetSubmodules(ctx, tree, gitlinks); err != nil {
		return err
	}
	if raw == "" {
		return refused("There is no change against the base commit. Edit the files in %s, then submit again. Files that git ignores, and those that rig.yaml lists under `copy:`, do not count.", w.Dir)
	}
	if err := cmp.Or(c.vetSizes(ctx, added), c.vetLinks(entriesOf(parseRaw(raw)))); err != nil {
		return err
	}
	places, err := marked()
	if len(places) > 0 {
		return refused("Conflict markers remain at %s. Resolve each conflict and delete its marker lines, then submit again.", Names(places))
	}
	return err
}

// VetLinks is the part of Vet that refuses symlinks which lead out of the repository.
func (w *Worktree) VetLinks(ctx context.Context, base, tree string) error {
	c, err := w.open()
	if err != nil {
		return err
	}
	raw, err := w.repo.diff(ctx, base, tree, "--raw", "-z", "--no-renames")
	return cmp.Or(err, c.vetLinks(entriesOf(parseRaw(raw))))
}

// vetLinks refuses symlinks that lead out of the worktree, through which a check would test files that the commit does not hold.
func (c checkout) vetLinks(changed []entry) error {
	top := proc.RealPath(c.dir)
	var out []string
	for _, e := range changed {
		if e.mode != symlinkMode {
			continue
		}
		link := filepath.Join(top, e.path)
		target, err := os.Readlink(link)
		if err != nil {
			continue // core.symlinks is off, so it is a plain file
		}
		// By its spelling it may leave and come back in, which only works at this worktree's path.
		if filepath.IsAbs(target) || !filepath.IsLocal(path.Join(path.Dir(e.path), target)) || !proc.Under(proc.RealPath(link), top) {
			out = append(out, e.path+" -> "+target)
		}
	}
	if len(out) > 0 {
		return refused("A symlink may not lead out of the repository, since it would break in any other checkout: %s. Delete it or make it relative and internal, then submit again.", Names(out))
	}
	return nil
}

// sizes returns the size of each entry's blob, or 0 for one that has none.
func (g git) sizes(ctx context.Context, entries []entry) ([]int, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	var ids strings.Builder
	for _, e := range entries {
		ids.WriteString(e.id + "\n")
	}
	out, err := g.input(ids.String()).out(ctx, "cat-file", "--batch-check=%(objectsize)")
	var sizes []int
	for line := range strings.Lines(out) {
		size, _ := strconv.Atoi(strings.TrimSpace(line))
		sizes = append(sizes, size)
	}
	return sizes, err
}

func (c checkout) vetSizes(ctx context.Context, added []entry) error {
	sizes, err := c.sizes(ctx, added)
	var large []string
	for i, size := range sizes {
		if size > sizeLimit {
			large = append(large, fmt.Sprintf("%s (%.1f MB)", added[i].path, float64(size)/(1<<20)))
		}
	}
	if len(large) > 0 {
		return refused("New files may not be over %d MB: %s. Delete them, or add them to .gitignore and unstage them if they are build output, then submit again.", sizeLimit>>20, Names(large))
	}
	return err
}

var (
	addedMarker = regexp.MustCompile(`^\+(<{7}|>{7})(\s|$)`)
	hunkHeader  = regexp.MustCompile(`^@@ -\S+ \+(\d+)`)
)

// markers finds the conflict markers that a patch without context adds, as path:line.
// A row of = proves nothing, since it also underlines headings.
func markers(patch io.Reader) []string {
	const most = 1000
	var places []string
	file, number, inHunk := "", 0, false
	for line, begins := range pieces(patch) {
		switch {
		case !begins:
		case inHunk && line[0] == '+':
			if bytes.IndexAny(line[:min(2, len(line))], "<>") == 1 && addedMarker.Match(line) && len(places) < most {
				places = append(places, fmt.Sprintf("%s:%d", file, number))
			}
			number++
		case starts(line, "diff "):
			inHunk = false
		case starts(line, "@@ "):
			if header := hunkHeader.FindSubmatch(line); header != nil {
				inHunk = true
				number, _ = strconv.Atoi(string(header[1]))
			}
		case !inHunk && starts(line, "+++ "):
			file = strings.TrimRight(string(line[len("+++ "):]), "\t\n")
		}
	}
	return places
}

// vetSubmodules refuses work that lies in another repository, since a commit here would not hold it.
func (c checkout) vetSubmodules(ctx context.Context, tree string, changed []entry) error {
	var declared map[string]module
	if exists(c.dir, ".gitmodules") {
		var err error
		if declared, err = c.modules(ctx, tree); err != nil {
			return err
		}
	}
	for _, e := range changed {
		if _, ok := declared[e.path]; !ok {
			return refused("%[1]s is a git repository of its own, so its files would be missing from the commit. Delete %[1]s/.git to include them, or else delete or ignore the folder; unstage it with `git rm --cached` if it is staged. Then submit again.", e.path)
		}
	}
	if len(declared) == 0 {
		return nil
	}
	entries, err := c.tree(ctx, tree)
	if err != nil {
		return err
	}
	for _, name := range c.gitlinks(entries) {
		if err := c.vetSubmodule(ctx, name, slices.ContainsFunc(changed, func(e entry) bool { return e.path == name })); err != nil {
			return err
		}
	}
	return nil
}

func (c checkout) vetSubmodule(ctx context.Context, name string, moved bool) error {
	const advice = "A candidate cannot carry changes to a submodule's files. Undo them and submit again, or call `blocked` if the task needs them."
	sub, ok := c.nested(name)
	if !ok {
		return refused("%s is a submodule that is not checked out, yet it has files in it. %s", name, advice)
	}
	dirty, err := sub.isDirty(ctx)
	if dirty {
		return refused("The submodule %s has uncommitted edits. %s", name, advice)
	}
	if err != nil || !moved {
		return err
	}
	fetched, _ := sub.tips(true)
	local, err := sub.beyond(ctx, []string{sub.head()}, fetched)
	if len(local) > 0 {
		return refused("The submodule %s is at a commit that is on none of its remotes, so nobody else could check it out. %s", name, advice)
	}
	return err
}
