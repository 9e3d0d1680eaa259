// Package store keeps a rig's state in SQLite. A write has reached the disk when it returns.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"

	"rig/rig"
)

//go:embed migrations/*.sql
var migrations embed.FS

const options = "_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)"

// ErrNotFound is the answer to a look-up of something that is not there.
var ErrNotFound = sql.ErrNoRows

// Store is a rig's database, or one transaction on it.
type Store struct {
	health *health
	link   *link
	within bool  // a transaction, which has the link to itself
	failed error // the first failure of a transaction
}

// Open opens or creates the database, and brings its schema up to date.
func Open(path string) (*Store, error) { return upToDate(path, true) }

// Reopen is Open for a rig that has run before. To it, a database that is missing or empty is a damaged one.
func Reopen(path string) (*Store, error) { return upToDate(path, false) }

// Examine says what is wrong with the database of a rig that has run before, if anything is.
// It leaves the format as it is, since an older daemon may be using it.
func Examine(path string) error {
	s, err := connect(path, false)
	if err != nil {
		return err
	}
	return errors.Join(cmp.Or(s.Check(), s.Trouble()), s.Close())
}

func upToDate(path string, create bool) (*Store, error) {
	s, err := connect(path, create)
	if err != nil {
		return nil, err
	}
	if err := s.migrate(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func connect(path string, create bool) (_ *Store, err error) {
	h, flags := &health{path: path}, os.O_RDWR|os.O_CREATE
	if !create {
		flags = os.O_RDWR
		// SQLite would take either for a new one, and delete its log.
		if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return nil, h.damaged("it is missing")
		} else if err == nil && info.Size() == 0 {
			return nil, h.damaged("it is empty")
		}
	}
	if h.file, err = os.OpenFile(path, flags, 0o600); err != nil {
		return nil, fmt.Errorf("rig's database cannot be opened (%w). See that its disk has room and that you may write there, then try again.", err)
	}
	if err := h.inspect(); err != nil {
		return nil, err
	}
	l, err := dial((&url.URL{Scheme: "file", Path: path, RawQuery: options}).String())
	if err != nil {
		return nil, errors.Join(h.explain(err), h.file.Close())
	}
	s := &Store{health: h, link: l}
	version, err := s.format()
	if err == nil && (version < 0 || version == 0 && !create) {
		err = h.damaged("it holds no rig")
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close closes the database. A damaged one is left to the end of the process, since SQLite writes to it on closing.
func (s *Store) Close() error {
	_ = s.health.inspect()
	if s.health.broken() != nil {
		return nil //nolint:nilerr // whoever used it has been told
	}
	return errors.Join(s.link.close(), s.health.file.Close())
}

var scripts, _ = fs.Glob(migrations, "migrations/*.sql")

// format returns the version of the schema, unless that is one of the future.
func (s *Store) format() (int, error) {
	version, err := one[int](s, "PRAGMA user_version")
	if version > len(scripts) {
		err = fmt.Errorf("rig's database %s was left as it is: a newer rig wrote it (format %d; this one reads up to %d). Upgrade rig.", s.health.path, version, len(scripts))
	}
	return version, err
}

func (s *Store) migrate() error {
	if version, err := s.format(); err != nil || version == len(scripts) {
		return err
	}
	return s.Atomically(func(tx *Store) error {
		version, err := tx.format()
		if err != nil {
			return err
		}
		for _, file := range scripts[version:] {
			script, _ := migrations.ReadFile(file)
			if err := tx.exec(string(script)); err != nil {
				return fmt.Errorf("rig's database %s cannot be upgraded, and was left as it is: %s: %w", s.health.path, file, err)
			}
		}
		if version < talliedSince {
			if err := tx.tally(rig.Stats{}, "active = 0"); err != nil {
				return err
			}
		}
		return tx.exec(fmt.Sprintf("PRAGMA user_version = %d", len(scripts)))
	})
}

// Atomically stores all that change writes, or none of it. change has the only connection,
// so it must use only tx, and take no lock: whoever holds one may be waiting for the database.
// Within a transaction, it is part of that one.
func (s *Store) Atomically(change func(tx *Store) error) error { return s.transact(nil, change) }

// reading lets look see one state of the database.
func (s *Store) reading(look func(tx *Store) error) error {
	return s.transact(&sql.TxOptions{ReadOnly: true}, look)
}

func (s *Store) transact(options *sql.TxOptions, change func(tx *Store) error) error {
	if s.within {
		return change(s)
	}
	if err := s.health.inspect(); err != nil {
		return err
	}
	defer s.hold()()
	tx, err := s.link.conn.BeginTx(context.Background(), options)
	if err != nil {
		return s.health.explain(err)
	}
	inner := &Store{health: s.health, link: s.link, within: true}
	if _, err = inner.format(); err == nil {
		err = change(inner)
	}
	if err != nil {
		_ = tx.Rollback()
		return cmp.Or(inner.failed, err)
	}
	return s.health.explain(tx.Commit())
}

// hold takes the link, unless a transaction has it already.
func (s *Store) hold() (release func()) {
	if s.within {
		return func() {}
	}
	s.link.Lock()
	return s.link.Unlock
}

// SaveConfig stores what `rig up` applied.
func (s *Store) SaveConfig(config any) error {
	return s.exec("INSERT OR REPLACE INTO config VALUES (1, ?)", document{config})
}

// LoadConfig reads what SaveConfig stored, if anything.
func (s *Store) LoadConfig(into any) error { return s.load(into, "SELECT doc FROM config") }

// SaveSeat stores one part of what is known about a seat.
func (s *Store) SaveSeat(name, part string, record any) error {
	return s.exec("INSERT OR REPLACE INTO seats VALUES (?, ?, ?)", name, part, document{record})
}

// LoadSeat reads what SaveSeat stored, if anything.
func (s *Store) LoadSeat(name, part string, into any) error {
	return s.load(into, "SELECT doc FROM seats WHERE name = ? AND part = ?", name, part)
}
