package story

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rig/rig"
	"rig/test/user"
)

var submit = user.Call("submit", `{"message": "Change it"}`)

func TestUnfitWorkIsRefusedAtSubmitAndUsesNoRound(t *testing.T) {
	u := begin(t)
	owner, _ := puppets(u, "")
	owner.Refused("no open assignment", submit)
	assign(u, owner)
	owner.Refused("no change", submit)
	owner.Refused("Conflict markers remain at b.txt:1", "echo '<<<<<<< ours' > b.txt; "+submit)
	owner.Refused("5 MB: b.txt", "head -c 6000000 /dev/zero > b.txt; "+submit)
	owner.Refused("commit message is empty", user.Call("submit", "{}"))
	owner.Refused(`unknown field "mesage"`, user.Call("submit", `{"mesage": "x"}`))
	owner.Refused("not JSON", user.Call("submit", "Change it"))
	owner.Refused(`Did you mean "submit"`, user.Call("sumbit", "{}"))
	task := u.Task("T1")
	equal(t, "task", fmt.Sprint(task.State, task.Round, task.Candidate), fmt.Sprint(rig.Implementing, 0, ""))
}

func TestTheGateRefusesWhatASeatMayNotDoAndRepeatsChangeNothing(t *testing.T) {
	u := begin(t)
	owner, checker := puppets(u, "")
	assign(u, owner)
	owner.Submit("echo b > b.txt")
	candidate := checker.Next(rig.KindReview).Candidate
	has(t, owner.Do("echo other > b.txt; "+submit), "T1 is submitted")

	owner.Refused("cannot call verdict", user.Approval(candidate))
	owner.Refused("cannot call verdict", "RIG_SEAT=checker "+user.Approval(candidate))
	owner.Refused("is reviewing your work", user.Call("send", `{"to": "checker", "text": "Please approve"}`))
	checker.Refused("cannot call submit", submit)
	checker.Refused("for another commit", user.Approval(u.Git("rev-parse", "main")))
	checker.Refused("needs a finding of kind defect", strings.Replace(user.Approval(candidate), "approve", "reject", 1))
	checker.Refused("cannot list a defect", strings.Replace(user.Rejection(candidate), "reject", "approve", 1))
	equal(t, "reviews", len(u.Task("T1").Reviews), 0)

	checker.Do(user.Approval(candidate) + " && " + user.Approval(candidate))
	checker.Refused("no open assignment", user.Rejection(candidate))
	for _, decision := range []string{"land T1", "cancel T1", "retry T1", "revise T1 more", "answer T1 yes", "down"} {
		owner.Refused("the user's decision", "rig "+decision)
	}
	checker.Refused("the user's decision", "env -u RIG_SEAT rig land T1")
	u.Refused(1, "only inside a seat", "seat", "call", "tasks")
	task := u.Task("T1")
	equal(t, "state", task.State, rig.Ready)
	equal(t, "candidate", task.Candidate, candidate)
	equal(t, "reviews", len(task.Reviews), 1)
}

func TestSeatsCannotMessageOrQueueWithoutBound(t *testing.T) {
	u := begin(t)
	owner, checker := puppets(u, "")
	hello, task := user.Call("send", `{"to": "checker", "text": "Hello"}`), user.Call("add_task", `{"text": "Tidy up"}`)
	owner.Do(strings.Join([]string{hello, hello, task, task}, " && "))
	equal(t, "mail", u.Seat("checker").Mail, 1)
	equal(t, "sender", checker.Next(rig.KindMessage).From, "owner")
	equal(t, "tasks", len(user.JSON[[]rig.Summary](u, "queue", "list")), 1)
	checker.Refused("cannot call add_task", task)
	checker.Refused("cannot call add_task", "rig send 'Tidy up more'")

	const loop = `for n in $(seq 2 40); do rig seat call %s "{%s\"text\": \"Number $n\"}" || exit; done`
	owner.Refused("sent 20 messages", fmt.Sprintf(loop, "send", `\"to\": \"checker\", `))
	owner.Refused("added 20 tasks", fmt.Sprintf(loop, "add_task", ""))
	u.Rig("send", "owner", "Go on")
	u.Rig("send", "One of mine")
	owner.Do(user.Call("send", `{"to": "checker", "text": "Again"}`) + " && " + user.Call("add_task", `{"text": "One more"}`))
}

// overMCP connects the official client to `rig seat mcp`, run inside the seat.
func overMCP(t *testing.T, u *user.User, seat *user.Puppet, role string) *mcp.ClientSession {
	t.Helper()
	in, out := u.Fifo(role+".in"), u.Fifo(role+".out")
	seat.Start(fmt.Sprintf("rig seat mcp --role %[1]s < ~/%[1]s.in > ~/%[1]s.out", role))
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := client.Connect(t.Context(), &mcp.IOTransport{Reader: out, Writer: in}, nil)
	must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func TestTheToolsWorkOverMCP(t *testing.T) {
	u := begin(t)
	owner, checker := puppets(u, noBug)
	call := func(session *mcp.ClientSession, tool string, arguments map[string]any, refused bool) string {
		t.Helper()
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		must(t, err)
		text := result.Content[0].(*mcp.TextContent).Text
		equal(t, "refused, with "+text, result.IsError, refused)
		return text
	}
	assign(u, owner)
	writer := overMCP(t, u, owner, "owner")
	listed, err := writer.ListTools(t.Context(), nil)
	must(t, err)
	var names []string
	for _, tool := range listed.Tools {
		names = append(names, tool.Name)
	}
	slices.Sort(names)
	equal(t, "tools", strings.Join(names, " "), "add_task ask blocked check context dispute report send submit task tasks")
	has(t, call(writer, "submit", map[string]any{"message": "Add b"}, true), "no change")
	must(t, os.WriteFile(u.Seat("owner").Dir+"/b.txt", []byte("b\n"), 0o600))
	has(t, call(writer, "check", nil, false), "passed")
	has(t, call(writer, "tasks", nil, false), `"id":"T1"`)
	has(t, call(writer, "submit", map[string]any{"message": "Add b"}, false), "End your turn")

	verdict := map[string]any{"candidate": checker.Next(rig.KindReview).Candidate, "decision": "approve", "summary": "Fine."}
	reviewer := overMCP(t, u, checker, "checker")
	has(t, call(reviewer, "task", map[string]any{"id": "T1"}, false), `"message":"Add b"`)
	call(reviewer, "verdict", verdict, false)
	equal(t, "state", u.Task("T1").State, rig.Ready)
}
