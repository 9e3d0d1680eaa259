package daemon

import (
	"context"
	"time"

	"rig/proc"
	"rig/rig"
	"rig/rig/api"
	"rig/rig/store"
)

// roomPoll is how often a full disk is looked at: nothing tells of room.
const roomPoll = 500 * time.Millisecond

// openStore does not let a rig that has run before start again from nothing.
func openStore(home api.Home) (*store.Store, error) {
	if _, err := home.Card(); err == nil {
		return store.Reopen(home.Database())
	}
	return store.Open(home.Database())
}

// Examine says what is wrong with a rig's database, if anything is.
func Examine(home api.Home) error { return store.Examine(home.Database()) }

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
