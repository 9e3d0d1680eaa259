package store

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
)

// note explains a failure. It ends a transaction: SQLite may have rolled that back, and would store each later statement by itself.
func (s *Store) note(err error) error {
	if err = s.health.explain(err); err != nil && s.within {
		s.failed = err
	}
	return err
}

func (s *Store) exec(query string, args ...any) error {
	if !s.within {
		return s.Atomically(func(tx *Store) error { return tx.exec(query, args...) })
	}
	if s.failed != nil {
		return s.failed
	}
	statement, err := s.link.statement(query)
	if err == nil {
		_, err = statement.ExecContext(context.Background(), args...)
	}
	return s.note(err)
}

// list runs a query, and reads each row into the fields that columns picks. The result is never nil.
func list[T any](s *Store, columns func(*T) []any, query string, args ...any) (all []T, err error) {
	if !s.within && strings.Contains(query, " RETURNING ") {
		if err := s.Atomically(func(tx *Store) error {
			all, err = list(tx, columns, query, args...)
			return err
		}); err != nil {
			return nil, err
		}
		return all, nil
	}
	all = []T{}
	err = each(s, columns, func(row T) { all = append(all, row) }, query, args...)
	return all, err
}

// each is list, a row at a time. visit must not use the store.
func each[T any](s *Store, columns func(*T) []any, visit func(T), query string, args ...any) error {
	if s.failed != nil {
		return s.failed
	}
	defer s.hold()()
	statement, err := s.link.statement(query)
	if err != nil {
		return s.note(err)
	}
	rows, err := statement.QueryContext(context.Background(), args...)
	if err != nil {
		return s.note(err)
	}
	defer rows.Close()
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			if _, garbled := errors.AsType[*json.SyntaxError](err); garbled {
				err = s.health.damaged("a record in it is garbled")
			}
			return err
		}
		visit(row)
	}
	return s.note(rows.Err())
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
