package tmux

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rig/test/sandbox"
)

func TestMain(m *testing.M) { sandbox.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, w *sandbox.World, in Pane, session, dir string, argv ...string) Pane {
	t.Helper()
	pane, err := Server{Env: w.Env}.Start(t.Context(), in, Program{Session: session, Title: "#(exit)", Dir: dir, Argv: argv, Remain: true})
	must(t, err)
	return pane
}

func TestFoldersAndArgumentsStayLiteralAndARestartKeepsThePane(t *testing.T) {
	t.Parallel()
	w := sandbox.New(t)
	dir := filepath.Join(w.Root, "é #{pid} #[x] ##;")
	must(t, os.Mkdir(dir, 0o700))
	first := start(t, w, Pane{}, "a", dir, "sh", "-c", `echo "$PWD|$0"; cat`, "#S;")
	w.AwaitScreen(first.ID, dir+"|#S;")
	second := start(t, w, first, "a", dir, "sh", "-c", `echo "again $PWD"; cat`)
	w.AwaitScreen(first.ID, "again "+dir)
	if second.ID != first.ID || second.PID == first.PID {
		t.Errorf("%+v was restarted as %+v", first, second)
	}
}

func TestScrollbackIsRaisedForRigsSessionsAloneAndNeverLowered(t *testing.T) {
	t.Parallel()
	w := sandbox.New(t)
	limit := func(session string) string {
		pane := start(t, w, Pane{}, session, w.Root, "env", "cat")
		return w.Tmux("display-message", "-p", "-t", pane.ID, "#{history_limit} #{session_windows} #{window_width}")
	}
	if got, global := limit("a"), w.Tmux("show-options", "-gv", "history-limit"); got != "10000 1 120" || global != "2000" {
		t.Errorf("lines, windows and width are %s, and the user's sessions get %s lines", got, global)
	}
	w.Tmux("set-option", "-g", "history-limit", "30000", ";", "set-option", "-g", "base-index", "1")
	if got := limit("b"); got != "30000 1 120" {
		t.Errorf("lines, windows and width are %s", got)
	}
}

func TestAPaneThatIsGoneNeverStandsForAnother(t *testing.T) {
	t.Parallel()
	w := sandbox.New(t)
	other := start(t, w, Pane{}, "api-worker", w.Root, "env", "cat")
	gone := other
	gone.Session = "api"
	for _, pane := range []Pane{gone, {Server: other.Server}} {
		if pane.Exists(t.Context()) || pane.Paste(t.Context(), "x") == nil || pane.Press(t.Context(), "x") == nil || pane.Kill(t.Context()) == nil {
			t.Errorf("%+v reached a pane", pane)
		}
	}
	if !other.Exists(t.Context()) {
		t.Error("the other pane is gone")
	}
}

func TestAPasteMayBeLargerThanACommand(t *testing.T) {
	t.Parallel()
	w := sandbox.New(t)
	pane := start(t, w, Pane{}, "a", w.Root, "sh", "-c", "stty raw -echo; echo ready; head -c 100000 > got; echo full; cat")
	w.AwaitScreen(pane.ID, "ready")
	text := strings.Repeat("-#{x} é; ", 10000)
	must(t, pane.Paste(t.Context(), text))
	w.AwaitScreen(pane.ID, "full")
	if w.Read(filepath.Join(w.Root, "got")) != text {
		t.Error("the text has changed on the way")
	}
}

func TestAScreenHasOneCellForEachColumnThatATabPassesOver(t *testing.T) {
	t.Parallel()
	w := sandbox.New(t)
	pane := start(t, w, Pane{}, "a", w.Root, "sh", "-c", `printf '%0114d\t|\n\033[31m界\tb\t> ' 0; cat`)
	w.AwaitScreen(pane.ID, ">")
	screen, err := pane.Screen(t.Context())
	must(t, err)
	if want := strings.Repeat("0", 114) + "     |\n界      b       >"; screen.Text() != want || screen.CursorX != 18 {
		t.Errorf("got %q with the cursor at %d, want %q", screen.Text(), screen.CursorX, want)
	}
}

func TestAWatcherFollowsTheScreen(t *testing.T) {
	t.Parallel()
	w := sandbox.New(t)
	folder := w.Root + "/50% #(x) it's"
	w.Write(folder+"/made", "")
	pane := start(t, w, Pane{}, "a", w.Root, "env", "cat")
	ctx, cancel := context.WithTimeout(t.Context(), sandbox.Patience)
	defer cancel()
	watcher := NewWatcher()
	err := watcher.Watch(ctx, pane, folder, func(s Screen) {
		switch {
		case s.Width == 40 && len(s.Rows) == 10:
			cancel()
		case s.Text() == "":
			must(t, pane.Press(ctx, "a"))
		default:
			must(t, pane.Resize(ctx, 40, 10))
			watcher.Refresh()
		}
	})
	if !errors.Is(ctx.Err(), context.Canceled) {
		t.Errorf("it ended with %v before it had seen the key and the resize", err)
	}
}

// It crashes tmux 3.3a, and every session of the user's with it, if it is done the plain way.
func TestTheServerSurvivesAPasteIntoAnEndedProgram(t *testing.T) {
	t.Parallel()
	w := sandbox.New(t)
	pane := start(t, w, Pane{}, "a", w.Root, "env", "true")
	sandbox.Eventually(t, "the program's end", func() bool { return w.Tmux("display-message", "-p", "-t", pane.target(), "#{pane_dead}") == "1" })
	if err := pane.Paste(t.Context(), "text"); err == nil || w.Tmux("list-buffers") != "" {
		t.Fatalf("the paste gave %v, and left %q", err, w.Tmux("list-buffers"))
	}
}

func TestTheUsersHooksNeitherStopAStartNorAreLost(t *testing.T) {
	t.Parallel()
	for hook, action := range map[string]string{
		"after-new-window":  `command-prompt -p name: "rename-window '%%'"`,
		"after-new-session": `command-prompt -p name: "rename-session '%%'"`,
	} {
		w := sandbox.New(t)
		w.Tmux("new-session", "-d", "-s", "own", "cat", ";", "set-hook", "-g", hook, action)
		pane := start(t, w, Pane{}, "a", w.Root, "sh", "-c", "echo started; cat")
		w.AwaitScreen(pane.ID, "started")
		if panes, own := w.Tmux("list-panes", "-s", "-t", "=a:", "-F", "#{pane_id}"), w.Tmux("show-hooks", "-t", "=a:"); panes != pane.ID || own != "" {
			t.Errorf("under %s, the session has the panes %q and the hooks %q", hook, panes, own)
		}
	}
}
