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
	return r.git.listFiles(ctx, rev)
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
