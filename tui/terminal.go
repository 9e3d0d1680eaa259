package tui

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"rig/rig/api"
)

// leaveKey comes back from a seat, whether it is inside the dashboard or in its own session.
const leaveKey = "ctrl+q"

// terminal is a tmux client of a seat's session, on a pty, drawn inside the output pane.
type terminal struct {
	seat   string
	client *exec.Cmd
	pty    *os.File
	// early holds what was typed before the client first drew; ended says why there is no client any more.
	early []tea.Msg
	live  bool
	ended string
	// drawing is set while the model has yet to be told of new output.
	drawing atomic.Bool

	mu       sync.Mutex
	emulator *vt.Emulator
}

// typeInto takes the keyboard at once, so that nothing typed while it connects is taken for a command.
func (m *model) typeInto(seat string) tea.Cmd {
	m.seats.pinned = seat
	m.show(&m.output, true)
	// On a small screen a program needs all the room that there is.
	m.zoomed = m.zoomed || m.width < wideScreen
	t := &terminal{seat: seat, emulator: vt.NewEmulator(m.tabBox().inner())}
	m.terminal = t
	return call(m, api.Locate, seat, func(m *model, session api.Session, err error) tea.Cmd {
		if m.terminal != t {
			return nil
		}
		if err == nil && session.Adopted {
			err = fmt.Errorf("%s is your own session, which typing here would resize. Leave with ctrl+q, and open it with o.", seat)
		}
		if err == nil {
			t.client = m.Embed(session)
			t.pty, err = pty.StartWithSize(t.client, size(m.tabBox().inner()))
		}
		if err != nil {
			t.ended = err.Error()
			return nil
		}
		go func() { _, _ = io.Copy(t.pty, t.emulator) }() // keys, and the emulator's replies
		return func() tea.Msg { return t.pump(m.send) }
	})
}

func size(width, height int) *pty.Winsize {
	return &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}
}

// pump feeds the emulator until the client ends.
func (t *terminal) pump(send func(tea.Msg)) tea.Msg {
	buffer := make([]byte, 32<<10)
	for {
		n, err := t.pty.Read(buffer)
		if err != nil {
			break
		}
		t.mu.Lock()
		_, _ = t.emulator.Write(buffer[:n]) // it takes any bytes
		t.mu.Unlock()
		if !t.drawing.Swap(true) {
			go send(change(func(m *model) tea.Cmd {
				t.drawing.Store(false)
				early := t.early
				t.early, t.live = nil, true
				for _, msg := range early {
					t.input(m, msg)
				}
				return nil
			}))
		}
	}
	_ = t.client.Wait()
	_ = t.pty.Close()
	if keys, ok := t.emulator.InputPipe().(io.Closer); ok {
		_ = keys.Close()
	}
	return change(func(*model) tea.Cmd {
		t.ended = "The connection to " + t.seat + " has ended."
		return nil
	})
}

func (m *model) leaveTerminal() {
	m.terminal.close()
	m.terminal, m.focus, m.zoomed = nil, &m.seats, false
}

// close ends the client, which leaves the seat as it is.
func (t *terminal) close() {
	if t != nil && t.pty != nil {
		_ = t.client.Process.Kill()
	}
}

func (t *terminal) input(m *model, msg tea.Msg) tea.Cmd {
	if key, ok := msg.(tea.KeyPressMsg); ok && (key.String() == leaveKey || key.String() == "esc" && t.ended != "") {
		m.leaveTerminal()
		return nil
	}
	if !t.live || t.ended != "" {
		t.early = append(t.early, msg)
		return nil
	}
	b := m.tabBox()
	inside := func(mouse tea.Mouse) uv.Mouse {
		return uv.Mouse{X: clamp(mouse.X-b.x-1, b.width-borders), Y: clamp(mouse.Y-b.y-1, b.height-borders), Button: mouse.Button, Mod: mouse.Mod}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		switch {
		case msg.String() == "shift+enter":
			t.emulator.SendText("\n")
		case msg.Text != "":
			t.emulator.SendText(msg.Text)
		default:
			t.emulator.SendKey(uv.KeyPressEvent{Code: msg.Code, Mod: msg.Mod})
		}
	case tea.PasteMsg:
		t.emulator.Paste(msg.Content)
	case tea.MouseWheelMsg:
		t.emulator.SendMouse(uv.MouseWheelEvent(inside(msg.Mouse())))
	case tea.MouseClickMsg:
		t.emulator.SendMouse(uv.MouseClickEvent(inside(msg.Mouse())))
	case tea.MouseReleaseMsg:
		t.emulator.SendMouse(uv.MouseReleaseEvent(inside(msg.Mouse())))
	}
	return nil
}

func (t *terminal) resize(width, height int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.pty != nil && (t.emulator.Width() != width || t.emulator.Height() != height) {
		t.emulator.Resize(width, height)
		_ = pty.Setsize(t.pty, size(width, height)) // it fails only for a client that has ended
	}
}

func (t *terminal) rows(width int) []string {
	if t.ended != "" {
		return hint(t.ended+" Press esc to go back.", width)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return newScreen(api.Screen{Rows: strings.Split(t.emulator.Render(), "\n")}).rows
}

func (t *terminal) cursor(x, y int) *tea.Cursor {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.emulator.CursorHidden() || t.ended != "" {
		return nil
	}
	at := t.emulator.CursorPosition()
	return tea.NewCursor(x+at.X, y+at.Y)
}
