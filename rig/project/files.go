package project

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"
	"unicode/utf8"
)

// MaxDocument bounds every file that is read. It leaves room for the longest plan that a seat can send.
const MaxDocument = 4 << 20

const bom = "\uFEFF"

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// files reads a repository without ever following a symlink.
type files struct {
	fsys   fs.FS
	modes  memo[string, fs.FileMode]
	opened sync.Map // the name of each file that was asked for
}

// inside cleans a path that a document gives, and refuses one that leaves the repository.
func inside(given string) (string, error) {
	clean := path.Clean(strings.ReplaceAll(strings.TrimSpace(given), `\`, "/"))
	first, _, _ := strings.Cut(clean, "/")
	if !fs.ValidPath(clean) || first == "~" || strings.HasSuffix(first, ":") || strings.EqualFold(first, ".git") {
		return "", blockedf("the path %q leaves the repository's files: give one from its root, with no `..`", given)
	}
	return clean, nil
}

// mode is the type of a file, or fs.ErrNotExist.
func (f *files) mode(name string) (fs.FileMode, error) {
	if name == "." {
		return fs.ModeDir, nil
	}
	return f.modes.get(name, func() (fs.FileMode, error) {
		if parent, err := f.mode(path.Dir(name)); err != nil {
			return 0, err
		} else if !parent.IsDir() {
			return 0, fs.ErrNotExist
		}
		info, err := fs.Lstat(f.fsys, name)
		if err != nil {
			return 0, err
		}
		if info.Mode()&fs.ModeSymlink != 0 {
			return 0, blockedf("%s is a symlink, which rig does not follow: put the real thing there", name)
		}
		return info.Mode(), nil
	})
}

// list gives a folder's entries by name. A folder that is missing has none.
func (f *files) list(dir string) ([]fs.DirEntry, error) {
	mode, err := f.mode(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !mode.IsDir():
		return nil, blockedf("%s is a file, where a folder is expected", dir)
	}
	return fs.ReadDir(f.fsys, dir)
}

// read returns a text file as it was saved.
func (f *files) read(name string) (string, error) {
	f.opened.Store(name, nil)
	if mode, err := f.mode(name); err != nil {
		return "", err
	} else if !mode.IsRegular() {
		return "", blockedf("%s is not a file", name)
	}
	file, err := f.fsys.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	_, err = buffer.ReadFrom(io.LimitReader(file, MaxDocument+1))
	text := buffer.String()
	switch {
	case err != nil:
		return "", err
	case len(text) > MaxDocument:
		return "", blockedf("%s is over the limit of %d MB: split it", name, MaxDocument>>20)
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return "", blockedf("%s is not UTF-8 text: save it as UTF-8", name)
	}
	return text, nil
}
