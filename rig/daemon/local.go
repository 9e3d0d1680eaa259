package daemon

import (
	"context"
	"errors"
	"io"
	"net"

	"rig/proc"
	"rig/rig/api"
)

// WhileDown serves one call in the caller's own process, so that a look at a rig that is down
// leaves nothing running. It returns no connection if the call needs a daemon after all.
func WhileDown(ctx context.Context, home api.Home, env proc.Env, class api.Class) (net.Conn, error) {
	// Opened in any case: here the user sees why a database cannot be used.
	d, err := open(home, env, false)
	if err != nil {
		return nil, err
	}
	if class != api.Look || d.config.Up {
		return nil, errors.Join(d.store.Check(), d.store.Close())
	}
	return d.serveLocally(ctx), nil
}

// AsStored serves one look in the caller's own process, even at a rig that was up when its daemon died.
func AsStored(ctx context.Context, home api.Home, env proc.Env) (net.Conn, error) {
	d, err := open(home, env, false)
	if err != nil {
		return nil, err
	}
	return d.serveLocally(ctx), nil
}

func (d *Daemon) serveLocally(ctx context.Context) net.Conn {
	client, server := net.Pipe()
	go d.server.Serve(ctx, server)
	return localCall{client, d.store}
}

// localCall closes the database with the call.
type localCall struct {
	net.Conn
	db io.Closer
}

func (c localCall) Close() error { return errors.Join(c.Conn.Close(), c.db.Close()) }
