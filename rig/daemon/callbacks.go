package daemon

import (
	"context"

	"rig/adapters"
	"rig/rig"
	"rig/rig/api"
	"rig/seats"
)

// sessionOf finds the harness from which a call comes.
func sessionOf[T any](d *Daemon, from api.Caller) (session T, err error) {
	m, err := d.member(from.Seat)
	if err != nil {
		return session, err
	}
	return seats.Session[T](m.Seat, from.Mark)
}

func (d *Daemon) fetch(_ context.Context, _ api.Caller, ticket string) (api.Exec, error) {
	program, err := d.launcher.Fetch(ticket)
	return api.Exec(program), err
}

func (d *Daemon) next(ctx context.Context, from api.Caller, _ api.None) (rig.Message, error) {
	session, err := sessionOf[adapters.Pulled](d, from)
	if err != nil {
		return rig.Message{}, err
	}
	return session.Next(ctx)
}

func (d *Daemon) took(_ context.Context, from api.Caller, id int64) (api.None, error) {
	session, err := sessionOf[adapters.Pulled](d, from)
	if err == nil {
		session.Took(id)
	}
	return api.None{}, err
}

func (d *Daemon) hook(ctx context.Context, from api.Caller, p api.HookParams) (string, error) {
	session, err := sessionOf[adapters.Hooked](d, from)
	if err != nil {
		return "", err
	}
	return session.Hook(ctx, p.Key, p.Payload, p.Env)
}

func (d *Daemon) toolsListed(_ context.Context, from api.Caller, _ api.None) (api.None, error) {
	if m, err := d.member(from.Seat); err == nil {
		m.ToolsListed(from.Mark, from.PID)
	}
	return api.None{}, nil
}
