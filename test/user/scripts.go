package user

import (
	"fmt"
	"path/filepath"

	"rig/proc"
)

// seatLoop is the frame of a script seat. The body sees $message and its fields.
const seatLoop = `#!/bin/sh
field() { printf '%%s\n' "$message" | sed -n "s/.*,\"$1\":\"\([0-9A-Za-z_]*\)\".*/\1/p"; }
submit() { rig seat call submit "{\"message\": \"${1:-Do $task}\"}"; }
approve() { rig seat call verdict "{\"candidate\": \"$candidate\", \"decision\": \"approve\", \"summary\": \"It works.\"}"; }
reject() {
  rig seat call verdict "{\"candidate\": \"$candidate\", \"decision\": \"reject\", \"summary\": \"It is wrong.\", \"findings\":
    [{\"kind\": \"defect\", \"file\": \"${1:-a.txt}\", \"line\": 1, \"text\": \"This line is wrong.\", \"evidence\": \"I read it.\"}]}"
}
while message=$(rig seat next); do
  kind=$(field kind) task=$(field task) candidate=$(field candidate)
  printf '%%s\n' "$message" >> "$HOME/$RIG_SEAT.mail"
%s
done
`

// The bodies of the plainest seats.
const (
	// Writer writes one file for each task.
	Writer = `[ "$kind" = message ] || { echo "$task" >> "$task.txt"; submit; }`
	// Approver approves whatever it is shown.
	Approver = `[ "$kind" = review ] && approve`
)

// Script writes a script seat that runs body for each message, and returns a `command:`
// for it, quoted for YAML. The body has $kind, $task, $candidate and $message, and the
// functions submit, approve and reject. Each message is also added to ~/SEAT.mail.
func (u *User) Script(name, body string) string {
	u.tb.Helper()
	path := filepath.Join(u.Home, "seats", name)
	u.Write(path, fmt.Sprintf(seatLoop, body))
	return fmt.Sprintf("%q", "exec "+proc.Quote(path))
}

// Pair is a rig file with a script owner and a script checker, followed by more.
func (u *User) Pair(owner, checker, more string) string {
	u.tb.Helper()
	return fmt.Sprintf("seats:\n  owner: {harness: script, command: %s}\n  checker: {harness: script, command: %s}\n%s\n",
		u.Script("owner", owner), u.Script("checker", checker), more)
}

// Up makes a repository with a rig file and one other file, and starts its rig.
func (u *User) Up(rigFile string) {
	u.tb.Helper()
	u.InitRepo(map[string]string{"rig.yaml": rigFile, "a.txt": "one\ntwo\nthree\n"})
	u.Rig("up", "-d")
}
