package repo

import (
	"context"
	"io"
	"slices"
	"strconv"
	"strings"
)

// FileChange sums up the change to one file.
type FileChange struct {
	Path           string
	Added, Removed int
	Binary         bool
}

// diff compares two commits or trees. diff-tree reads none of the settings that dress up `git diff`.
func (r *Repo) diff(ctx context.Context, from, to string, options ...string) (string, error) {
	return r.diffOf(ctx, from, to, nil, options...)
}

func (r *Repo) diffOf(ctx context.Context, from, to string, paths []string, options ...string) (string, error) {
	if err := revisions(from, to); err != nil {
		return "", err
	}
	fixed := []string{"diff-tree", "-r", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=none"}
	return r.git.out(ctx, slices.Concat(fixed, options, []string{from, to, "--"}, literal(paths...))...)
}

// changedPaths lists the files that differ between two commits or trees.
func (r *Repo) changedPaths(ctx context.Context, from, to string) ([]string, error) {
	out, err := r.diff(ctx, from, to, "--name-only", "-z")
	return splitRecords(out), err
}

// Diff writes the plain patch between two commits or trees, of all files or of those at paths.
func (r *Repo) Diff(ctx context.Context, from, to string, w io.Writer, paths ...string) error {
	patch, err := r.diffOf(ctx, from, to, paths, "--patch", "--find-renames")
	if err == nil {
		_, err = io.WriteString(w, patch)
	}
	return err
}

// Stat lists the files that differ between two commits or trees. A renamed file is there under both names.
func (r *Repo) Stat(ctx context.Context, from, to string) ([]FileChange, error) {
	out, err := r.diff(ctx, from, to, "--numstat", "-z")
	var changes []FileChange
	for _, record := range splitRecords(out) {
		fields := strings.SplitN(record, "\t", 3)
		change := FileChange{Path: fields[2], Binary: fields[0] == "-"}
		change.Added, _ = strconv.Atoi(fields[0])
		change.Removed, _ = strconv.Atoi(fields[1])
		changes = append(changes, change)
	}
	return changes, err
}

// SameChange reports whether two commits do the same to their bases: the added and
// removed lines, paths, modes and binary blobs match byte for byte, wherever the lines are.
func (r *Repo) SameChange(ctx context.Context, oldBase, oldCommit, newBase, newCommit string) (bool, error) {
	options := []string{"--patch", "--unified=0", "--full-index", "--no-renames"}
	before, err := r.diff(ctx, oldBase, oldCommit, options...)
	if err != nil {
		return false, err
	}
	after, err := r.diff(ctx, newBase, newCommit, options...)
	return err == nil && essence(before) == essence(after), err
}

// essence drops from a patch without context what a rebase may alter: hunk headers and
// the blob ids of text files. Content always has a + or - in front, so it passes for neither.
func essence(patch string) string {
	var kept strings.Builder
	blobs := ""
	for line := range strings.Lines(patch) {
		switch {
		case strings.HasPrefix(line, "@@ "):
		case strings.HasPrefix(line, "index "):
			var mode string
			blobs, mode, _ = strings.Cut(strings.TrimSpace(line[len("index "):]), " ")
			kept.WriteString("index " + mode + "\n")
		case strings.HasPrefix(line, "Binary files "):
			kept.WriteString("Binary " + blobs + "\n")
		default:
			kept.WriteString(line)
		}
	}
	return kept.String()
}
