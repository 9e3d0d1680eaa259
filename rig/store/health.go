package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

const (
	magic = "SQLite format 3\x00"
	// leastRoom is what must be free for rig to take the disk as usable.
	leastRoom = 1 << 20
)

// health watches over the database's file, and puts its failures into words.
type health struct {
	path string
	// file stays open: closing any descriptor of a file drops the locks that SQLite holds on it.
	file *os.File

	mu      sync.Mutex
	size    int64 // the largest seen; SQLite never shrinks it
	damage  error // for good
	refused bool  // a write has failed, and there has been no room since
}

// damaged records that nothing more may be written.
func (h *health) damaged(cause string) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.damage == nil {
		h.damage = fmt.Errorf("rig's database %s is damaged (%s), and was left as it is. Commits, refs and worktrees are not affected. "+
			"Run `rig down` if the rig is up. Then put back a backup; or, to start again with an empty queue, move rig.db* and rig.json out of that folder and run `rig up`.", h.path, cause)
	}
	return h.damage
}

func (h *health) broken() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.damage
}

// inspect finds the damage that SQLite would not notice while it has the pages in its cache.
func (h *health) inspect() error {
	held, err := h.file.Stat()
	if err != nil {
		return err
	}
	now, err := os.Stat(h.path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(held, now) {
		return h.damaged("it was removed or replaced while in use")
	}
	h.mu.Lock()
	before := h.size
	h.mu.Unlock()
	// Looked at again, since it may have grown, and been seen to, in between.
	if held, err = h.file.Stat(); err != nil {
		return err
	}
	head := make([]byte, len(magic))
	switch _, _ = h.file.ReadAt(head, 0); {
	case held.Size() < before:
		return h.damaged("it was cut short while in use")
	case held.Size() > 0 && string(head) != magic:
		return h.damaged("it does not begin as a database does")
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.size = max(h.size, held.Size())
	return h.damage
}

// explain gives a failure of SQLite's its cause and the next step.
func (h *health) explain(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	switch failure.Code() & 0xff {
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		return h.damaged(failure.Error())
	case codes.SQLITE_FULL, codes.SQLITE_IOERR, codes.SQLITE_CANTOPEN, codes.SQLITE_READONLY:
		h.mu.Lock()
		h.refused = true
		h.mu.Unlock()
		if cramped := h.room(); cramped != nil {
			return cramped
		}
		return fmt.Errorf("%s cannot be used (%s). See that its disk has room and that you may write there, then try again.", h.path, failure.Error())
	case codes.SQLITE_BUSY:
		return fmt.Errorf("Another program keeps %s locked. Close that program, then try again.", h.path)
	}
	return err
}

// room says why the database cannot grow, if it cannot. A quota shows only in a real write.
func (h *health) room() error {
	dir := filepath.Dir(h.path)
	var disk syscall.Statfs_t
	roomy := syscall.Statfs(dir, &disk) == nil && float64(disk.Bavail)*float64(disk.Bsize) >= leastRoom
	h.mu.Lock()
	defer h.mu.Unlock()
	if roomy && !h.refused {
		return nil
	}
	err := probe(dir)
	if h.refused = err != nil; err == nil {
		return nil
	}
	advice := "See that you may write there"
	errno, _ := errors.AsType[syscall.Errno](err)
	if errno == syscall.ENOSPC || errno == syscall.EDQUOT {
		advice = "The disk is full: free some room on it"
	}
	return fmt.Errorf("rig cannot write in %s (%s). %s. Nothing is lost, and work under way then goes on by itself; a command that failed has to be run again.", dir, errno.Error(), advice)
}

func probe(dir string) error {
	file, err := os.CreateTemp(dir, "room-")
	if err != nil {
		return err
	}
	_ = os.Remove(file.Name()) // at once, so that a kill leaves nothing
	_, err = file.Write(make([]byte, leastRoom))
	return errors.Join(err, file.Close())
}

// Trouble says why nothing can be stored at present, if that is so. It needs no write to the database.
func (s *Store) Trouble() error {
	if err := s.health.inspect(); err != nil {
		return err
	}
	if _, err := s.format(); err != nil {
		return err
	}
	return s.health.room()
}

// Check reads every page, to find the damage that a query would meet only later.
func (s *Store) Check() error {
	verdict, err := one[string](s, "PRAGMA quick_check(1)")
	if err == nil && verdict != "ok" {
		return s.health.damaged("some of its pages are corrupt")
	}
	return err
}
