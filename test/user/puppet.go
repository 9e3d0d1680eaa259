package user

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"rig/proc"
	"rig/rig"
	"rig/test/sandbox"
)

// PuppetSeat is the settings, in YAML, of a script seat that a Puppet steers.
const PuppetSeat = `harness: script, command: 'exec 3<>"$HOME/$RIG_SEAT.jobs"; while read -r job <&3; do /bin/sh "$job" >"$job.out" 2>"$job.err" 3<&-; echo $? >"$job.exit"; done'`

// Puppet runs shell lines inside a seat, one at a time, so that a test sets the order of events.
type Puppet struct {
	user *User
	jobs *os.File
	last int
}

// Puppet readies the seat of this name, before `rig up` starts it as a PuppetSeat.
func (u *User) Puppet(seat string) *Puppet {
	u.tb.Helper()
	return &Puppet{user: u, jobs: u.Fifo(seat + ".jobs")}
}

// Fifo makes a named pipe in the home folder. A seat that reads it waits until the test writes a line.
func (u *User) Fifo(name string) *os.File {
	u.tb.Helper()
	path := filepath.Join(u.Home, name)
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		u.tb.Fatal(err)
	}
	pipe, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		u.tb.Fatal(err)
	}
	u.tb.Cleanup(func() { _ = pipe.Close() })
	return pipe
}

// Start begins a line, and returns the function that waits for its end.
func (p *Puppet) Start(line string) func() sandbox.Result {
	u := p.user
	u.tb.Helper()
	p.last++
	job := fmt.Sprintf("%s.%d", p.jobs.Name(), p.last)
	u.Write(job, line)
	fmt.Fprintln(p.jobs, job)
	return func() (result sandbox.Result) {
		u.tb.Helper()
		u.Await("the end of "+line, func() bool {
			code, _ := os.ReadFile(job + ".exit")
			var err error
			result.Exit, err = strconv.Atoi(strings.TrimSpace(string(code)))
			return err == nil
		})
		result.Stdout, result.Stderr = u.Read(job+".out"), u.Read(job+".err")
		return result
	}
}

// Do runs a line, which must succeed, and returns its output without the outer space.
func (p *Puppet) Do(line string) string {
	p.user.tb.Helper()
	result := p.Start(line)()
	if result.Exit != 0 {
		p.user.tb.Fatalf("%s: exit %d\n%s%s", line, result.Exit, result.Stdout, result.Stderr)
	}
	return strings.TrimSpace(result.Stdout)
}

// Refused runs a line, which must fail and say text.
func (p *Puppet) Refused(text, line string) {
	p.user.tb.Helper()
	if result := p.Start(line)(); result.Exit == 0 || !strings.Contains(result.Stderr, text) {
		p.user.tb.Fatalf("%s: want a refusal with %q, got exit %d\n%s%s", line, text, result.Exit, result.Stdout, result.Stderr)
	}
}

// Next ends the seat's turn and waits for its next message, which must be of this kind.
func (p *Puppet) Next(kind rig.Kind) (m rig.Message) {
	p.user.tb.Helper()
	line := p.Do("rig seat next")
	if err := json.Unmarshal([]byte(line), &m); err != nil || m.Kind != kind {
		p.user.tb.Fatalf("want a message of kind %s, got %s (%v)", kind, line, err)
	}
	p.user.tb.Log(m.Text)
	return m
}

// Call is the shell line that calls a seat tool.
func Call(tool, arguments string) string { return "rig seat call " + proc.Quote(tool, arguments) }

// Submit runs edit in the worktree, and submits the result.
func (p *Puppet) Submit(edit string) {
	p.user.tb.Helper()
	p.Do(edit + " && " + Call("submit", `{"message": "Change it"}`))
}

// Approval is the shell line that approves a candidate.
func Approval(candidate string) string {
	return Call("verdict", `{"candidate": "`+candidate+`", "decision": "approve", "summary": "It works."}`)
}

// Rejection is the shell line that rejects a candidate.
func Rejection(candidate string) string {
	return Call("verdict", `{"candidate": "`+candidate+`", "decision": "reject", "summary": "It is wrong.",
		"findings": [{"kind": "defect", "file": "a.txt", "line": 1, "text": "This line is wrong.", "evidence": "I read it."}]}`)
}
