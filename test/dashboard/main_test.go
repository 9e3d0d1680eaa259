// Package dashboard drives the dashboard of the built binary by keys, in real tmux.
package dashboard

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"rig/test/sandbox"
	"rig/test/user"
	"rig/tmux"
)

func TestMain(m *testing.M) { sandbox.Main(m) }

// window is a person's terminal: a pane of a second tmux server, which the programs in it know nothing of.
type window struct {
	t    *testing.T
	u    *user.User
	name string
}

func openWindow(t *testing.T, u *user.User, name string, width, height int, line string) *window {
	t.Helper()
	w := &window{t, u, name}
	w.tmux("-f", "/dev/null", "new-session", "-d", "-s", name, "-x", fmt.Sprint(width), "-y", fmt.Sprint(height), "-c", u.Repo,
		"env", "-u", "TMUX", "-u", "TMUX_PANE", "TERM=xterm-256color", "/bin/sh", "-c", line+`; echo "back at the shell: $?"; exec cat`)
	return w
}

// dashboard opens `rig tui` at a common size.
func dashboard(t *testing.T, u *user.User) *window {
	t.Helper()
	w := openWindow(t, u, "window", 120, 40, "rig tui")
	w.see("Queue", " on main")
	return w
}

func (w *window) tmux(args ...string) string {
	w.t.Helper()
	return w.u.Tmux(append([]string{"-L", "windows"}, args...)...)
}

func (w *window) target() string { return "=" + w.name + ":" }

func (w *window) screen() string { return w.capture() }

func (w *window) colours() string { return w.capture("-e", "-N") }

func (w *window) capture(flags ...string) string {
	rows := strings.Split(w.tmux(append([]string{"display-message", "-p", "-t", w.target(), "#{pane_width}", ";", "capture-pane", "-p", "-t", w.target()}, flags...)...), "\n")
	width, _ := strconv.Atoi(rows[0])
	for i, row := range rows {
		rows[i] = tmux.ExpandTabs(row, width)
	}
	return strings.Join(rows[1:], "\n")
}

func (w *window) press(keys ...string) {
	w.t.Helper()
	w.tmux(append([]string{"send-keys", "-t", w.target(), "--"}, keys...)...)
}

func (w *window) write(text string) {
	w.t.Helper()
	w.tmux("send-keys", "-t", w.target(), "-l", "--", text)
}

// resize waits until the dashboard has drawn whole boxes at the new size.
func (w *window) resize(width, height int) {
	w.t.Helper()
	w.tmux("resize-window", "-t", w.target(), "-x", fmt.Sprint(width), "-y", fmt.Sprint(height))
	w.until(fmt.Sprintf("whole boxes at %dx%d", width, height), func(screen string) bool {
		rows := strings.Split(screen, "\n")
		return len(rows) == height && strings.Contains(rows[height-1], "? keys") && !slices.ContainsFunc(rows[2:height-1], func(row string) bool {
			return ansi.StringWidth(row) != width || strings.TrimRight(row, "│┃╮┓╯┛") == row
		})
	})
}

func (w *window) until(what string, done func(screen string) bool) (screen string) {
	w.t.Helper()
	arrived := false
	defer func() {
		if !arrived {
			w.t.Logf("the window shows:\n%s", screen)
		}
	}()
	w.u.Await(what, func() bool {
		screen = w.screen()
		return done(screen)
	})
	arrived = true
	return screen
}

// see waits until the window shows all the texts at once.
func (w *window) see(texts ...string) string {
	w.t.Helper()
	return w.until(fmt.Sprintf("%q on screen", texts), func(screen string) bool {
		for _, text := range texts {
			if !strings.Contains(screen, text) {
				return false
			}
		}
		return true
	})
}

func (w *window) lose(text string) {
	w.t.Helper()
	w.until(fmt.Sprintf("%q to leave the screen", text), func(screen string) bool { return !strings.Contains(screen, text) })
}

// fill opens a dialog with a key, and sends text through it.
func (w *window) fill(key, title, text string) {
	w.t.Helper()
	w.press(key)
	w.see(title)
	w.write(text)
	w.press("Enter")
	w.lose("━ " + title)
}

// confirm presses a key, and says yes to its question.
func (w *window) confirm(key, question string) {
	w.t.Helper()
	w.press(key)
	w.see(question)
	w.press("y")
	w.lose(question)
}

// mouse presses a button at the first place that shows text.
func (w *window) mouse(button int, text string) {
	w.t.Helper()
	before, _, _ := strings.Cut(w.see(text), text)
	x, y := len([]rune(before[strings.LastIndex(before, "\n")+1:]))+1, strings.Count(before, "\n")+1
	w.write(fmt.Sprintf("\x1b[<%d;%d;%dM", button, x, y))
}

const (
	leftButton = 0
	wheelUp    = 64
)

// puppets starts a rig whose owner and checker the test steers.
func puppets(t *testing.T, more string) (u *user.User, owner, checker *user.Puppet) {
	t.Helper()
	u = user.New(t)
	owner, checker = u.Puppet("owner"), u.Puppet("checker")
	u.Up(fmt.Sprintf("seats:\n  owner: {%s}\n  checker: {%[1]s}\n%s\n", user.PuppetSeat, more))
	return u, owner, checker
}
