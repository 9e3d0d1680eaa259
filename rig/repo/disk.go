package repo

import (
	"errors"
	"fmt"
	"math"
	"syscall"
)

// spareRoom is enough for git's own small files.
const spareRoom = 256 << 10

// free is how many bytes can be written on the disk that holds dir. One that does not tell has room.
func free(dir string) float64 {
	var disk syscall.Statfs_t
	if syscall.Statfs(dir, &disk) != nil || disk.Blocks == 0 {
		return math.Inf(1)
	}
	return float64(disk.Bavail) * float64(disk.Bsize)
}

// orFull adds to a failure that the disk under one of dirs is full, if that is so.
func orFull(err error, dirs ...string) error {
	for _, dir := range dirs {
		if err != nil && !errors.Is(err, errFull) && free(dir) < spareRoom {
			return fmt.Errorf("%w\nThe disk that holds %s %w", err, dir, errFull)
		}
	}
	return err
}

var errFull = errors.New("is full: free some room on it, then try again.")
