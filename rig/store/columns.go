package store

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"
)

// document is a column of JSON.
type document struct{ value any }

func (d document) Value() (driver.Value, error) {
	data, err := json.Marshal(d.value)
	return string(data), err
}

func (d document) Scan(column any) error {
	text, ok := column.(string)
	if !ok {
		return fmt.Errorf("a column of JSON holds a %T", column)
	}
	return json.Unmarshal([]byte(text), d.value)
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
