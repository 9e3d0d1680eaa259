package codex

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"rig/proc"
)

const (
	// maxFrame is generous: an item carries a command's whole output.
	maxFrame = 64 << 20
	// callTimeout covers a thread's start, which waits for every MCP server of the user's.
	callTimeout = 2 * time.Minute

	loadFailure          = "failed to load configuration"
	loadTries, loadPause = 4, 250 * time.Millisecond
)

var errClosed = errors.New("Codex's app server has closed its socket")

// frame is any JSON-RPC message. The server's own requests have both an id and a method.
type frame struct {
	ID     json.RawMessage `json:"id,omitempty"`
	Method string          `json:"method,omitempty"`
	Params json.RawMessage `json:"params,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  *struct {
		Message string `json:"message"`
	} `json:"error,omitempty"`
}

// client speaks JSON-RPC over a WebSocket on a unix socket.
type client struct {
	conn   *websocket.Conn
	closed chan struct{}

	mu      sync.Mutex
	lastID  int
	replies map[string]chan frame
}

// dial connects, and feeds what the server sends unasked to notify, in order, until ctx ends.
func dial(ctx context.Context, socket string, notify func(*client, frame)) (*client, error) {
	transport := &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return (&net.Dialer{}).DialContext(ctx, "unix", socket)
	}}
	//nolint:bodyclose // the library owns the handshake's body
	conn, _, err := websocket.Dial(ctx, "ws://localhost/", &websocket.DialOptions{HTTPClient: &http.Client{Transport: transport}})
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(maxFrame)
	c := &client{conn: conn, closed: make(chan struct{}), replies: map[string]chan frame{}}
	go c.read(ctx, notify)
	return c, nil
}

func (c *client) read(ctx context.Context, notify func(*client, frame)) {
	defer close(c.closed)
	defer c.conn.CloseNow() //nolint:errcheck // the connection is over either way
	for {
		var f frame
		if wsjson.Read(ctx, c.conn, &f) != nil {
			return
		}
		if f.Method != "" {
			notify(c, f)
			continue
		}
		c.mu.Lock()
		if reply, ok := c.replies[string(f.ID)]; ok {
			reply <- f
			delete(c.replies, string(f.ID))
		}
		c.mu.Unlock()
	}
}

// send never takes a caller's ctx: the library closes the connection when a write's ctx ends.
func (c *client) send(f frame) error {
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	return wsjson.Write(ctx, c.conn, f)
}

// call makes a request, and decodes its answer into result unless that is nil. A server that has
// only just started at times fails to load its configuration, before it has done anything.
func (c *client) call(ctx context.Context, method string, params, result any) error {
	for tries := 1; ; tries++ {
		err := c.callOnce(ctx, method, params, result)
		if err == nil || tries == loadTries || !strings.Contains(err.Error(), loadFailure) || !proc.Pause(ctx, loadPause) {
			return err
		}
	}
}

func (c *client) callOnce(ctx context.Context, method string, params, result any) error {
	raw, err := json.Marshal(params)
	if err != nil {
		return err
	}
	reply := make(chan frame, 1)
	c.mu.Lock()
	c.lastID++
	id := strconv.Itoa(c.lastID)
	c.replies[id] = reply
	c.mu.Unlock()
	if err := c.send(frame{ID: json.RawMessage(id), Method: method, Params: raw}); err != nil {
		return errClosed
	}
	select {
	case f := <-reply:
		if f.Error != nil {
			return fmt.Errorf("Codex refused %s: %s", method, f.Error.Message)
		}
		if result == nil {
			return nil
		}
		return json.Unmarshal(f.Result, result)
	case <-c.closed:
		return errClosed
	case <-time.After(callTimeout):
		return fmt.Errorf("Codex did not answer %s", method)
	case <-ctx.Done():
		return ctx.Err()
	}
}
