package store

import (
	"context"
	"database/sql"
	"errors"
	"sync"
)

// link is the one connection to the database, for whoever holds its lock.
type link struct {
	sync.Mutex
	db   *sql.DB
	conn *sql.Conn
	// prepared keeps each statement, since most take longer to compile than to run.
	prepared map[string]*sql.Stmt
}

func dial(address string) (*link, error) {
	db, err := sql.Open("sqlite", address)
	if err != nil {
		return nil, err
	}
	conn, err := db.Conn(context.Background())
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &link{db: db, conn: conn, prepared: map[string]*sql.Stmt{}}, nil
}

func (l *link) statement(query string) (*sql.Stmt, error) {
	if statement, ok := l.prepared[query]; ok {
		return statement, nil
	}
	statement, err := l.conn.PrepareContext(context.Background(), query)
	if err == nil {
		l.prepared[query] = statement
	}
	return statement, err
}

func (l *link) close() error {
	l.Lock()
	defer l.Unlock()
	var errs []error
	for _, statement := range l.prepared {
		errs = append(errs, statement.Close())
	}
	clear(l.prepared)
	return errors.Join(append(errs, l.conn.Close(), l.db.Close())...)
}
