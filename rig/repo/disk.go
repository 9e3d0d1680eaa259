package repo

import (
	"errors"
	"fmt"

	"rig/proc"
)

// spareRoom is enough for git's own small files.
const spareRoom = 256 << 10

// orFull adds to a failure that the disk under one of dirs is full, if that is so.
func orFull(err error, dirs ...string) error {
	for _, dir := range dirs {
		if err != nil && !errors.Is(err, errFull) && proc.FreeSpace(dir) < spareRoom {
			return fmt.Errorf("%w\nThe disk that holds %s %w", err, dir, errFull)
		}
	}
	return err
}

var errFull = errors.New("is full: free some room on it, then try again.")
