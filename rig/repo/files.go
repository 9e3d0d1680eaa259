package repo

import (
	"context"
	"crypto/sha256"
	"fmt"
	"iter"
	"path"
)

// Files lists the files of a commit or tree.
type Files struct {
	rev     string
	entries []entry
	kinds   map[string]pathKind
}

type pathKind int

const (
	kindNone pathKind = iota
	kindFile
	kindFolder
	kindSubmodule
)

// File is one of them.
type File struct {
	Path       string
	Executable bool
}

// List reads the files of a commit or tree.
func (r *Repo) List(ctx context.Context, rev string) (Files, error) {
	if err := revisions(rev); err != nil {
		return Files{}, err
	}
	files, err, _ := r.reading.Do("files "+rev, func() (any, error) { return r.git.listFiles(context.WithoutCancel(ctx), rev) })
	return files.(Files), err
}

func (g git) listFiles(ctx context.Context, rev string) (Files, error) {
	entries, err := g.tree(ctx, rev)
	f := Files{rev: rev, entries: entries, kinds: make(map[string]pathKind, len(entries))}
	for _, e := range entries {
		f.kinds[e.path] = kindFile
		if e.mode == gitlinkMode {
			f.kinds[e.path] = kindSubmodule
		}
		for dir := path.Dir(e.path); dir != "." && f.kinds[dir] == kindNone; dir = path.Dir(dir) {
			f.kinds[dir] = kindFolder
		}
	}
	return f, err
}

func (e entry) file() File { return File{Path: e.path, Executable: e.mode == executableMode} }

// All yields every file, in git's order.
func (f Files) All() iter.Seq[File] {
	return func(yield func(File) bool) {
		for _, e := range f.entries {
			if !yield(e.file()) {
				return
			}
		}
	}
}

// Has reports whether name is one of the files or submodules, or a folder that holds one.
func (f Files) Has(name string) bool { return f.kinds[name] != kindNone }

// Digest changes whenever the path, mode or content of a chosen file does.
func (f Files) Digest(choose func(File) bool) string {
	sum := sha256.New()
	for _, e := range f.entries {
		if choose(e.file()) {
			sum.Write([]byte(e.mode + e.id + e.path + "\x00"))
		}
	}
	return fmt.Sprintf("%.16x", sum.Sum(nil))
}

// IsSubmodule reports whether name is a submodule.
func (f Files) IsSubmodule(name string) bool { return f.kinds[name] == kindSubmodule }

// Holds reports whether a line in one of a commit's files that match a glob matches an extended regular expression.
func (r *Repo) Holds(ctx context.Context, commit, glob, pattern string) (bool, error) {
	if err := revisions(commit); err != nil {
		return false, err
	}
	return r.git.holds(ctx, "grep", "-q", "-E", "-e", pattern, commit, "--", glob)
}

// TrackedByName lists the files of the user's checkout that git tracks, in any folder, whose names match one of the globs.
func (r *Repo) TrackedByName(ctx context.Context, globs ...string) ([]string, error) {
	args := []string{"ls-files", "-z", "--"}
	for _, glob := range globs {
		args = append(args, ":(glob)**/"+glob)
	}
	return r.git.list(ctx, args...)
}

// Submodules lists the paths of the submodules.
func (f Files) Submodules() (paths []string) {
	for _, e := range f.entries {
		if e.mode == gitlinkMode {
			paths = append(paths, e.path)
		}
	}
	return paths
}
