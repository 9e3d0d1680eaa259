package repo

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"rig/rig"
)

// FileChange sums up the change to one file.
type FileChange struct {
	Path           string
	Added, Removed int
	Binary         bool
}

// diff compares two commits or trees. diff-tree reads none of the settings that dress up `git diff`.
func (r *Repo) diff(ctx context.Context, from, to string, options ...string) (string, error) {
	var out strings.Builder
	if err := r.diffTo(ctx, &out, from, to, nil, options...); err != nil {
		return "", err
	}
	return out.String(), nil
}

func (r *Repo) diffTo(ctx context.Context, w io.Writer, from, to string, paths []string, options ...string) error {
	if err := revisions(from, to); err != nil {
		return err
	}
	fixed := []string{"diff-tree", "-r", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=none"}
	// It would read the whole of the user's index, only to find a .gitattributes that their checkout lacks on disk.
	err := r.git.with("GIT_INDEX_FILE", filepath.Join(r.loc.Common, "rig-no-index")).print(ctx, w, slices.Concat(fixed, options, []string{from, to, "--"}, literal(paths...))...)
	for _, end := range []string{from, to} {
		if err != nil && saidNo(r.git.run(ctx, "cat-file", "-e", end)) {
			return fmt.Errorf("the commit %s is no longer in this repository: git prunes what `rig gc` has freed. `rig show` still has the task's record", rig.Short(end))
		}
	}
	return err
}

// patch hands read a patch as git makes it, since it can be of any size. If read returns before the end, git is stopped.
func (r *Repo) patch(ctx context.Context, from, to string, paths []string, read func(io.Reader), options ...string) error {
	own, stop := context.WithCancel(ctx)
	defer stop()
	out, in := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- r.diffTo(own, in, from, to, paths, append(options, "--patch")...)
		_ = in.Close()
	}()
	read(out)
	select {
	case err := <-ended:
		return err
	default:
	}
	stop()
	_ = out.Close()
	<-ended
	return ctx.Err()
}

// pieces yields lines, and a very long one in several pieces, each with whether it begins a line. A piece is good until the next.
func pieces(text io.Reader) iter.Seq2[[]byte, bool] {
	return func(yield func([]byte, bool) bool) {
		in := bufio.NewReaderSize(text, 64<<10)
		for begins := true; ; {
			piece, err := in.ReadSlice('\n')
			if len(piece) > 0 && !yield(piece, begins) || err != nil && !errors.Is(err, bufio.ErrBufferFull) {
				return
			}
			begins = err == nil
		}
	}
}

func starts(line []byte, prefix string) bool { return bytes.HasPrefix(line, []byte(prefix)) }

// changedPaths lists the files that differ between two commits or trees.
func (r *Repo) changedPaths(ctx context.Context, from, to string) ([]string, error) {
	out, err := r.diff(ctx, from, to, "--name-only", "-z")
	return splitRecords(out), err
}

// Diff writes the plain patch between two commits or trees, of all files or of those at paths.
// Past rig.MaxDiff it is cut, and its last line says how to see the rest.
func (r *Repo) Diff(ctx context.Context, from, to string, w io.Writer, paths ...string) error {
	var failed error
	err := r.patch(ctx, from, to, paths, func(patch io.Reader) {
		written := 0
		for piece, begins := range pieces(patch) {
			if written += len(piece); written > rig.MaxDiff {
				if !begins {
					_, _ = io.WriteString(w, "\n") // the next write reports it
				}
				_, failed = fmt.Fprintf(w, "\\ rig cut this diff here, at %d MB. See all of it with: git diff %s %s\n", rig.MaxDiff>>20, from, to)
				return
			}
			if _, failed = w.Write(piece); failed != nil {
				return
			}
		}
	}, "--find-renames")
	return errors.Join(err, failed)
}

// Stat lists the files that differ between two commits or trees. A renamed file is there under both names.
func (r *Repo) Stat(ctx context.Context, from, to string) ([]FileChange, error) {
	out, err := r.diff(ctx, from, to, "--numstat", "-z")
	return parseStat(out), err
}

func parseStat(out string) (changes []FileChange) {
	for _, record := range splitRecords(out) {
		fields := strings.SplitN(record, "\t", 3)
		change := FileChange{Path: fields[2], Binary: fields[0] == "-"}
		change.Added, _ = strconv.Atoi(fields[0])
		change.Removed, _ = strconv.Atoi(fields[1])
		changes = append(changes, change)
	}
	return changes
}

// NewFiles lists the files that to adds to from. A renamed one is not new.
func (r *Repo) NewFiles(ctx context.Context, from, to string) ([]string, error) {
	out, err := r.diff(ctx, from, to, "--name-only", "-z", "--find-renames", "--diff-filter=A")
	return splitRecords(out), err
}

// SameChange reports whether two commits do the same to their bases: the added and
// removed lines, paths, modes and binary blobs match byte for byte, wherever the lines are.
func (r *Repo) SameChange(ctx context.Context, oldBase, oldCommit, newBase, newCommit string) (bool, error) {
	var sums [2][sha256.Size]byte
	for i, ends := range [][2]string{{oldBase, oldCommit}, {newBase, newCommit}} {
		sum := func(patch io.Reader) { sums[i] = essence(patch) }
		if err := r.patch(ctx, ends[0], ends[1], nil, sum, "--unified=0", "--full-index", "--no-renames"); err != nil {
			return false, err
		}
	}
	return sums[0] == sums[1], nil
}

// essence is a hash of a patch without context, less what a rebase may alter: hunk headers and
// the blob ids of text files. Content always has a + or - in front, so it passes for neither.
func essence(patch io.Reader) [sha256.Size]byte {
	kept := sha256.New()
	blobs := ""
	for line, begins := range pieces(patch) {
		switch {
		case !begins:
			kept.Write(line)
		case starts(line, "@@ "):
		case starts(line, "index "):
			var mode string
			blobs, mode, _ = strings.Cut(strings.TrimSpace(string(line[len("index "):])), " ")
			fmt.Fprintln(kept, "index", mode)
		case starts(line, "Binary files "):
			fmt.Fprintln(kept, "Binary", blobs)
		default:
			kept.Write(line)
		}
	}
	return [sha256.Size]byte(kept.Sum(nil))
}
