package tui

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"rig/rig"
	"rig/rig/api"
)

var update = flag.Bool("update", false, "rewrite the table of keys in docs/dashboard.md")

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line overrides it
	os.Exit(m.Run())
}

// hostile is text that tries to leave its box or to steer the terminal.
func hostile() *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
		"word ", "界面", "🙂", "👩‍👩‍👧", "e\u0301", "\t", "\n", "\r", "\x1b[31m", "\x1b[44m", "\x1b[2J", "\x1b]0;title\a",
		"\x1b]52;c;eA==\x1b\\", "\x1b", "\u009b", "\u202e", "\x0e", strings.Repeat("x", 90),
	}), 0, 12), func(parts []string) string { return strings.Join(parts, "") })
}

// filled is a dashboard in which every text that comes from outside is hostile.
func filled(t *rapid.T) *model {
	text := func() string { return hostile().Draw(t, "text") }
	m := newModel(t.Context(), Options{})
	update := api.Update{Rig: api.RigInfo{Name: text(), Branch: text(), Up: true, Checks: []string{text()}}}
	for i := range rapid.IntRange(1, 12).Draw(t, "seats") {
		state := rapid.SampledFrom([]rig.SeatState{rig.SeatIdle, rig.SeatWorking, rig.SeatNeedsInput, rig.SeatExited}).Draw(t, "state")
		name := fmt.Sprint("seat-", i)
		update.Seats = append(update.Seats, api.SeatInfo{Seat: name, Role: rig.RoleOwner, State: state, Model: text(), Detail: text(), Waiting: text(), Mail: i % 2})
		m.output.take(map[string]screen{name: newScreen(api.Screen{Rows: strings.Split(text()+text(), "\n")})})
	}
	for i := range rapid.IntRange(0, 3).Draw(t, "tasks") {
		state := rapid.SampledFrom([]rig.State{rig.Queued, rig.Reviewing, rig.Ready, rig.NeedsYou, rig.Landed}).Draw(t, "state")
		update.Tasks = append(update.Tasks, rig.Summary{ID: rig.TaskID(i + 1), Title: text(), State: state, Stage: rig.StageReview, Candidate: "new"})
		update.Inbox = append(update.Inbox, rig.Item{ID: fmt.Sprint("I", i), Kind: rig.NeedQuestion, Text: text()})
		update.Log = append(update.Log, rig.Entry{Seq: int64(i + 1), Text: text()})
	}
	m.take(update)
	task, _ := m.queue.task()
	finding := rig.Finding{Kind: rig.Defect, File: "a.go", Line: 1, Text: text(), Evidence: text()}
	m.review.cache, m.review.task = map[layoutKey][]string{}, api.TaskInfo{
		Summary: task, Plan: &rig.Plan{Text: text(), Files: []string{text()}}, Proof: text(), Conclusion: text(), URL: text(), Authors: []string{"a"},
		Parts: []rig.Summary{{Title: text()}}, Text: text(), Reason: text(), Message: text(), Versions: []rig.Version{{Candidate: "old"}, {Candidate: "new"}},
		Checks:  []rig.Check{{Command: text(), Candidate: "new", Log: text()}, {Command: text(), Candidate: "old"}},
		Reviews: []rig.Review{{Candidate: "new", Summary: text(), Findings: []rig.Finding{finding, {File: text(), Text: text()}}}},
	}
	m.diff.view, m.diff.candidate = diffView{task: task.ID}, "new"
	m.diff.patch = parsePatch("diff --git a/a.go b/a.go\n@@ -1 +1 @@\n-" + text() + "\n+" + text() + "\ndiff --git " + text())
	m.notice = notice{text: text(), failed: rapid.Bool().Draw(t, "failed")}
	return m
}

func TestNoTextOrSizeBreaksABoxOrReachesTheTerminal(t *testing.T) {
	keys := strings.Fields("1 2 3 4 5 6 F T z ? j k G g tab esc n a c x L l ] f / enter")
	rapid.Check(t, func(t *rapid.T) {
		m := filled(t)
		for range 12 {
			m.width, m.height = rapid.IntRange(minWidth, 220).Draw(t, "width"), rapid.IntRange(minHeight, 60).Draw(t, "height")
			lines := strings.Split(m.View().Content, "\n")
			if len(lines) != m.height {
				t.Fatalf("%d rows on a screen of %d", len(lines), m.height)
			}
			for y, line := range lines {
				checkLine(t, line, m.width, y)
			}
			if rapid.Bool().Draw(t, "click") {
				m.input(tea.MouseClickMsg{X: rapid.IntRange(0, m.width-1).Draw(t, "x"), Y: rapid.IntRange(0, m.height-1).Draw(t, "y")})
			}
			m.dialog, m.terminal = nil, nil
			m.press(rapid.SampledFrom(keys).Draw(t, "key"))
		}
	})
}

func checkLine(t *rapid.T, line string, width, y int) {
	if got := ansi.StringWidth(line); got != width {
		t.Fatalf("row %d is %d wide, not %d: %q", y, got, width, line)
	}
	last := ansi.ResetStyle
	for rest := line; rest != ""; {
		text, cells, n, _ := ansi.DecodeSequence(rest, ansi.NormalState, nil)
		if rest = rest[n:]; cells == 0 && ansi.HasCsiPrefix(text) && strings.HasSuffix(text, "m") {
			last = text
		} else if rig.Harmless(text) != text || text == "\t" {
			t.Fatalf("row %d has %q: %q", y, text, line)
		}
	}
	if last != ansi.ResetStyle {
		t.Fatalf("row %d leaves %q open: %q", y, last, line)
	}
}

func TestColoursCarryOverRowsAndCloseOnEach(t *testing.T) {
	got := newScreen(api.Screen{Rows: []string{"a\x1b[31mb", "c\x1b[39md", "", ""}}).rows
	if want := []string{"a\x1b[31mb\x1b[m", "\x1b[31mc\x1b[md"}; !slices.Equal(got, want) {
		t.Fatalf("got %q", got)
	}
}

func TestAPatchIsReadLineForLine(t *testing.T) {
	content := rapid.SampledFrom([]string{"", "plain", "diff --git a/x b/x", "@@ -1 +1 @@", "-- a/x", "++ b/x", "index 1..2", "rename to y", "\\", "a binary file"})
	paths := rapid.SampledFrom([]string{"a.go", "with space/b c.txt", "é/界.md", "quo\"te", "tab\tname", "a b/b a"})
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		var want []patchLine
		names := rapid.SliceOfN(paths, 1, 3).Draw(t, "files")
		for file, name := range names {
			a, b := "a/"+name, "b/"+name
			if strings.ContainsAny(name, "\"\t") {
				a, b = fmt.Sprintf("%q", a), fmt.Sprintf("%q", b)
			}
			before, after := rapid.IntRange(1, 999).Draw(t, "before"), rapid.IntRange(1, 999).Draw(t, "after")
			fmt.Fprintf(&text, "diff --git %s %s\nindex 1..2 100644\n--- %[1]s\n+++ %[2]s\n@@ -%d,9 +%d,9 @@ f +1\n", a, b, before, after)
			for _, kind := range rapid.SliceOf(rapid.SampledFrom([]lineKind{lineSame, lineAdded, lineRemoved})).Draw(t, "lines") {
				line := patchLine{kind: kind, file: file, text: content.Draw(t, "content")}
				if kind != lineAdded {
					line.before, before = before, before+1
				}
				if kind != lineRemoved {
					line.after, after = after, after+1
				}
				want = append(want, line)
				fmt.Fprintf(&text, "%c%s\n", " +-"[kind-lineSame], line.text)
			}
		}
		got := parsePatch(text.String())
		for i, name := range names {
			if len(got.files) != len(names) || got.files[i].path != name {
				t.Fatalf("got the files %+v", got.files)
			}
		}
		if lines := slices.DeleteFunc(got.lines, func(l patchLine) bool { return l.kind < lineSame }); !slices.Equal(lines, want) {
			t.Fatalf("got %+v", lines)
		}
	})
}

func TestTheQueuePutsWhatNeedsTheUserFirstAndKeepsTheCursorOnItsTask(t *testing.T) {
	var q queuePane
	at := func(seconds int64) time.Time { return time.Unix(seconds, 0) }
	q.take([]rig.Summary{{ID: 1, State: rig.Landed, Updated: at(1)}, {ID: 2, State: rig.Queued, Rank: 9}, {ID: 3, State: rig.Queued, Rank: 3}, {ID: 4, State: rig.Checking}})
	q.choose(2)
	ready := q.take([]rig.Summary{{ID: 5, State: rig.Ready}, {ID: 6, State: rig.NeedsYou}, {ID: 7, State: rig.Cancelled, Updated: at(2)}})
	var order []rig.TaskID
	for _, task := range q.shown {
		order = append(order, task.ID)
	}
	if !slices.Equal(order, []rig.TaskID{6, 5, 4, 3, 2, 7, 1}) || q.shown[q.at].ID != 2 || !ready {
		t.Fatalf("got %v with the cursor on row %d; ready: %v", order, q.at, ready)
	}
}

// answering is a dashboard of 40x14 whose daemon gives one answer to every call.
func answering(t *testing.T, answer any) *model {
	m := newModel(t.Context(), Options{Client: api.Client{Dial: func(context.Context, api.Class, int) (net.Conn, error) {
		ours, theirs := net.Pipe()
		go func() {
			_ = json.NewDecoder(theirs).Decode(new(json.RawMessage))
			_ = json.NewEncoder(theirs).Encode(struct {
				Result any  `json:"result"`
				Last   bool `json:"last"`
			}{answer, true})
		}()
		return ours, nil
	}}})
	m.width, m.height = minWidth, minHeight
	m.take(api.Update{Rig: api.RigInfo{Up: true}, Tasks: []rig.Summary{{ID: 1, State: rig.Ready, Step: "STEP-001"}}})
	return m
}

func TestTheFooterCountsTheOldestWaitFromOneSecondOn(t *testing.T) {
	m := answering(t, []rig.Pairing{})
	shows := func(after time.Duration, want string) {
		t.Helper()
		m.now = m.now.Add(after)
		if got := ansi.Strip(m.footer()); !strings.HasPrefix(got, want) {
			t.Fatalf("want %q in the footer %q", want, got)
		}
	}
	first := m.press("6")
	shows(time.Second-1, " n new task")
	second := m.press("6")
	shows(time.Second+1, " Working… 2s")
	first().(change)(m)
	shows(0, " Working… 1s")
	second().(change)(m)
	shows(0, " n new task")
}

func TestNobodyVouchesForManualItemsThatTheyHaveNotSeen(t *testing.T) {
	m := answering(t, api.TaskInfo{Contract: &rig.StepRef{Reading: rig.Reading{Manual: append(slices.Repeat([]string{"An item."}, 9), "The last.")}}})
	// The question must not take the place of what they have begun to type meanwhile.
	late := m.press("L")
	m.press("n")
	if late().(change)(m); m.dialog.confirm {
		t.Fatal("the question has taken the keyboard")
	}

	m.dialog = nil
	m.press("L")().(change)(m)
	if screen := m.View().Content; strings.Contains(screen, "The last.") || m.dialog.answer(m, "y") != nil {
		t.Fatalf("a yes was taken at:\n%s", screen)
	}
	m.dialog.answer(m, "space")
	if screen := m.View().Content; !strings.Contains(screen, "The last.") || m.dialog.answer(m, "y") == nil {
		t.Fatalf("no yes was taken at:\n%s", screen)
	}
}

func TestTheManualHasTheTableOfKeys(t *testing.T) {
	const path, open, closed = "../docs/dashboard.md", "<!-- keys: go test ./tui -update -->\n", "\n<!-- end of keys -->"
	var table strings.Builder
	for _, section := range sections() {
		fmt.Fprintf(&table, "\n| %s | Does | As a command |\n|---|---|---|\n", section[0].section)
		for _, b := range section {
			if b.command != "" {
				b.command = "`" + b.command + "`"
			}
			fmt.Fprintf(&table, "| `%s` | %s | %s |\n", strings.Join(b.keys, "` `"), b.does, b.command)
		}
	}
	page, err := os.ReadFile(path)
	head, rest, _ := strings.Cut(string(page), open)
	have, tail, _ := strings.Cut(rest, closed)
	if err == nil && *update {
		have, err = table.String(), os.WriteFile(path, []byte(head+open+table.String()+closed+tail), 0o600)
	}
	if err != nil || have != table.String() {
		t.Fatalf("%s is out of date (%v): run go test ./tui -update", path, err)
	}
}
