package repo

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// importLFS copies the LFS content that one git folder has and another lacks. A commit holds only a pointer to it.
func importLFS(from, to string) error {
	objects, _ := fs.Glob(os.DirFS(from), "lfs/objects/??/??/*")
	for _, name := range objects {
		if info, err := os.Lstat(filepath.Join(from, name)); err != nil || !info.Mode().IsRegular() || exists(to, name) {
			continue
		}
		if err := copyLFSObject(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
			return err
		}
	}
	return nil
}

// copyLFSObject passes over a file that is not what its name says.
func copyLFSObject(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := os.MkdirAll(filepath.Dir(to), 0o750); err != nil {
		return err
	}
	next, err := os.CreateTemp(filepath.Dir(to), "rig-")
	if err != nil {
		return err
	}
	defer os.Remove(next.Name())
	sum := sha256.New()
	_, err = io.Copy(io.MultiWriter(next, sum), source)
	if err := errors.Join(err, next.Close()); err != nil || fmt.Sprintf("%x", sum.Sum(nil)) != filepath.Base(to) {
		return err
	}
	return os.Rename(next.Name(), to)
}
