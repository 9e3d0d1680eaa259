// Package harness_test runs the built rig with the real Claude Code and Codex. Only their models are scripted.
package harness_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"rig/rig"
	"rig/rig/api"
	"rig/test/model"
	"rig/test/sandbox"
	"rig/test/user"
)

func TestMain(m *testing.M) { sandbox.Main(m) }

// harness is what a test has to know of a real program.
type harness struct {
	name    string
	install func(*sandbox.World, string, ...sandbox.Option)
	model   string // one that is not its default
	dialog  string // the words with which it asks for permission
}

var (
	claude = harness{"claude", (*sandbox.World).WithClaude, "claude-sonnet-4-6", "Do you want to proceed?"}
	codex  = harness{"codex", (*sandbox.World).WithCodex, "gpt-5.5", "Would you like to run"}
)

func onBoth(t *testing.T, test func(*testing.T, harness)) {
	t.Parallel()
	for _, h := range []harness{claude, codex} {
		t.Run(h.name, func(t *testing.T) {
			t.Parallel()
			test(t, h)
		})
	}
}

// stage is a user, and a model that acts on cues. To any other prompt it says "done".
type stage struct {
	*user.User
	t     *testing.T
	model *model.Server

	mu   sync.Mutex
	cues []cue
}

type cue struct {
	text string
	act  func(model.Request) model.Step
}

func newStage(t *testing.T) *stage {
	s := &stage{User: user.New(t), t: t}
	s.model = model.Serve(t, func(_ context.Context, r model.Request) model.Step {
		s.mu.Lock()
		cues := s.cues
		s.mu.Unlock()
		for _, c := range slices.Backward(cues) {
			if strings.Contains(r.Prompt, c.text) {
				return c.act(r)
			}
		}
		return model.Say("done")
	})
	return s
}

func (s *stage) install(h harness, options ...sandbox.Option) {
	s.t.Helper()
	h.install(s.World, s.model.URL, options...)
}

// act sets how the model meets a prompt that holds text. The latest cue wins.
func (s *stage) act(text string, act func(model.Request) model.Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cues = append(s.cues, cue{text, act})
}

// on is act for a fixed list of steps.
func (s *stage) on(text string, steps ...model.Step) {
	s.act(text, func(r model.Request) model.Step { return model.Sequence(r, steps...) })
}

// heard waits until the model has been given text and has taken that many steps since.
func (s *stage) heard(text string, steps int) (request model.Request) {
	s.t.Helper()
	s.Await(fmt.Sprintf("the model to hear %.60q and take %d steps", text, steps), func() bool {
		requests := s.model.Requests()
		i := slices.IndexFunc(requests, func(r model.Request) bool { return strings.Contains(r.Prompt, text) && len(r.Results) == steps })
		if i >= 0 {
			request = requests[i]
		}
		return i >= 0
	})
	return request
}

// ask has a seat take steps for a message, and returns the request that holds their results.
func (s *stage) ask(seat, text string, steps ...model.Step) model.Request {
	s.t.Helper()
	s.on(text, steps...)
	s.tell(seat, text)
	request := s.heard(text, len(steps))
	s.rest(seat)
	return request
}

func (s *stage) tell(seat, text string) api.Told {
	s.t.Helper()
	return user.JSON[api.Told](s.User, "send", seat, text)
}

// rest waits until a seat is idle and has had all its mail.
func (s *stage) rest(name string) {
	s.t.Helper()
	s.Await(name+" to come to rest", func() bool {
		seat := s.Seat(name)
		return seat.State == rig.SeatIdle && seat.Mail == 0
	})
}

// soloRig is a rig whose owner is the harness under test.
func (s *stage) soloRig(h harness, keys, more string) string {
	return fmt.Sprintf("seats:\n  owner: {harness: %s, %s}\n  checker: {harness: script, command: %s}\n%s\n",
		h.name, keys, s.Script("checker", user.Approver), more)
}

func submit(message string) model.Step { return model.Tool("submit", api.SubmitArgs{Message: message}) }

// field is the value of a brief's line.
func field(brief, name string) string {
	_, rest, _ := strings.Cut(brief, "\n"+name+": ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

// said is all that the user's side has put to the model in a conversation.
func said(r model.Request) string { return strings.Join(r.Prompts, "\n") }

func contains(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %.200q:\n%s", what, part, rig.Ends(text, 3000))
		}
	}
}

func lacks(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if i := strings.Index(text, part); i >= 0 {
			t.Errorf("%s holds %q:\n%s", what, part, text[max(0, i-300):min(len(text), i+300)])
		}
	}
}
