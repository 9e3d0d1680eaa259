package store

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rig/rig"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// database makes a file from SQL, without this package's help.
func database(t *testing.T, script string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rig.db")
	db, err := sql.Open("sqlite", path)
	must(t, err)
	_, err = db.Exec("PRAGMA journal_mode = WAL;" + script)
	must(t, errors.Join(err, db.Close()))
	return path
}

func open(t *testing.T, path string) *Store {
	t.Helper()
	s, err := Open(path)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func TestANewDatabaseGetsEveryMigrationAndKeepsOnlyWholeTransactions(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a ?#%.db")
	s := open(t, path)
	must(t, s.SaveTask(rig.Task{ID: 1, UUID: "kept"}))
	if s.Atomically(func(tx *Store) error {
		return errors.Join(tx.SaveTask(rig.Task{ID: 2, UUID: "lost"}), tx.SaveText(3, "of no task"))
	}) == nil {
		t.Error("a text without a task was stored")
	}
	s = open(t, path)
	files, _ := fs.Glob(migrations, "migrations/*.sql")
	if version, err := one[int](s, "PRAGMA user_version"); version != len(files) {
		t.Errorf("format %d, %v", version, err)
	}
	if next, err := s.NextTaskID(); next != 2 {
		t.Errorf("the next task is %s, %v", next, err)
	}
}

func TestANewerFormatIsRefusedUntouched(t *testing.T) {
	path := database(t, "CREATE TABLE future (x); PRAGMA user_version = 999")
	before, err := os.ReadFile(path)
	must(t, err)
	if _, err := Open(path); err == nil || !strings.Contains(err.Error(), "Upgrade rig") {
		t.Errorf("got %v", err)
	}
	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
		t.Error("the file has changed")
	}
}

func TestExaminingLeavesAnOlderFormatToItsDaemon(t *testing.T) {
	dump, err := os.ReadFile(filepath.Join("testdata", "format-3.sql"))
	must(t, err)
	path := database(t, string(dump))
	before, err := os.ReadFile(path)
	must(t, errors.Join(err, Examine(path)))
	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
		t.Error("the file has changed")
	}
}

// holds reports whether now has all that the JSON value was had.
func holds(now, was any) bool {
	switch was := was.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for key, value := range was {
			if !holds(fields[key], value) {
				return false
			}
		}
		return true
	case []any:
		items, _ := now.([]any)
		for i, item := range was {
			if i >= len(items) || !holds(items[i], item) {
				return false
			}
		}
		return true
	}
	return now == was
}

// survives checks that value, as it was read, has all that the query's JSON has.
func survives(t *testing.T, s *Store, value any, query string, args ...any) {
	t.Helper()
	stored, err := first(documents[any](s, query, args...))
	must(t, err)
	data, _ := json.Marshal(value)
	var read any
	must(t, json.Unmarshal(data, &read))
	if !holds(read, stored) {
		t.Errorf("%v was read as %s", stored, data)
	}
}

// frozen opens a fixture, whose tasks are in these states. Every later release has to open it as it is.
func frozen(t *testing.T, name string, states ...rig.State) *Store {
	t.Helper()
	dump, err := os.ReadFile(filepath.Join("testdata", name))
	must(t, err)
	s := open(t, database(t, string(dump)))
	for i, state := range states {
		task, err := s.Task(rig.TaskID(i + 1))
		must(t, err)
		if text, _ := s.Text(task.ID); task.State != state || rig.Title(text) != task.Title {
			t.Errorf("%s is %s, with the text %q", task.ID, task.State, text)
		}
		survives(t, s, task, "SELECT doc FROM tasks WHERE id = ?", task.ID)
		survives(t, s, task.Summary(), "SELECT summary FROM tasks WHERE id = ?", task.ID)
	}
	if stats, err := s.Stats(); err != nil || len(stats) == 0 || !slices.Equal(stats.Pairings(), recounted(t, s)) {
		t.Errorf("the stats are %v, %v; want %v", stats.Pairings(), err, recounted(t, s))
	}
	var config struct{ Spec rig.Spec }
	must(t, s.LoadConfig(&config))
	survives(t, s, config.Spec, "SELECT doc -> 'spec' FROM config")
	return s
}

func TestFormat4OpensWhole(t *testing.T) {
	stats, err := frozen(t, "format-4.sql", rig.Landed, rig.Ready).Stats()
	if got := stats.Pairings(); err != nil || len(got) != 1 || got[0].Tasks != 2 || got[0].Owner != "owner" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestFormat3OpensWhole(t *testing.T) {
	s := frozen(t, "format-3.sql", rig.Landed, rig.NeedsYou, rig.NeedsYou, rig.Planning)
	var config struct{ Spec rig.Spec }
	var allowed []string
	landed, landedErr := s.Task(1)
	active, activeErr := s.ActiveTasks()
	inbox, inboxErr := s.Inbox()
	used, usedErr := s.Usage(1)
	daily, dailyErr := s.UsageSince("2027-01-02")
	must(t, errors.Join(landedErr, activeErr, inboxErr, usedErr, dailyErr, s.LoadConfig(&config), s.LoadSeat("", "allowed", &allowed)))
	held, paused, resumed := active[0], active[1], active[2]
	for _, c := range [][2]string{
		{fmt.Sprintln(landed.StepID(), rig.Short(landed.Head()), landed.Step.Checked, landed.Step.Extras[0].Path), "STEP-001 8b7bb56b48 true a.txt"},
		{fmt.Sprintln(held.Step.Waits, inbox[0].Task, inbox[0].Kind), "[STEP-003] T2 step"},
		{fmt.Sprintln(paused.Away(), paused.Handoff.Branch, inbox[1].Task, inbox[1].Kind), "true rig/T3 T3 handoff"},
		{fmt.Sprintln(resumed.Origin() != resumed.UUID, rig.Short(resumed.Arrival().Commit), resumed.Arrival().Harnesses), "true 8238e717fa [script]"},
		{fmt.Sprintln(allowed, config.Spec.Budget.Day, config.Spec.Seats[3].Covered().Harness), "[npm install] 200M tokens, $50.00 codex"},
		{fmt.Sprintln(used, daily), "[{owner 1200 800 300 0.25}] [{owner 1700 800 400 0.75}]"},
	} {
		if got := strings.TrimSpace(c[0]); got != c[1] {
			t.Errorf("got %s, want %s", got, c[1])
		}
	}
}

func TestFormat2OpensWhole(t *testing.T) {
	s := frozen(t, "format-2.sql", rig.Ready, rig.Ready, rig.Ready, rig.Done, rig.Triage, rig.Queued)
	task, err := s.Task(2)
	must(t, err)
	used, err := s.Usage(2)
	must(t, err)
	got := fmt.Sprintln(task.Parent, task.Plan.Status, task.Rules.Proof, task.Disputes[0].ID, task.Approved(), used[0].Input)
	if want := "T1 locked tests F1 true 1200\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestFormat1OpensWhole(t *testing.T) {
	s := frozen(t, "format-1.sql", rig.Landed, rig.Ready, rig.NeedsYou, rig.Cancelled, rig.Implementing, rig.Queued)
	var desk struct{ Key string }
	var run struct{ Harness string }
	active, activeErr := s.ActiveTasks()
	mail, _, mailErr := s.NextMessage("owner", false)
	inbox, inboxErr := s.Inbox()
	log, logErr := s.Log(1, 0, 1)
	must(t, errors.Join(activeErr, mailErr, inboxErr, logErr, s.LoadSeat("owner", "worktree", &desk), s.LoadSeat("owner", "run", &run)))
	got := fmt.Sprintln(len(active), mail.Text, inbox[0].Task, inbox[0].Text, log[0].Kind, run.Harness, strings.HasPrefix(desk.Key, active[2].UUID))
	if want := "4 Hello T3 Which zone? landed script true\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
	must(t, s.AddUsage(rig.Usage{Seat: "owner", Input: 1}))
	if used, err := s.Usage(5); len(used) != 1 {
		t.Errorf("the task under way used %v, %v", used, err)
	}
}
