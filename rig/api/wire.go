// Package api is what clients and the daemon say to each other.
//
// A connection carries one call, as lines of JSON: the request, a frame that
// accepts it, any number of results, and a last frame.
package api

import (
	"encoding/json"
	"errors"

	"rig/rig"
)

// maxRequest leaves room for a text at its limit in which every byte needs escaping.
const maxRequest = 8 * rig.MaxText

// mismatch is the advice for a caller and a daemon that do not understand each other.
const mismatch = "The daemon is another version of rig. Run the newer one from your own shell, or `rig down` and `rig up` to go back to an older one."

// Class says who may call a method, and whether it needs a daemon.
type Class int

// The classes.
const (
	Look   Class = iota // anyone; answered from the database while the rig is down
	Decide              // the user alone
	Queue               // anyone, and what it does is recorded under their name
	Seat                // a seat alone; never starts a daemon
	Launch              // a pane, before it has an identity
)

// Method is one call, with the types of its parameters and results.
type Method[P, R any] struct {
	Name  string
	Class Class
	// Repeatable says that the call is made again if the daemon dies during it.
	Repeatable bool
}

// None stands for no parameters, or no result.
type None struct{}

type request struct {
	Method string          `json:"method"`
	Seat   string          `json:"seat,omitempty"` // who the caller says it is
	Params json.RawMessage `json:"params"`
	Build  *Build          `json:"build,omitempty"` // of a caller that may replace the daemon
}

type frame[R any] struct {
	Result  *R     `json:"result,omitempty"`
	Last    bool   `json:"last,omitempty"`
	Error   string `json:"error,omitempty"`
	Invalid bool   `json:"invalid,omitempty"`
	// Replaced is sent in place of the frame that accepts a call, by a daemon that makes way for the caller's build.
	Replaced string `json:"replaced,omitempty"`
}

func lastFrame(err error) frame[any] {
	if err == nil {
		return frame[any]{Last: true}
	}
	_, invalid := errors.AsType[*rig.InvalidError](err)
	return frame[any]{Last: true, Error: err.Error(), Invalid: invalid}
}

func (f frame[R]) err() error {
	switch {
	case f.Invalid:
		return &rig.InvalidError{Text: f.Error}
	case f.Error != "":
		return errors.New(f.Error)
	}
	return nil
}
