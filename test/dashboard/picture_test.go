package dashboard

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"rig/rig"
	"rig/rig/api"
	"rig/test/model"
	"rig/test/picture"
	"rig/test/user"
)

var pictures = flag.String("pictures", "", "write a picture of each view into this `folder`")

const (
	datesBefore = "package dates\n\nimport \"time\"\n\n// Format writes t as an ISO 8601 date.\nfunc Format(t time.Time) string { return t.Format(time.DateOnly) }\n"
	reviewNotes = `The defect from the last round is gone.

**What I checked**

- ParseDate now returns the error from the time package, so "soon" is refused and no longer read as year 1.
- The result is in UTC whatever the machine's zone, which matches what Format writes.
- A date with a time, such as 2024-02-29T10:00, is refused. The task asks for dates only.
- 2023-02-29 is refused, and 2024-02-29 is accepted.
- Only dates.go has changed, and nothing else calls the new function yet.

**Opinions**

- The comment could say that the result is in UTC.

This review is from a scripted model.

Approved. I read the change and ran go vet on it.`
	parseDate = "\n// ParseDate reads an ISO 8601 date.\nfunc ParseDate(text string) (time.Time, error) {\n\t%s\n}\n"
)

// script plays both models. Each task's owner and reviewer act by its first words.
func script(ctx context.Context, r model.Request) model.Step {
	find := func(pattern string) string {
		return append(regexp.MustCompile(pattern).FindStringSubmatch(r.Prompt), "", "")[1]
	}
	dir, candidate := find(`Worktree: (.*)`), find(`Candidate: (\w+)`)
	write := func(file, content, message string) model.Step {
		return model.Sequence(r, model.WriteFile(filepath.Join(dir, file), content),
			model.Tool("submit", api.SubmitArgs{Message: message}), model.Say("Submitted: "+message+"."))
	}
	has := func(text string) bool { return strings.Contains(r.Prompt, text) }
	switch {
	case candidate != "" && has("ParseDate") && !has("ParseInLocation"):
		return model.Sequence(r, model.Tool("verdict", rig.Verdict{Candidate: candidate, Decision: rig.Reject, Summary: "Bad input is taken for a date.", Findings: []rig.Finding{
			{Kind: rig.Defect, File: "dates.go", Line: 10, Text: "The error is dropped.", Evidence: `ParseDate("soon") returns year 1 and no error.`},
		}}))
	case candidate != "":
		return model.Sequence(r, model.Shell("go vet ./..."), model.Tool("verdict", rig.Verdict{
			Candidate: candidate, Decision: rig.Approve, Summary: "It does what the task asks, and bad input is an error.", HowToVerify: "go vet ./...",
			Findings: []rig.Finding{{Kind: rig.Opinion, File: "dates.go", Line: 8, Text: "The comment could name the zone."}},
		}), model.Say(reviewNotes))
	case has("ParseDate") && has("Why it is back"):
		return write("dates.go", datesBefore+fmt.Sprintf(parseDate, "return time.ParseInLocation(time.DateOnly, text, time.UTC)"), "Add ParseDate")
	case has("ParseDate"):
		return write("dates.go", datesBefore+fmt.Sprintf(parseDate, "t, _ := time.Parse(time.DateOnly, text)\n\treturn t, nil"), "Add ParseDate")
	case has("README"):
		return write("README.md", "# dates\n\nReads and writes dates.\n", "Add a README")
	case has("week numbers"):
		return model.Sequence(r, model.Tool("ask", api.AskArgs{Question: "Should a week start on Monday, as in ISO 8601, or follow the locale?"}))
	case has("durations") && len(r.Results) == 0:
		return model.WriteFile(filepath.Join(dir, "duration.go"), "package dates\n\nimport \"time\"\n\n// Day is the length of P1D.\nconst Day = 24 * time.Hour\n")
	case has("durations"):
		return model.Say("Next, the parser.").After(ctx.Done())
	}
	return model.Say("Noted.")
}

// TestEveryViewWithTheRealHarnesses also takes the README's screenshot: see scripts/screenshot.
func TestEveryViewWithTheRealHarnesses(t *testing.T) {
	t.Parallel()
	u, server := user.New(t), model.Serve(t, script)
	u.WithGo()
	u.WithClaude(server.URL)
	u.WithCodex(server.URL)
	u.InitRepo(map[string]string{
		"go.mod": "module dates\n\ngo 1.24\n", "dates.go": datesBefore,
		"rig.yaml": "name: dates\nseats:\n  owner: {harness: codex}\n  checker: {harness: claude, model: opus}\nchecks: [go vet ./..., go test ./...]\n",
	})
	u.Rig("up", "-d")
	u.Rig("wait", u.Rig("send", "Add a README"))
	u.Rig("land", "T1")
	u.Rig("wait", u.Rig("send", "Add ParseDate, for ISO 8601 dates"))
	for _, text := range []string{"Format week numbers", "Parse durations such as P1DT2H", "Cache time zone look-ups"} {
		u.Rig("send", text)
	}
	server.Await(t, func(r model.Request) bool { return strings.Contains(r.Prompt, "durations") && len(r.Results) == 1 })

	w := dashboard(t, u)
	for _, size := range [][2]int{{80, 24}, {200, 50}, {120, 40}} {
		w.resize(size[0], size[1])
		take := func(view string, shows ...string) {
			t.Helper()
			w.see(append(shows, "! 1 NEEDS YOU")...)
			w.picture(fmt.Sprintf("%s-%dx%d", view, size[0], size[1]), size[0], size[1])
		}
		w.mouse(leftButton, "T2 -")
		// In 24 rows, Claude Code's input box and status line may leave no room for its last words.
		if size[1] > 24 {
			w.see("Approved. I read")
		}
		take("output", "▸T2", "▸checker", "❯", "1 landed")
		w.press("2")
		take("review", "Checks", "go vet ./...")
		w.press("3")
		take("diff", "+func ParseDate", "└ opinion")
		w.press("p")
		take("interdiff", "└ defect The error is dropped.")
		w.press("p", "4")
		take("inbox", "▸I1", "follow the")
		w.press("a")
		take("answer", "Answer I1")
		w.press("Escape")
		w.lose("Answer I1")
		w.press("5")
		take("log", "timeline")
		w.press("T")
		take("tiles", "all seats", "❯", "› ")
		w.press("T", "?")
		take("keys", "Write a task")
		w.press("?")
		w.mouse(leftButton, "T4 -")
		take("working", "▸T4", "Working")
	}

	w.confirm("i", "Interrupt owner?")
	w.see("! 2 NEED YOU", "○ idle")
	w.mouse(leftButton, "T2 -")
	w.press("t")
	w.see("Typing into checker", "❯")
	w.write("typed by a person")
	w.see("typed by a person")
	w.picture("typing-120x40", 120, 40)
	w.press("Enter")
	server.Await(t, func(r model.Request) bool { return r.Vendor == model.Claude && r.Prompt == "typed by a person" })
	w.see("Noted.")
	w.press("C-q")
	w.lose("Typing into")

	// Claude Code keeps its own scrollback, which the page keys reach.
	w.press("1")
	w.press("1")
	w.until("the start of the conversation", func(screen string) bool {
		w.press("PPage")
		return strings.Contains(screen, "Claude Code v")
	})
}

func (w *window) picture(name string, width, height int) {
	if *pictures == "" {
		return
	}
	// A seat redraws a moment after its pane has been resized.
	<-time.After(500 * time.Millisecond)
	screen := w.colours()
	for suffix, theme := range map[string]picture.Theme{".svg": picture.Dark, "-light.svg": picture.Light} {
		if err := os.WriteFile(filepath.Join(*pictures, name+suffix), []byte(picture.SVG(screen, width, height, theme)), 0o600); err != nil {
			w.t.Fatal(err)
		}
	}
}
