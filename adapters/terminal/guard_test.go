package terminal

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"rig/tmux"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line overrides it
	os.Exit(m.Run())
}

// screenOf reads a picture in which ▌ is the cursor. Without one, the cursor is hidden.
func screenOf(picture string) tmux.Screen {
	before, after, shown := strings.Cut(picture, "▌")
	above := strings.Split(before, "\n")
	return tmux.Screen{
		Rows: strings.Split(before+after, "\n"), Width: 120,
		CursorX: ansi.StringWidth(above[len(above)-1]), CursorY: len(above) - 1, CursorShown: shown,
	}
}

const unsent = "there is unsent text on its input line"

func TestObstacle(t *testing.T) {
	for picture, want := range map[string]string{
		"▌":                             "",
		"output\n▌":                     "",
		"me@host:~/src$ ▌":              "",
		">>> ▌":                         "",
		"│ > ▌      │":                  "",
		"$ ▌         12:00":             "",
		"❯ ▌\x1b[2mTry this\x1b[m":      "",
		"➜ src ▌":                       "",
		"➜ src ls▌":                     unsent,
		"$ ls▌":                         unsent,
		"$ ▌ls":                         unsent,
		"$ cat >▌":                      unsent,
		"❯ why?▌":                       unsent,
		"日本▌":                           unsent,
		"❯ draft\nfooter":               unsent,
		"Password: ▌":                   asking,
		"Overwrite? [y/N] ▌":            asking,
		"Run it?\n❯ 1. Yes\n  2. No\n▌": asking,
	} {
		if got := obstacle(screenOf(picture), "➜ src"); got != want {
			t.Errorf("%q: got %q, want %q", picture, got, want)
		}
	}
}

func TestBarePrompt(t *testing.T) {
	for picture, want := range map[string]string{"➜ src ▌": "➜ src", "50% ❯▌": "50% ❯", "➜ src ls▌": "", "$ ls ▌": "", "▌": ""} {
		if got := barePrompt(screenOf(picture)); got != want {
			t.Errorf("%q: got %q, want %q", picture, got, want)
		}
	}
}

func TestADraftIsAnObstacleWhereverTheCursorIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		prompt := rapid.SampledFrom([]string{"$ ", "me@host:~# ", "❯ ", ">>> ", "➜ src "}).Draw(t, "prompt")
		draft := []rune(rapid.StringMatching(`[a-zé日?:.-]{1,8}( [a-z0-9>$?]{1,8}){0,3}`).Draw(t, "draft"))
		cursor := rapid.IntRange(0, len(draft)).Draw(t, "cursor")
		if prompt == "➜ src " && strings.ContainsAny(string(draft), promptEnds) {
			t.Skip("the draft cannot be told from a longer prompt")
		}
		picture := prompt + string(draft[:cursor]) + "▌" + string(draft[cursor:])
		if obstacle(screenOf(picture), strings.TrimSpace(prompt)) == "" {
			t.Fatalf("%q would be typed over", picture)
		}
	})
}
