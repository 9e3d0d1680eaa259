package proc

import (
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"syscall"
)

// FreeSpace is how many bytes can be written on the disk that holds dir. One that does not tell has room.
func FreeSpace(dir string) float64 {
	var disk syscall.Statfs_t
	if syscall.Statfs(dir, &disk) != nil || disk.Blocks == 0 {
		return math.Inf(1)
	}
	return float64(disk.Bavail) * float64(disk.Bsize)
}

// RealPath resolves the symlinks and the letter case in as much of a path as exists.
func RealPath(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return trueCase(resolved)
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(RealPath(parent), filepath.Base(name))
	}
	return name
}

// RemoveAll deletes a file or folder, even one with read-only folders in it, as tests and caches leave them.
func RemoveAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // the second try reports what stays
		}
		return nil
	})
	return os.RemoveAll(dir)
}
