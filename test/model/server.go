// Package model is a scripted language model for tests. It speaks the APIs of
// both vendors on loopback, so one script drives either harness in any role.
package model

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// FailureText is the message of every scripted error.
const FailureText = "scripted failure"

// patience is how long Await waits. Only a failing test uses it up.
const patience = time.Minute

// Brain chooses the reply to a request. It runs on many goroutines at once, and
// may block until ctx ends, which it does when the harness drops the request.
type Brain func(ctx context.Context, r Request) Step

// Server is a running model.
type Server struct {
	URL string

	tb    testing.TB
	brain Brain

	mu       sync.Mutex
	requests []Request
	arrived  chan struct{} // closed and replaced with each request
	issued   map[string]call
	calls    int
	asides   int
}

// Serve runs a model until the test ends.
func Serve(tb testing.TB, brain Brain) *Server {
	s := &Server{tb: tb, brain: brain, arrived: make(chan struct{}), issued: map[string]call{}}
	routes := http.NewServeMux()
	routes.Handle("POST /v1/messages", s.handler(anthropic{}))
	routes.Handle("POST /v1/responses", s.handler(openai{}))
	routes.HandleFunc("POST /v1/messages/count_tokens", func(w http.ResponseWriter, _ *http.Request) {
		sendJSON(w, http.StatusOK, object{"input_tokens": InputTokens})
	})
	server := httptest.NewUnstartedServer(routes)
	// The test's context ends before Close, which would wait for held replies.
	server.Config.BaseContext = func(net.Listener) context.Context { return tb.Context() }
	server.Start()
	tb.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Requests returns the requests that were put to the brain, in order.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// SideCalls counts the calls that a harness made for itself, such as for a title. The brain never sees them.
func (s *Server) SideCalls() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.asides
}

// Calls counts all that a vendor would bill: requests, side calls and the further calls of a step.
func (s *Server) Calls() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls
}

// Await returns the first request, past or future, that matches.
func (s *Server) Await(tb testing.TB, match func(Request) bool) Request {
	tb.Helper()
	deadline := time.After(patience)
	for seen := 0; ; {
		s.mu.Lock()
		requests, arrived := s.requests, s.arrived
		s.mu.Unlock()
		for ; seen < len(requests); seen++ {
			if match(requests[seen]) {
				return requests[seen]
			}
		}
		select {
		case <-arrived:
		case <-deadline:
			var summary strings.Builder
			for _, r := range requests {
				fmt.Fprintf(&summary, "\n%s: prompt %.300q, results %.300q", r.Vendor, r.Prompt, r.Results)
			}
			tb.Fatalf("no request matched within %v; the model got %d%s", patience, len(requests), &summary)
		}
	}
}

func (s *Server) handler(d dialect) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the harness has left
		}
		c, err := d.read(body)
		if err != nil {
			s.tb.Errorf("the model cannot read a request from %s: %v", c.Vendor, err)
			d.fail(w, failure{status: http.StatusBadRequest})
			return
		}
		c.Body, c.At = string(body), time.Now()
		step, settled := s.admit(&c)
		if !settled {
			step = s.brain(r.Context(), c.Request)
		}
		s.play(r.Context(), w, d, c, step)
	}
}

// admit records a call, and settles it if the brain has no say in it.
func (s *Server) admit(c *conversation) (step Step, settled bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls++
	if c.aside {
		s.asides++
		return Say(""), true
	}
	var next *call
	for _, out := range c.outputs {
		result := out.text
		next = nil
		if then := s.issued[out.callID].then; then != nil {
			next, result = then(out.text)
		}
		if next == nil {
			c.Results = append(c.Results, result)
		}
	}
	if next != nil {
		return Step{action: func(dialect, Request) call { return *next }}, true
	}
	s.requests = append(s.requests, c.Request)
	close(s.arrived)
	s.arrived = make(chan struct{})
	return Step{}, false
}

func (s *Server) play(ctx context.Context, w http.ResponseWriter, d dialect, c conversation, step Step) {
	r := reply{id: "call_" + rand.Text(), text: step.text}
	if step.failure == nil {
		d.begin(w, c, r.id)
	}
	if step.release != nil {
		select {
		case <-step.release:
		case <-ctx.Done():
		}
	}
	switch {
	case ctx.Err() != nil:
		return
	case step.failure != nil:
		d.fail(w, *step.failure)
		return
	case step.action != nil:
		r.call = new(step.action(d, c.Request))
		s.mu.Lock()
		s.issued[r.id] = *r.call
		s.mu.Unlock()
	}
	d.finish(w, c, r)
}
