package tmux

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"rig/proc"
)

const (
	// frameTime is the least time between two screens, so that a flood costs a bounded share of a core.
	frameTime = 16 * time.Millisecond
	// maxControlLine bounds one line of tmux's control protocol.
	maxControlLine = 4 << 20
)

// Watch calls show with the pane's screen, now and after each change, until ctx
// ends, show fails or the session is gone. A quiet pane costs nothing.
func (p Pane) Watch(ctx context.Context, show func(Screen) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	server := p.server()
	// ignore-size keeps this client from resizing the window.
	argv := server.argv(command{"-C", "attach-session", "-E", "-f", "ignore-size", "-t", "=" + p.Session})
	cmd := proc.Command(ctx, server.Env.Without("TMUX"), "/", argv...)
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return err
	}
	cmd.Cancel = stdin.Close // the orderly way out for a control client
	if err := cmd.Start(); err != nil {
		return err
	}
	c := control{in: stdin, pane: p.ID, changed: make(chan struct{}, 1), replies: make(chan reply, 1), done: make(chan struct{})}
	go c.read(ctx, stdout)
	defer func() {
		cancel()
		_ = cmd.Wait()
	}()

	// The first reply is that of the attach itself.
	if _, err := c.await(1); err != nil {
		return err
	}
	flow := func(state string) command { return command{"refresh-client", "-A", p.ID + ":" + state} }
	for {
		lines, err := c.ask(append([]command{flow("continue")}, p.screenCommands()...)...)
		if err != nil {
			return err
		}
		screen, err := parseScreen(lines)
		if err != nil {
			return err
		}
		next := time.After(frameTime)
		if err := show(screen); err != nil {
			return err
		}
		select {
		case <-c.changed:
		case <-c.done:
			return errWatchEnded
		}
		// One sign of change is enough: tmux need not copy the rest of the output to us.
		if _, err := c.ask(flow("pause")); err != nil {
			return err
		}
		<-next
		select {
		case <-c.changed:
		default:
		}
	}
}

var errWatchEnded = errors.New("the tmux session has ended")

// control is a client in tmux's control mode.
type control struct {
	in      io.Writer
	pane    string
	changed chan struct{}
	replies chan reply
	done    chan struct{}
}

type reply struct {
	lines  []string
	failed bool
}

// ask runs commands, whose words are all rig's own and hold no quote, and returns what they print.
func (c control) ask(commands ...command) ([]string, error) {
	var script strings.Builder
	for _, words := range commands {
		script.WriteString("'" + strings.Join(words, "' '") + "'\n")
	}
	if _, err := io.WriteString(c.in, script.String()); err != nil {
		return nil, errWatchEnded
	}
	return c.await(len(commands))
}

func (c control) await(replies int) (lines []string, err error) {
	for range replies {
		select {
		case r := <-c.replies:
			if r.failed {
				return nil, fmt.Errorf("tmux: %s", strings.Join(r.lines, " "))
			}
			// Only a lone line can be the echo of pause or continue: a screen has several.
			if len(r.lines) != 1 || !strings.HasPrefix(r.lines[0], "%") {
				lines = append(lines, r.lines...)
			}
		case <-c.done:
			return nil, errWatchEnded
		}
	}
	return lines, nil
}

// read drains the client for as long as it lives, since a stalled one can freeze the pane.
func (c control) read(ctx context.Context, out io.Reader) {
	defer close(c.done)
	scanner := bufio.NewScanner(out)
	scanner.Buffer(nil, maxControlLine)
	var guard string // the open reply's time and number, which pane text cannot guess
	var lines []string
	for scanner.Scan() {
		line := scanner.Text()
		word, rest, _ := strings.Cut(line, " ")
		switch {
		case guard != "" && rest == guard && (word == "%end" || word == "%error"):
			select {
			case c.replies <- reply{lines, word == "%error"}:
			case <-ctx.Done():
			}
			guard, lines = "", nil
		case guard != "":
			lines = append(lines, line)
		case word == "%begin":
			guard = rest
		case word == "%output" && strings.HasPrefix(rest, c.pane+" "), word == "%layout-change":
			select {
			case c.changed <- struct{}{}:
			default:
			}
		}
	}
}
