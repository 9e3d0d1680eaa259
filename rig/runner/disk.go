package runner

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"rig/proc"
)

const (
	// diskPoll is how often the free room is looked at while a command runs, since no event tells of it.
	diskPoll = 100 * time.Millisecond
	// A command is stopped once it leaves only a small share of the room that it began with, within these bounds.
	// What is left lets rig store its state, and the user's other programs go on.
	reserveShare, leastReserve, mostReserve = 16, 256 << 10, 256 << 20
)

// FullDisk describes a disk that filled while a command ran.
type FullDisk struct {
	Dir           string // a folder on it
	before, after float64
}

// Recovered reports whether most of the room that was lost is free again. Once the
// command's files have been deleted, that shows that it was the command which filled the disk.
func (d *FullDisk) Recovered() bool {
	return d.before > leastReserve && proc.FreeSpace(d.Dir)-d.after > (d.before-d.after)/2
}

func (d *FullDisk) isFull() bool {
	d.after = proc.FreeSpace(d.Dir)
	return d.after < min(max(d.before/reserveShare, leastReserve), mostReserve)
}

// watchDisks calls stop if a disk that holds one of dirs fills. Once ctx has ended, its result says which did, if any.
func watchDisks(ctx context.Context, stop func(), dirs ...string) (result func() *FullDisk) {
	var disks []*FullDisk
	for _, dir := range dirs {
		parent := filepath.Dir(dir) // which outlives the command's own folder
		disks = append(disks, &FullDisk{Dir: parent, before: proc.FreeSpace(parent)})
	}
	return proc.Beside(func() *FullDisk {
		for {
			running := proc.Pause(ctx, diskPoll)
			if i := slices.IndexFunc(disks, (*FullDisk).isFull); i >= 0 {
				stop()
				return disks[i]
			}
			if !running {
				return nil
			}
		}
	})
}
