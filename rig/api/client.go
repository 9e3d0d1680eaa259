package api

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"time"

	quick "github.com/segmentio/encoding/json"

	"rig/proc"
)

// redialPause is short enough to go unnoticed, and keeps a dying daemon from being hammered.
const redialPause = 20 * time.Millisecond

// ErrLost is the end of a call that may or may not have taken effect.
var ErrLost = errors.New("The daemon stopped during the call. See `rig log` for whether it took effect.")

// Client calls one rig's daemon.
type Client struct {
	// Dial connects for a call of the given class. It is called again after a lost
	// connection, with the number of those in a row so far, and decides when to give up.
	Dial func(ctx context.Context, class Class, lost int) (net.Conn, error)
	// Seat is the caller's seat, if it is in one.
	Seat string
	// Build, if set, replaces a daemon that is older. Replaced is then told so, in a line for the user.
	Build    *Build
	Replaced func(line string)
}

// Connect opens a daemon's socket.
func Connect(ctx context.Context, socket string) (net.Conn, error) {
	if err := CheckPrivate(filepath.Dir(socket)); err != nil {
		return nil, err
	}
	return (&net.Dialer{}).DialContext(ctx, "unix", socket)
}

// Call makes a call that has one result.
func (m Method[P, R]) Call(ctx context.Context, c Client, params P) (result R, err error) {
	err = m.Stream(ctx, c, params, func(r R) error {
		result = r
		return nil
	})
	return result, err
}

// Stream makes a call and hands each result to take. After a lost connection a
// repeatable call starts over, so take sees the first result again.
func (m Method[P, R]) Stream(ctx context.Context, c Client, params P, take func(R) error) error {
	raw, err := json.Marshal(params)
	if err != nil {
		return err
	}
	for lost := 0; ; lost++ {
		conn, err := c.Dial(ctx, m.Class, lost)
		if err != nil {
			return err
		}
		accepted, err := exchange(ctx, conn, request{m.Name, c.Seat, raw, c.Build}, c.Replaced, take)
		if !errors.Is(err, ErrLost) || accepted && !m.Repeatable {
			return err
		}
		if accepted {
			lost = 0
		}
		if !proc.Pause(ctx, redialPause) {
			return ctx.Err()
		}
	}
}

func exchange[R any](ctx context.Context, conn net.Conn, req request, replaced func(string), take func(R) error) (accepted bool, _ error) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	_ = json.NewEncoder(conn).Encode(req) // a failure shows below, after any refusal that was sent
	for in := bufio.NewReader(conn); ; accepted = true {
		var f frame[R]
		line, err := in.ReadBytes('\n')
		if err == nil {
			err = quick.Unmarshal(line, &f)
		}
		if _, foreign := errors.AsType[*json.UnmarshalTypeError](err); foreign {
			return true, fmt.Errorf("The daemon's answer cannot be read (%w). %s", err, mismatch)
		}
		if err != nil {
			return accepted, cmp.Or(ctx.Err(), ErrLost)
		}
		if f.Replaced != "" {
			replaced(f.Replaced)
			return false, ErrLost
		}
		if f.Result != nil {
			if err := take(*f.Result); err != nil {
				return true, err
			}
		}
		if f.Last {
			return true, f.err()
		}
	}
}
