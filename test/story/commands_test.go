package story

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rig/proc"
	"rig/rig"
	"rig/test/user"
)

// wantNothingStarted runs `rig up`, which must fail with one line and leave no trace.
func wantNothingStarted(t *testing.T, u *user.User, code int, parts ...string) {
	t.Helper()
	result := u.Try("up", "-d")
	has(t, result.Stderr, parts...)
	equal(t, "exit", result.Exit, code)
	equal(t, "lines in "+result.Stdout+result.Stderr, strings.Count(result.Stdout+result.Stderr, "\n"), 1)
	equal(t, "state folder made", exists(stateRoot(u)), false)
	equal(t, "processes", len(u.Processes()), 0)
}

func TestWhatIsMissingGetsOneSentenceAndTheNextStep(t *testing.T) {
	u := begin(t)
	wantNothingStarted(t, u, 1, "not in a git repository", "git init")
	u.InitRepo(nil)
	u.Refused(1, "rig up", "ps")
	u.Refused(1, "rig up", "send", "A task")
	wantNothingStarted(t, u, 1, "no coding agent", "npm install", "rig demo")
	u.Write("rig.yaml", "seats:\n  owner: {harness: codex}\n  checker: {harness: claude}\n")
	wantNothingStarted(t, u, 1, "needs `codex`", "npm install")
	u.Write("rig.yaml", lonePuppet+"chekcs: [make]\n")
	wantNothingStarted(t, u, 2, "rig.yaml:3", `"checks"`)
	u.Refused(2, "other.yaml", "up", "other.yaml")
	u.Write("rig.yaml", lonePuppet)
	u.Env = u.Env.With("RIG_HOME", filepath.Join(u.Root, "a:b"))
	wantNothingStarted(t, u, 1, "colon", "RIG_HOME")
	u.Env = u.Env.Without("RIG_HOME")
	must(t, os.Remove(filepath.Join(u.Bin, "tmux")))
	u.Env = u.Env.With("PATH", u.Bin)
	wantNothingStarted(t, u, 1, "tmux is not installed", "install tmux")
}

func TestJSONHasTheDocumentedFieldsAndEmptyListsAreLists(t *testing.T) {
	u := begin(t)
	u.Up(u.Pair(user.Writer, `[ "$kind" = review ] && reject`, "rounds: 1\nchecks: ['true']"))
	for _, list := range [][]string{{"queue", "list"}, {"queue", "list", "--all"}, {"inbox"}} {
		equal(t, "empty list", u.Rig(append(list, "--json")...), "[]")
	}
	fields := func(object any, names string) {
		t.Helper()
		if list, ok := object.([]any); ok {
			object = list[0]
		}
		for name := range strings.FieldsSeq(names) {
			if object.(map[string]any)[name] == nil {
				t.Errorf("no field %s in %v", name, object)
			}
		}
	}
	u.Rig("send", "--level", "3", "Write it")
	u.Refused(3, `"state":"needs_you"`, "wait", "T1", "--json")
	const row = "id title state level seat round candidate"
	task := user.JSON[map[string]any](u, "show", "t1")
	fields(task, row+" text base landed reason")
	fields(task["checks"], "command candidate passed")
	fields(task["reviews"], "seat candidate decision findings")
	fields(user.JSON[any](u, "queue", "list"), row)
	fields(user.JSON[any](u, "ps"), "seat role harness state task session pid dir")
	fields(user.JSON[any](u, "inbox"), "id kind task seat text")
	fields(user.JSON[any](u, "log"), "time kind task seat text")
	fields(user.JSON[any](u, "capture", "owner"), "seat text")
	equal(t, "level", task["level"], any(3.0))

	u.Rig("send", "--after", "T1", "Later")
	has(t, u.Rig("show", "T2", "--json"), `"checks":[]`, `"reviews":[]`)
	u.Rig("cancel", "T2")
	equal(t, "unfinished", len(user.JSON[[]any](u, "queue", "list")), 1)
	equal(t, "all", len(user.JSON[[]any](u, "queue", "list", "--all")), 2)
}

func TestMistakesAreUsageErrorsAndQueueNothing(t *testing.T) {
	u := begin(t)
	puppets(u, "")
	for line, said := range map[string]string{
		"send":                          "task is missing",
		"send owner":                    "is a seat, not a task",
		"send ownr hello":               `Did you mean "owner"`,
		"send fix it":                   "one pair of quotes",
		"send owner hello there":        "one argument too many",
		"send owner@nowhere hello":      "no rig named",
		"send --level 4 task":           "Use 1, 2 or 3",
		"send --level 1 owner hello":    "are for tasks",
		"send --template bugfx task":    `Did you mean "bugfix"`,
		"send --after T9 task":          "no task T9",
		"send --file nowhere":           "cannot be read",
		"send --file /dev/zero":         "1 MB",
		"send -":                        "is empty",
		"show banana":                   "not a task id",
		"land":                          "argument is missing",
		"ps --jsn":                      "unknown flag",
		"lnad T1":                       "land",
		"queue lst":                     "lst",
		"capture nobody":                "The seats are: owner, checker",
		"wait T1 --timeout soon":        "--timeout",
		"adapters --harness typewriter": "The harnesses are",
	} {
		u.Refused(2, said, strings.Fields(line)...)
	}
	endless := u.Run("sh", "-c", "yes | rig send -")
	has(t, endless.Stderr, "1 MB")
	equal(t, "exit", endless.Exit, 2)
	u.Refused(1, "no task T1", "show", "T1")
	u.Refused(1, "no task T1", "log", "T1")
}

func TestTaskTextIsTheSameHoweverItWasSavedAndCannotSteerTheTerminal(t *testing.T) {
	u := begin(t)
	owner, _ := puppets(u, "")
	u.Write("task.md", "\uFEFF# Add dates\r\n\r\nAs ISO 8601.\r\n")
	u.Rig("send", "--file", "task.md")
	task := u.Task("T1")
	equal(t, "title", task.Title, "Add dates")
	equal(t, "text", task.Text, "# Add dates\n\nAs ISO 8601.")
	has(t, owner.Next(rig.KindImplement).Text, task.Text)

	const loud = "Red \x1b[31m\x1b]0;title\a\u009b2J\rtext\nmore"
	u.Rig("send", loud)
	owner.Do(user.Call("ask", `{"question": "Red \u001b[2J"}`))
	for _, look := range [][]string{{"queue", "list"}, {"show", "T2"}, {"log"}, {"inbox"}} {
		out := u.Rig(look...)
		has(t, out, "Red")
		lacks(t, out, "\x1b", "\a", "\u009b", "\r")
	}
	equal(t, "text in JSON", u.Task("T2").Text, loud)

	largest := strings.Repeat("<", rig.MaxText)
	u.Write("task.md", largest)
	equal(t, "the largest task is whole", u.Task(u.Rig("send", "--file", "task.md")).Text == largest, true)
}

func TestCommandsFindTheirRigFromAnyFolderAndSeatsFromAnywhere(t *testing.T) {
	u := begin(t)
	aide := u.Puppet("aide")
	u.Up("name: shop\n" + lonePuppet)
	u.Refused(1, "no owner", "send", "A task")
	u.Write("deep/er/file", "")
	for _, u.Repo = range []string{u.Path("deep/er"), u.Seat("aide").Dir} {
		has(t, u.Rig("ps"), "aide")
	}
	u.Repo = u.Home
	u.Rig("send", "aide@shop", "Hello")
	equal(t, "message", aide.Next(rig.KindMessage).Text, "Hello")
	u.Refused(1, "not in a git repository", "send", "aide", "Hello")
}

func TestEveryCommandsHelpHasAnExample(t *testing.T) {
	u := begin(t)
	listed := regexp.MustCompile(`(?m)^  ([a-z]+) +[A-Z]`)
	seen := 0
	for todo := []string{""}; len(todo) > 0; todo, seen = todo[1:], seen+1 {
		help := u.Rig(append(strings.Fields(todo[0]), "--help")...)
		has(t, help, "Examples:\n")
		for _, match := range listed.FindAllStringSubmatch(help, -1) {
			if name := match[1]; name != "help" && name != "completion" {
				todo = append(todo, todo[0]+" "+name)
			}
		}
	}
	if seen < 25 {
		t.Errorf("found only %d commands", seen)
	}
}

func TestAdaptersPrintsAndChecksTheContract(t *testing.T) {
	u := begin(t)
	has(t, u.Rig("adapters"), "claude", "codex", "terminal", "script", "No violations.")
	report := user.JSON[struct {
		Valid                          bool
		Capabilities, Events, Adapters []any
	}](u, "adapters", "--harness", "script")
	equal(t, "valid", report.Valid, true)
	equal(t, "sizes", [3]int{len(report.Capabilities), len(report.Events), len(report.Adapters)}, [3]int{11, 10, 1})
}

func TestTheDemoLandsItsTaskAndLeavesNothing(t *testing.T) {
	u := begin(t)
	// The demo makes a home of its own, which tmux is made to give away.
	link := filepath.Join(u.Bin, "tmux")
	tmux, err := os.Readlink(link)
	must(t, err)
	must(t, os.Remove(link))
	u.Write(link, "#!/bin/sh\necho \"$HOME\" > "+proc.Quote(filepath.Join(u.Home, "scratch"))+"\nexec "+proc.Quote(tmux)+" \"$@\"\n")

	has(t, u.Rig("demo"), "scripted", "check_failed", "rejected", "landed")
	scratch := strings.TrimSpace(homeFile(u, "scratch"))
	has(t, scratch, "rig-demo-")
	equal(t, "folders left", exists(scratch) || exists(stateRoot(u)), false)
	u.Await("the demo's processes to end", func() bool { return !strings.Contains(u.Run("ps", "-Aww", "-o", "args").Stdout, scratch) })

	// Its first line comes just before it starts the team.
	demo := u.Command("rig", "demo")
	out, err := demo.StdoutPipe()
	must(t, err)
	must(t, demo.Start())
	_, err = out.Read(make([]byte, 1))
	must(t, errors.Join(err, demo.Process.Signal(os.Interrupt)))
	_ = demo.Wait()
	equal(t, "the exit on Ctrl-C", demo.ProcessState.ExitCode(), 130)
	scratch = strings.TrimSpace(homeFile(u, "scratch"))
	equal(t, "folders left", exists(scratch), false)
	u.Await("the demo's processes to end", func() bool { return !strings.Contains(u.Run("ps", "-Aww", "-o", "args").Stdout, scratch) })
}
