package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"rig/proc"
	"rig/rig"
	"rig/rig/api"
	"rig/rig/store"
)

const (
	// roomPoll is how often a full disk is looked at: nothing tells of room.
	roomPoll = 500 * time.Millisecond
	// A log file that has grown past logLimit is cut to its last logKept bytes.
	logLimit, logKept = 1 << 20, 256 << 10
)

// openStore does not let a rig that has run before start again from nothing.
func openStore(home api.Home) (*store.Store, error) {
	if _, err := home.Card(); err == nil {
		return store.Reopen(home.Database())
	}
	return store.Open(home.Database())
}

// Examine says what is wrong with a rig's database, if anything is.
func Examine(home api.Home) error {
	db, err := openStore(home)
	if err != nil {
		return err
	}
	return errors.Join(cmp.Or(db.Check(), db.Trouble()), db.Close())
}

// troubles is the inbox item that says why nothing can be stored, if that is so. It takes no lock.
func (d *Daemon) troubles() []rig.Item {
	if err := d.store.Trouble(); err != nil {
		// So that a dashboard sees it go, even in a rig that has nothing to do.
		if !d.troubled.Swap(true) {
			time.AfterFunc(retryPause, func() {
				d.troubled.Store(false)
				d.poke()
			})
		}
		return []rig.Item{{ID: "I0", Kind: rig.NeedStorage, Text: err.Error()}}
	}
	return []rig.Item{}
}

// awaitStorage waits until things can be stored, and reports whether it had to.
func (d *Daemon) awaitStorage(ctx context.Context) bool {
	if d.store.Trouble() == nil {
		return false
	}
	d.poke() // for those who watch the inbox
	for proc.Pause(ctx, roomPoll) {
		if d.store.Trouble() == nil {
			break
		}
	}
	return true
}

// tidy gives back memory and disk, once there is nothing else to do.
func (d *Daemon) tidy() {
	debug.FreeOSMemory()
	trimLog(d.home.Log())
	for _, seat := range d.folders("seats") {
		entries, _ := os.ReadDir(d.home.Path("seats", seat))
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) == ".log" {
				trimLog(d.home.Path("seats", seat, entry.Name()))
			}
		}
	}
}

// trimLog cuts a log in place, since its writer keeps it open. That writer has to append.
func trimLog(path string) {
	info, err := os.Stat(path)
	if err != nil || info.Size() <= logLimit {
		return
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND, 0)
	if err != nil {
		return
	}
	defer file.Close()
	tail := make([]byte, logKept)
	if _, err := file.ReadAt(tail, info.Size()-logKept); err == nil && file.Truncate(0) == nil {
		fmt.Fprintf(file, "[rig cut %d bytes here]\n%s", info.Size()-logKept, tail)
	}
}
