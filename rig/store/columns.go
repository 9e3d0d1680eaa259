package store

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"

	quick "github.com/segmentio/encoding/json"

	"rig/rig"
)

// document is a column of JSON.
type document struct{ value any }

func (d document) Value() (driver.Value, error) {
	data, err := json.Marshal(d.value)
	return string(data), err
}

func (d document) Scan(column any) error { return decode(json.Unmarshal, column, d.value) }

// listed is a column of JSON that is only ever shown, and by the thousand.
type listed struct{ summary *rig.Summary }

func (l listed) Scan(column any) error { return decode(quick.Unmarshal, column, l.summary) }

func decode(unmarshal func([]byte, any) error, column, into any) error {
	text, ok := column.(string)
	if !ok {
		return fmt.Errorf("a column of JSON holds a %T", column)
	}
	return unmarshal([]byte(text), into)
}

// instant is a column of Unix milliseconds.
type instant struct{ time *time.Time }

func (i instant) Scan(column any) error {
	millis, ok := column.(int64)
	if !ok {
		return fmt.Errorf("a column of times holds a %T", column)
	}
	*i.time = time.UnixMilli(millis)
	return nil
}
