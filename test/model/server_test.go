package model

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// The real harnesses are run against this server by the tests of package sandbox.

const (
	messages  = "/v1/messages"
	responses = "/v1/responses"
	hello     = `{"stream":true,"tools":[{"name":"Bash"}],"messages":[{"role":"user","content":"hello"}]}`
)

// post returns once the reply has begun, with a function that reads it to its end.
func post(ctx context.Context, t *testing.T, url, body string) (read func() string) {
	t.Helper()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request) //nolint:bodyclose // read closes it
	if err != nil {
		t.Fatal(err)
	}
	return func() string {
		defer response.Body.Close()
		data, _ := io.ReadAll(response.Body)
		return string(data)
	}
}

func TestSideCallsBypassTheBrain(t *testing.T) {
	s := Serve(t, func(context.Context, Request) Step { return Say("from the brain") })
	for path, body := range map[string]string{
		messages:  `{"messages":[{"role":"user","content":"make a title"}]}`,
		responses: `{"tools":[{"name":"exec"}],"text":{"format":{}},"input":[{"role":"user","content":"make a title"}]}`,
	} {
		if reply := post(t.Context(), t, s.URL+path, body)(); !strings.Contains(reply, "assistant") || strings.Contains(reply, "brain") {
			t.Errorf("%s answered %s", path, reply)
		}
	}
	post(t.Context(), t, s.URL+messages, hello)()
	if requests := len(s.Requests()); requests != 1 || s.SideCalls() != 2 || s.Calls() != 3 {
		t.Errorf("%d requests and %d side calls in %d calls, want 1, 2 and 3", requests, s.SideCalls(), s.Calls())
	}
}

func TestHeldReply(t *testing.T) {
	release := make(chan struct{})
	contexts := make(chan context.Context, 2)
	s := Serve(t, func(ctx context.Context, _ Request) Step {
		contexts <- ctx
		return Say("at last").After(release)
	})

	ctx, drop := context.WithCancel(t.Context())
	read := post(ctx, t, s.URL+messages, hello)
	drop()
	<-(<-contexts).Done()
	if reply := read(); strings.Contains(reply, "at last") {
		t.Errorf("a reply that was never released arrived: %s", reply)
	}

	read = post(t.Context(), t, s.URL+messages, hello)
	close(release)
	if reply := read(); !strings.Contains(reply, "at last") {
		t.Errorf("the released reply is %s", reply)
	}
}

func TestMessageAppendedToAToolResult(t *testing.T) {
	c, err := anthropic{}.read([]byte(`{"messages":[{"role":"user","content":"first"},{"role":"user","content":[{"type":"tool_result",
		"content":"hi\n\n<system-reminder>\nThe user sent a new message while you were working:\nsecond\n\nThis is how Claude Code surfaces it"}]}]}`))
	if err != nil || c.Prompt != "second" || len(c.outputs) != 0 {
		t.Errorf("prompt %q, outputs %q, error %v", c.Prompt, c.outputs, err)
	}
}

func TestPollsOfALongCommandAreOneResult(t *testing.T) {
	s := Serve(t, nil)
	s.issued["start"] = openai{}.shell(Request{Tools: []string{"exec_command"}}, "make", false)
	c := conversation{outputs: []output{{"start", "Process running with session ID 7\nOutput:\nearly\n"}}}
	step, settled := s.admit(&c)
	if !settled {
		t.Fatal("the brain was asked while the command ran")
	}
	s.issued["poll"] = step.action(openai{}, c.Request)
	if poll := s.issued["poll"]; poll.name != "write_stdin" || !strings.Contains(poll.input, `"session_id":7`) {
		t.Errorf("the next call is %s %s", poll.name, poll.input)
	}

	c.outputs = append(c.outputs, output{"poll", "Process exited with code 0\nOutput:\nlate\n"})
	want := []string{"Process exited with code 0\nOutput:\nearly\nlate\n"}
	if _, settled := s.admit(&c); settled || !slices.Equal(c.Results, want) {
		t.Errorf("settled %t with results %q, want %q", settled, c.Results, want)
	}
}
