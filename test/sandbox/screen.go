package sandbox

import (
	"fmt"
	"strings"
)

// Tmux is like Git, for this world's private tmux server.
func (w *World) Tmux(args ...string) string {
	w.tb.Helper()
	return w.output(tmux(args...)...)
}

// Screen returns the text that a pane shows, with wrapped lines joined.
func (w *World) Screen(target string) string {
	w.tb.Helper()
	return w.output(capture(target)...)
}

// AwaitScreen waits until the pane exists and shows text, and returns that screen.
func (w *World) AwaitScreen(target, text string) (screen string) {
	w.tb.Helper()
	Eventually(w.tb, fmt.Sprintf("%q on the screen of %s", text, target), func() bool {
		screen = w.Run(capture(target)...).Stdout
		return strings.Contains(screen, text)
	})
	return screen
}

// logScreens shows a failed test what was on every pane.
func (w *World) logScreens() {
	panes, _ := w.Command(tmux("list-panes", "-a", "-F", "#{pane_id} #{session_name}")...).Output()
	for line := range strings.Lines(string(panes)) {
		pane, session, _ := strings.Cut(strings.TrimSpace(line), " ")
		screen, _ := w.Command(capture(pane)...).Output()
		w.tb.Logf("screen of %s (%s):\n%s", session, pane, strings.TrimRight(string(screen), " \n"))
	}
}

func tmux(args ...string) []string { return append([]string{"tmux", "-u"}, args...) }

func capture(target string) []string { return tmux("capture-pane", "-p", "-J", "-t", target) }
