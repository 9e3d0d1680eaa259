package repo

import (
	"bufio"
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"rig/proc"
)

// maxObject bounds what a Tree holds in memory of one file.
const maxObject = 64 << 20

// Tree is the files of one commit, read as they are needed through one git process.
// It follows no symlink: opening one gives its target's name. It is safe for concurrent use.
type Tree struct {
	root  *treeEntry
	start func() *exec.Cmd

	mu      sync.Mutex
	folders map[string][]*treeEntry // by hash
	git     *exec.Cmd
	ask     io.WriteCloser
	answers *bufio.Reader
}

// Tree opens a commit's files. Close it after use.
func (r *Repo) Tree(ctx context.Context, commit string) (*Tree, error) {
	if err := revisions(commit); err != nil || strings.ContainsAny(commit, "\r\n") {
		return nil, fmt.Errorf("%q does not name a commit", commit)
	}
	t := &Tree{folders: map[string][]*treeEntry{}, start: func() *exec.Cmd {
		return proc.Command(ctx, r.git.env, r.git.dir, "git", "cat-file", "--batch")
	}}
	hash, _, _, err := t.object(commit + "^{tree}")
	if err != nil {
		return nil, errors.Join(err, t.Close())
	}
	t.root = &treeEntry{tree: t, name: ".", hash: hash, mode: fs.ModeDir | 0o755}
	return t, nil
}

// Close ends the git process.
func (t *Tree) Close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stop()
	return nil
}

func (t *Tree) stop() {
	if t.git != nil {
		_ = t.git.Cancel() // it only reads, and may be in the middle of an answer
		_ = t.git.Wait()
		t.git = nil
	}
}

func (t *Tree) object(name string) (hash string, size int64, data []byte, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer func() {
		if err != nil {
			t.stop()
			err = fmt.Errorf("git cannot read %s: %w", name, err)
		}
	}()
	if t.git == nil {
		cmd := t.start()
		ask, errIn := cmd.StdinPipe()
		answers, errOut := cmd.StdoutPipe()
		if err := errors.Join(errIn, errOut, cmd.Start()); err != nil {
			return "", 0, nil, err
		}
		t.git, t.ask, t.answers = cmd, ask, bufio.NewReaderSize(answers, 64<<10)
	}
	if _, err := io.WriteString(t.ask, name+"\n"); err != nil {
		return "", 0, nil, err
	}
	header, err := t.answers.ReadString('\n')
	if err != nil {
		return "", 0, nil, err
	}
	var kind string
	if _, err := fmt.Sscan(header, &hash, &kind, &size); err != nil {
		return "", 0, nil, errors.New("this repository does not have it")
	} else if size > maxObject {
		return hash, size, nil, fmt.Errorf("it is over %d MB", maxObject>>20)
	}
	data = make([]byte, size+1)
	_, err = io.ReadFull(t.answers, data)
	return hash, size, data[:size], err
}

// entries lists a folder by name. A submodule is an empty one.
func (t *Tree) entries(folder *treeEntry) ([]*treeEntry, error) {
	t.mu.Lock()
	entries, known := t.folders[folder.hash]
	t.mu.Unlock()
	if known || folder.hash == "" || !folder.IsDir() {
		return entries, nil
	}
	_, _, data, err := t.object(folder.hash)
	if err != nil {
		return nil, err
	}
	// Each entry is a mode, a space, a name, a NUL and a hash in binary.
	for width := len(folder.hash) / 2; len(data) > 0; {
		head, rest, _ := bytes.Cut(data, []byte{0})
		if len(rest) < width {
			return nil, fmt.Errorf("git's tree %s is damaged: run `git fsck`", folder.hash)
		}
		mode, name, _ := strings.Cut(string(head), " ")
		e := &treeEntry{tree: t, name: name, hash: hex.EncodeToString(rest[:width]), mode: 0o644}
		switch strings.TrimLeft(mode, "0") {
		case "40000":
			e.mode = fs.ModeDir | 0o755
		case "160000":
			e.mode, e.hash = fs.ModeDir|0o755, ""
		case "120000":
			e.mode = fs.ModeSymlink | 0o777
		case "100755":
			e.mode = 0o755
		}
		entries, data = append(entries, e), rest[width:]
	}
	slices.SortFunc(entries, func(a, b *treeEntry) int { return strings.Compare(a.name, b.name) })
	t.mu.Lock()
	defer t.mu.Unlock()
	t.folders[folder.hash] = entries
	return entries, nil
}

func (t *Tree) find(name string) (*treeEntry, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	} else if name == "." {
		return t.root, nil
	}
	folder, err := t.find(path.Dir(name))
	if err != nil {
		return nil, err
	}
	entries, err := t.entries(folder)
	if err != nil {
		return nil, err
	}
	at, ok := slices.BinarySearchFunc(entries, path.Base(name), func(e *treeEntry, name string) int { return strings.Compare(e.name, name) })
	if !ok {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return entries[at], nil
}

// Open implements fs.FS.
func (t *Tree) Open(name string) (fs.File, error) {
	e, err := t.find(name)
	if err != nil {
		return nil, err
	}
	file := &treeFile{entry: e}
	if e.IsDir() {
		file.unlisted, err = t.entries(e)
	} else {
		var data []byte
		_, _, data, err = t.object(e.hash)
		file.Reset(data)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return file, nil
}

// ReadDir implements fs.ReadDirFS.
func (t *Tree) ReadDir(name string) ([]fs.DirEntry, error) {
	return fs.ReadDir(struct{ fs.FS }{t}, name)
}

// Lstat implements fs.ReadLinkFS.
func (t *Tree) Lstat(name string) (fs.FileInfo, error) {
	e, err := t.find(name)
	if err != nil {
		return nil, err
	}
	return e, nil
}

// ReadLink implements fs.ReadLinkFS.
func (t *Tree) ReadLink(name string) (string, error) {
	if e, err := t.find(name); err == nil && e.mode&fs.ModeSymlink == 0 {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
	}
	target, err := fs.ReadFile(t, name)
	return string(target), err
}

// ReadThroughLinks reads a file, and follows the symlinks on its path that stay in the commit.
func (t *Tree) ReadThroughLinks(name string) ([]byte, error) {
	parts, at := strings.Split(name, "/"), "."
	for links := 0; len(parts) > 0; {
		next := path.Join(at, parts[0])
		parts = parts[1:]
		target, err := t.ReadLink(next)
		if err != nil { // it is no link, or the read below will say what is wrong
			at = next
			continue
		}
		links++
		if links > linkDepth || path.IsAbs(target) {
			return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
		}
		parts = append(strings.Split(target, "/"), parts...)
	}
	return fs.ReadFile(t, at)
}

// treeEntry is an fs.FileInfo.
type treeEntry struct {
	tree       *Tree
	name, hash string
	mode       fs.FileMode
}

func (e *treeEntry) Name() string       { return e.name }
func (e *treeEntry) Mode() fs.FileMode  { return e.mode }
func (e *treeEntry) IsDir() bool        { return e.mode.IsDir() }
func (e *treeEntry) ModTime() time.Time { return time.Time{} }
func (e *treeEntry) Sys() any           { return nil }

// Size has to ask git, since a tree does not record it.
func (e *treeEntry) Size() int64 {
	if e.IsDir() {
		return 0
	}
	_, size, _, _ := e.tree.object(e.hash)
	return size
}

type treeFile struct {
	bytes.Reader
	entry    *treeEntry
	unlisted []*treeEntry
}

func (f *treeFile) Stat() (fs.FileInfo, error) { return f.entry, nil }
func (f *treeFile) Close() error               { return nil }

func (f *treeFile) Read(p []byte) (int, error) {
	if f.entry.IsDir() {
		return 0, &fs.PathError{Op: "read", Path: f.entry.name, Err: errors.New("it is a folder")}
	}
	return f.Reader.Read(p)
}

func (f *treeFile) ReadDir(n int) ([]fs.DirEntry, error) {
	switch {
	case !f.entry.IsDir():
		return nil, &fs.PathError{Op: "readdir", Path: f.entry.name, Err: errors.New("it is not a folder")}
	case n > 0 && len(f.unlisted) == 0:
		return nil, io.EOF
	case n <= 0 || n > len(f.unlisted):
		n = len(f.unlisted)
	}
	entries := make([]fs.DirEntry, n)
	for i, e := range f.unlisted[:n] {
		entries[i] = fs.FileInfoToDirEntry(e)
	}
	f.unlisted = f.unlisted[n:]
	return entries, nil
}
