package adapters_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"rig/adapters/all"
	"rig/proc"
	"rig/rig"
	"rig/rig/api"
	"rig/test/model"
	"rig/test/sandbox"
	"rig/test/user"
)

func TestMain(m *testing.M) {
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "300") // the command line overrides them
	sandbox.Main(m)
}

// A subject's program starts a child that leaves its session when it hears spawnCue.
const (
	spawnCue = "start-a-child"
	spawn    = "node child.js"
	child    = `require("child_process").spawn("sleep", ["987654"], {detached: true, stdio: "ignore"}).unref()`
)

// subject sets a harness up. It returns the seat's keys, and a way to read all that its program has been told.
type subject func(*testing.T, *user.User) (keys string, heard func() string)

var subjects = map[rig.Harness]subject{
	rig.HarnessClaude: agent((*sandbox.World).WithClaude, "allow: ["+spawn+"]"),
	// Its sandbox would end the child by itself.
	rig.HarnessCodex: agent((*sandbox.World).WithCodex, "access: full"),
	rig.HarnessTerminal: func(_ *testing.T, u *user.User) (string, func() string) {
		u.Write(filepath.Join(u.Home, "prompt"), fmt.Sprintf(`#!/bin/sh
while printf '> ' && IFS= read -r line; do
  printf '%%s\n' "$line" >> "$HOME/heard"
  [ "$line" != %s ] || %s
done
`, spawnCue, spawn))
		return "command: exec ~/prompt", reader(filepath.Join(u.Home, "heard"))
	},
	rig.HarnessScript: func(_ *testing.T, u *user.User) (string, func() string) {
		command := u.Script("solo", fmt.Sprintf("case $message in *%s*) %s ;; esac", spawnCue, spawn))
		mail := reader(filepath.Join(u.Home, "solo.mail"))
		return "command: " + command, func() string { return strings.ReplaceAll(mail(), `\n`, "\n") }
	},
}

func agent(install func(*sandbox.World, string, ...sandbox.Option), keys string) subject {
	return func(t *testing.T, u *user.User) (string, func() string) {
		server := model.Serve(t, func(_ context.Context, r model.Request) model.Step {
			if strings.Contains(r.Prompt, spawnCue) {
				return model.Sequence(r, model.Shell(spawn))
			}
			return model.Say("done")
		})
		install(u.World, server.URL)
		return keys, func() string {
			requests := append([]model.Request{{}}, server.Requests()...)
			return strings.Join(requests[len(requests)-1].Prompts, "\n")
		}
	}
}

func reader(path string) func() string {
	return func() string {
		text, _ := os.ReadFile(path) // missing until the first message
		return string(text)
	}
}

func TestEveryAdapter(t *testing.T) {
	t.Parallel()
	for _, adapter := range all.Adapters() {
		contract := adapter.Contract()
		t.Run(string(contract.Harness), func(t *testing.T) {
			t.Parallel()
			setUp, ok := subjects[contract.Harness]
			if !ok {
				t.Fatal("this adapter has no entry in subjects")
			}
			u := user.New(t)
			keys, heard := setUp(t, u)
			u.InitRepo(map[string]string{
				"rig.yaml": fmt.Sprintf("seats:\n  solo: {harness: %s, role: none, %s}\n", contract.Harness, keys),
				"child.js": child,
			})
			if said := u.Rig("up", "-d"); !strings.Contains(said, "solo: ready") {
				t.Fatalf("rig up said:\n%s", said)
			}
			hear := func(text string) {
				t.Helper()
				u.Await(fmt.Sprintf("the program to hear %q", text), func() bool { return strings.Contains(heard(), text) })
				u.Await("the seat to rest", func() bool { seat := u.Seat("solo"); return seat.State == rig.SeatIdle && seat.Mail == 0 })
			}

			const lines = "first line\n\n  third line, é 日本\nlast line"
			if told := user.JSON[api.Told](u, "send", "solo", lines); told.State.Taken() && (told.State == rig.MailDelivered) != contract.Receipts {
				t.Errorf("with receipts %v: %s", contract.Receipts, told)
			}
			hear(lines)
			var notes []string
			for i := range 5 {
				notes = append(notes, "note-"+strconv.Itoa(i))
				u.Rig("send", "solo", notes[i])
			}
			hear(notes[4])

			if err := syscall.Kill(u.Seat("solo").PID, syscall.SIGKILL); err != nil {
				t.Fatal(err)
			}
			u.Await("the restart", func() bool { return strings.Contains(u.Rig("log"), "started") })
			notes = append(notes, "note-8")
			u.Rig("send", "solo", "note-8")
			hear("note-8")
			u.Await("the receipt", func() bool { return u.Seat("solo").Mail == 0 })
			u.Tmux("kill-session", "-t", u.Pane("solo"))
			u.AwaitItem(rig.NeedRestart)
			notes = append(notes, "note-9")
			if told := user.JSON[api.Told](u, "send", "solo", "note-9"); told.State != rig.MailQueued || u.Seat("solo").Mail != 1 {
				t.Errorf("to a dead seat: %s, %+v", told, u.Seat("solo"))
			}
			u.Rig("up", "-d")
			hear("note-9")
			if got := regexp.MustCompile(`note-\d`).FindAllString(heard(), -1); !slices.Equal(got, notes) {
				t.Errorf("the program has heard %q", got)
			}

			u.Rig("send", "solo", spawnCue)
			u.Await("the child", func() bool {
				return slices.ContainsFunc(u.Processes(), func(p sandbox.Process) bool { return slices.Contains(p.Argv, "987654") })
			})
			running := map[proc.ID][]string{}
			for _, p := range u.Processes() {
				if id, alive := proc.Identify(p.PID); alive && len(p.Argv) > 0 && filepath.Base(p.Argv[0]) != "tmux" {
					running[id] = p.Argv
				}
			}
			u.Rig("down")
			for id, argv := range running {
				if id.Alive() {
					t.Errorf("%q has outlived the rig", argv)
				}
			}
		})
	}
}
