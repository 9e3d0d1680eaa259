package bench

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rig/rig"
	"rig/rig/api"
	"rig/test/sandbox"
	"rig/test/user"
)

// tour times commands that can only follow one another.
type tour struct {
	*user.User
	b     *testing.B
	times map[string][]time.Duration
}

// series reports each thing that round has timed.
func series(b *testing.B, u *user.User, round func(*tour)) {
	t := &tour{u, b, map[string][]time.Duration{}}
	for b.Loop() {
		round(t)
	}
	report(b, t.times)
}

// rig times a command under the name of its first words, and returns what it printed.
func (t *tour) rig(words string, args ...string) (out string) {
	name := strings.ReplaceAll(words, " ", "_")
	t.times[name] = append(t.times[name], timed(func() { out = t.Rig(append(strings.Fields(words), args...)...) }))
	return out
}

// actor plays an inert seat.
type actor struct {
	session *mcp.ClientSession
	next    func() *exec.Cmd
	mail    chan rig.Message
}

// cast takes the part of a seat, which then waits for mail.
func cast(b *testing.B, u *user.User, seat string) actor {
	socket := homeOf(u).Socket()
	a := actor{connect(b, asSeat(u, socket, seat, "mcp")), func() *exec.Cmd { return asSeat(u, socket, seat, "next") }, make(chan rig.Message, 1)}
	b.Cleanup(func() { _ = a.session.Close() })
	a.rest()
	return a
}

// rest ends the seat's turn.
func (a actor) rest() {
	go func() {
		var m rig.Message
		out, _ := a.next().Output()
		_ = json.Unmarshal(out, &m) // hear reports a message of no kind
		a.mail <- m
	}()
}

// hear waits for a message of this kind.
func (t *tour) hear(a actor, kind rig.Kind) (m rig.Message) {
	select {
	case m = <-a.mail:
	case <-time.After(sandbox.Patience):
	}
	if m.Kind != kind {
		t.b.Fatalf("want a message of the kind %s, got %+v after\n%s", kind, m, t.Rig("log"))
	}
	return m
}

func (t *tour) tool(a actor, name, arguments string) {
	t.times["tool_"+name] = append(t.times["tool_"+name], callTool(t.b, a.session, name, arguments))
}

// turn takes a message, and answers it with a tool. CANDIDATE in the arguments stands for the message's.
func (t *tour) turn(a actor, kind rig.Kind, tool, arguments string) {
	t.tool(a, tool, strings.ReplaceAll(arguments, "CANDIDATE", t.hear(a, kind).Candidate))
	a.rest()
}

// BenchmarkTour takes a task through the whole team, and times the tools that move it on.
func BenchmarkTour(b *testing.B) {
	const (
		seat      = "harness: script, command: exec sleep 1000000"
		approval  = `{"candidate": "CANDIDATE", "decision": "approve", "summary": "It works."}`
		rejection = `{"candidate": "CANDIDATE", "decision": "reject", "summary": "No.", "findings": [{"kind": "defect", "text": "It is short.", "evidence": "wc says so."}]}`
	)
	for _, s := range []size{usual, busy, wide} {
		b.Run(s.String(), func(b *testing.B) {
			u := withPast(b, s, fmt.Sprintf(
				"seats: {lead: {%s}, planner: {%[1]s}, owner: {%[1]s}, checker: {%[1]s}, other: {%[1]s, role: none, count: %d}}\nchecks: ['true']\n", seat, max(s.seats-4, 2)))
			dir := u.Seat("owner").Dir
			lead, planner, owner, checker := cast(b, u, "lead"), cast(b, u, "planner"), cast(b, u, "owner"), cast(b, u, "checker")
			series(b, u, func(t *tour) {
				id := t.Rig("send", "Add a file")
				t.turn(lead, rig.KindTriage, "triage", `{"level": 2}`)
				t.turn(planner, rig.KindPlan, "plan", `{"text": "Write it."}`)
				t.turn(checker, rig.KindPlanReview, "verdict", approval)
				t.turn(owner, rig.KindImplement, "ask", `{"question": "Which name?"}`)
				t.turn(lead, rig.KindQuestion, "answer", `{"text": "Its id."}`)
				t.turn(owner, rig.KindImplement, "blocked", `{"reason": "I have no words for it."}`)
				t.rig("answer", t.AwaitItem(rig.NeedBlocked).ID, "Use any")
				t.hear(owner, rig.KindImplement)
				t.Write(filepath.Join(dir, id), id)
				t.tool(owner, "send", `{"to": "other-1", "text": "I am on `+id+`."}`)
				t.tool(owner, "add_task", `{"text": "Follow `+id+` up", "level": 1, "after": ["`+id+`"]}`)
				follower, _ := rig.ParseTaskID(id)
				t.Rig("cancel", (follower + 1).String())
				t.tool(owner, "check", `{}`)
				t.tool(owner, "submit", `{"message": "Add a file"}`)
				owner.rest()
				t.turn(planner, rig.KindReview, "verdict", rejection)
				t.turn(checker, rig.KindReview, "verdict", approval)
				t.hear(owner, rig.KindFix)
				t.tool(owner, "dispute", `{"id": "F1", "reason": "The task asks for no more."}`)
				callTool(b, owner.session, "submit", `{"message": "Add a file"}`)
				owner.rest()
				t.turn(planner, rig.KindReview, "verdict", approval)
				t.turn(checker, rig.KindReview, "verdict", approval)
				t.Rig("wait", id)
				t.rig("land", id)

				id = t.Rig("send", "L1: review: Look at the files")
				t.turn(checker, rig.KindReview, "report", `{"summary": "All is well."}`)
				t.Rig("wait", id)
			})
		})
	}
}

// decisions hands a task off and takes it up again, and returns its new id.
func (t *tour) decisions(id string) string {
	var handoff api.Handoff
	if err := json.Unmarshal([]byte(t.rig("handoff write", id, "--json")), &handoff); err != nil {
		t.b.Fatal(err)
	}
	t.rig("handoff check", handoff.Branch)
	t.Rig("cancel", id)
	id = t.rig("handoff resume", handoff.Branch)
	t.rig("queue move", id, "bottom")
	t.rig("revise", id, "Say more")
	t.Rig("cancel", id)
	t.rig("retry", id)
	return id
}

// BenchmarkSetUp times the commands that write a project's files, in a new repository each time.
func BenchmarkSetUp(b *testing.B) {
	series(b, nil, func(t *tour) {
		t.User = user.New(b)
		t.WithClaude("http://127.0.0.1:1")
		repository(t.User, inert(2), 20)
		t.Write("spec.yaml", `{version: "0.2", name: desk, pods: [{id: ops, members: [{id: human, runtime: terminal}]}]}`)
		t.rig("import", "spec.yaml")
		t.rig("init --project")
		t.rig("roles export")
		t.rig("update")
		t.rig("new step", "Parse dates")
		t.rig("setup --yes")
		t.Rig("up", "-d")
		defer t.Rig("down")
		t.rig("doctor")
		t.Tmux("new-session", "-d", "-s", "mine", "cat")
		t.rig("adopt", "mine")
		t.rig("release", "mine")
		t.rig("broadcast", "Hello")
	})
}
