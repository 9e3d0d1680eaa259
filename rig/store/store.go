// Package store keeps a rig's state in SQLite. A write has reached the disk when it returns.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"

	_ "modernc.org/sqlite" // the driver
)

//go:embed migrations/*.sql
var migrations embed.FS

const options = "_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)"

// ErrNotFound is the answer to a look-up of something that is not there.
var ErrNotFound = sql.ErrNoRows

// Store is a rig's database, or one transaction on it.
type Store struct {
	db *sql.DB
	on interface {
		ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
		QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	}
}

// Open opens or creates the database, and brings its schema up to date.
func Open(path string) (*Store, error) {
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: options}).String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	s := &Store{db: db, on: db}
	if err := s.migrate(); err != nil {
		return nil, errors.Join(fmt.Errorf("rig's database %s cannot be used, and was left as it is: %w", path, err), db.Close())
	}
	return s, nil
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

func (s *Store) migrate() error {
	files, _ := fs.Glob(migrations, "migrations/*.sql")
	if version, err := one[int](s, "PRAGMA user_version"); err != nil || version == len(files) {
		return err
	}
	return s.Atomically(func(tx *Store) error {
		version, err := one[int](tx, "PRAGMA user_version")
		if err != nil {
			return err
		}
		if version > len(files) {
			return fmt.Errorf("a newer rig wrote it (format %d; this one reads up to %d). Upgrade rig.", version, len(files))
		}
		for _, file := range files[version:] {
			script, _ := migrations.ReadFile(file)
			if err := tx.exec(string(script)); err != nil {
				return fmt.Errorf("%s: %w", file, err)
			}
		}
		return tx.exec(fmt.Sprintf("PRAGMA user_version = %d", len(files)))
	})
}

// Atomically stores all that change writes, or none of it. change has the only connection,
// so it must use only tx, and take no lock: whoever holds one may be waiting for the database.
func (s *Store) Atomically(change func(tx *Store) error) error {
	tx, err := s.db.BeginTx(context.Background(), nil)
	if err != nil {
		return err
	}
	if err := change(&Store{on: tx}); err != nil {
		_ = tx.Rollback()
		return err
	}
	return tx.Commit()
}

func (s *Store) exec(query string, args ...any) error {
	_, err := s.on.ExecContext(context.Background(), query, args...)
	return err
}

// list runs a query, and reads each row into the fields that columns picks. The result is never nil.
func list[T any](s *Store, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := s.on.QueryContext(context.Background(), query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

func first[T any](rows []T, err error) (row T, _ error) {
	if err == nil && len(rows) == 0 {
		err = ErrNotFound
	}
	if err != nil {
		return row, err
	}
	return rows[0], nil
}

// one runs a query for a single value.
func one[T any](s *Store, query string, args ...any) (T, error) {
	return first(list(s, func(v *T) []any { return []any{v} }, query, args...))
}

// documents runs a query for a column of JSON.
func documents[T any](s *Store, query string, args ...any) ([]T, error) {
	return list(s, func(v *T) []any { return []any{document{v}} }, query, args...)
}

// load reads one document, and leaves into as it is if there is none.
func (s *Store) load(into any, query string, args ...any) error {
	_, err := list(s, func(*struct{}) []any { return []any{document{into}} }, query, args...)
	return err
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
