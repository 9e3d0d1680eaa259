package api

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"sync"

	"rig/proc"
	"rig/rig"
)

// Caller is who is on the other end of a call.
type Caller struct {
	Seat string // empty for the user
	Mark string // the process mark that shows it, if it has one
	PID  int
}

// Server routes calls to their handlers.
type Server struct {
	// Admit works out who is calling, from the process and from what it claims, or refuses the call.
	Admit func(class Class, pid int, claim string) (Caller, error)
	// Replace, if set, is given each user's call that comes from a build newer than Build.
	// It returns only if the daemon stays, and the call is then answered.
	Replace  func(with Build, tell func(line string))
	Build    Build
	handlers map[string]handler
	// gate is passed by every call, and held by those that could not be made again.
	gate sync.RWMutex
}

type handler struct {
	class      Class
	repeatable bool
	run        func(ctx context.Context, from Caller, params json.RawMessage, send func(any) error) error
}

// HandleStream serves a method with any number of results. Its ctx ends when the client goes away.
func HandleStream[P, R any](s *Server, m Method[P, R], run func(ctx context.Context, from Caller, params P, send func(R) error) error) {
	if s.handlers == nil {
		s.handlers = map[string]handler{}
	}
	s.handlers[m.Name] = handler{m.Class, m.Repeatable, func(ctx context.Context, from Caller, raw json.RawMessage, send func(any) error) error {
		var params P
		if err := json.Unmarshal(raw, &params); err != nil {
			return rig.Invalidf("The daemon cannot read this request (%v). %s", err, mismatch)
		}
		return run(ctx, from, params, func(result R) error { return send(result) })
	}}
}

// Handle serves a method with one result.
func Handle[P, R any](s *Server, m Method[P, R], run func(ctx context.Context, from Caller, params P) (R, error)) {
	HandleStream(s, m, func(ctx context.Context, from Caller, params P, send func(R) error) error {
		result, err := run(ctx, from, params)
		if err != nil {
			return err
		}
		return send(result)
	})
}

// Serve answers the call on conn. If ctx ends first, the client is told its cause.
func (s *Server) Serve(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	out := json.NewEncoder(conn)
	err := s.answer(ctx, conn, out)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	_ = out.Encode(lastFrame(err)) // the client may be gone
}

func (s *Server) answer(ctx context.Context, conn net.Conn, out *json.Encoder) error {
	var req request
	if err := json.NewDecoder(io.LimitReader(conn, maxRequest)).Decode(&req); err != nil {
		return rig.Invalidf("The request is too large or cut short (%v).", err)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		cancel()
	}()
	pid := 0
	if unix, ok := conn.(*net.UnixConn); ok {
		pid, _ = proc.Peer(unix)
	}
	if s.Replace != nil && req.Build != nil && req.Build.Newer(s.Build) {
		if _, err := s.Admit(Decide, pid, req.Seat); err == nil {
			s.Replace(*req.Build, func(line string) { _ = out.Encode(frame[any]{Replaced: line}) })
		}
	}
	h, ok := s.handlers[req.Method]
	if !ok {
		return fmt.Errorf("The daemon does not know %q. %s", req.Method, mismatch)
	}
	if s.gate.RLock(); h.repeatable {
		s.gate.RUnlock()
	} else {
		defer s.gate.RUnlock()
	}
	from, err := s.Admit(h.class, pid, req.Seat)
	if err != nil {
		return err
	}
	if err := out.Encode(frame[any]{}); err != nil {
		return err
	}
	return h.run(ctx, from, req.Params, func(result any) error { return out.Encode(frame[any]{Result: &result}) })
}

// Drain accepts no more calls, ever, and returns once those that could not be made again have been answered.
func (s *Server) Drain() { s.gate.Lock() }
