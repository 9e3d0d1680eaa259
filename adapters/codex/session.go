package codex

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
)

const (
	loginAdvice = "Codex is not logged in. Run `codex login`, then `rig up`."
	// The server gives no sign that it is listening, so its socket is tried this often.
	dialPoll = 10 * time.Millisecond
	// inputPrompt starts the TUI's composer.
	inputPrompt = "›"
	// clientIDFormat marks rig's messages among those that a person types.
	clientIDFormat = "rig-m%d"
	historyPage    = 200
	logTail        = 2 << 10
)

// Session implements adapters.Adapter.
func (a Adapter) Session(launch adapters.Launch, host adapters.Host) adapters.Session {
	return &session{launch: launch, host: host, contract: a.Contract(), left: launch.Memo.Prompt, changes: map[string]string{}}
}

type session struct {
	launch   adapters.Launch
	host     adapters.Host
	contract adapters.Contract

	mu         sync.Mutex
	rpc        *client
	thread     string
	sandbox    json.RawMessage // the seat's policy, as the server resolved it
	profile    string          // or else its permission profile
	followed   bool            // the thread is one that a person opened, with their own permissions
	moving     int             // how many such threads rig has yet to join; mail would go to one that nobody sees
	ready      bool
	hookReview bool // the TUI is asking about new hooks
	status     threadStatus
	turn       string
	question   string
	requests   []request
	left       adapters.Prompt
	changes    map[string]string // the patches of this turn, by item
	resetsAt   time.Time
	// counted is how much of the thread's total has been spent; announced, the total that the server last sent.
	counted   rig.Usage
	announced int64
}

func (s *session) Start(ctx context.Context) error {
	env, argv, err := serverCommand(s.launch)
	if err != nil {
		return err
	}
	log := filepath.Join(s.launch.Files, "app-server.log")
	server, err := s.host.Spawn(env, log, argv...)
	if err != nil {
		return err
	}
	for s.connect(ctx) != nil {
		if !server.Alive() || !proc.Pause(ctx, dialPoll) {
			said, _ := os.ReadFile(log)
			return fmt.Errorf("Codex's app server did not start. It said:\n%s", rig.Tail(strings.TrimSpace(string(said)), logTail))
		}
	}
	if err := s.open(ctx, true); err != nil {
		return err
	}
	if err := s.host.Run(ctx, env, tuiCommand(s.launch, s.thread)...); err != nil {
		return err
	}
	if s.launch.Recall {
		s.remind(ctx)
	}
	s.readyAfterHookReview(ctx, hookDialogTime)
	return nil
}

func (s *session) Adopt(ctx context.Context) error {
	err := s.connect(ctx)
	if err == nil {
		err = s.open(ctx, false)
	}
	if err == nil {
		err = s.findTurn(ctx)
	}
	if err == nil {
		s.readyAfterHookReview(ctx, 0)
	}
	return err
}

// findTurn learns of a turn that began before rig joined, which it could otherwise not interrupt.
func (s *session) findTurn(ctx context.Context) error {
	s.mu.Lock()
	params, active := threadParams{ThreadID: s.thread, Limit: 1, Sort: "desc"}, s.status.active()
	s.mu.Unlock()
	if !active {
		return nil
	}
	var newest turnsReply
	err := s.rpc.call(ctx, "thread/turns/list", params, &newest)
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(newest.Data) > 0 && s.status.active() && s.turn == "" { // else a notification is newer
		s.turn = newest.Data[0].ID
	}
	return err
}

// Clean implements adapters.Untidy.
func (s *session) Clean() { removeSocket(s.launch.Socket) }

// removeSocket clears what a killed server leaves. The path is only a link, which may be gone,
// to a socket that Codex names after it and keeps elsewhere, with a lock beside it.
func removeSocket(path string) {
	target := fmt.Sprintf("/tmp/codex-daemon-%d/%x", os.Getuid(), sha256.Sum256([]byte(path)))
	for _, file := range []string{target, target + ".lock", path} {
		_ = os.Remove(file)
	}
}

func (s *session) connect(ctx context.Context) error {
	rpc, err := dial(ctx, s.launch.Socket, func(rpc *client, f frame) { s.notified(ctx, rpc, f) })
	if err != nil {
		return err
	}
	s.mu.Lock()
	s.rpc = rpc
	s.mu.Unlock()
	go func() {
		<-rpc.closed
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.ready {
			s.host.Fail(errClosed)
		}
	}()
	return nil
}

// open greets the server and joins the seat's thread, or starts one if it may.
func (s *session) open(ctx context.Context, mayStart bool) error {
	var hello initializeParams
	hello.ClientInfo.Name, hello.ClientInfo.Version = "rig", "1"
	rules, _ := readConfig(s.launch.Env).rulesFor(s.launch)
	profiled := len(rules) > 0
	hello.Capabilities.Experimental = profiled
	var server struct {
		Agent string `json:"userAgent"`
	}
	err := s.rpc.call(ctx, "initialize", hello, &server)
	if err == nil {
		err = s.rpc.send(frame{Method: "initialized"})
	}
	version, _, _ := strings.Cut(strings.TrimPrefix(server.Agent, "rig/"), " ")
	if err != nil {
		return cmp.Or(s.unreachable(version, err), err)
	}
	if err := s.tryChannel(ctx, version); err != nil {
		return err
	}
	var account accountReply
	if s.rpc.call(ctx, "account/read", struct{}{}, &account) == nil {
		s.host.Account(account.account())
		if account.RequiresAuth && account.Account == nil {
			// With a config.toml that does not load, Codex falls back to its default provider, and says only that it has no login there.
			if err := s.rpc.call(ctx, "config/read", struct{}{}, nil); err != nil {
				return configError(err)
			}
			s.host.Emit(s.contract.Event(adapters.AuthRequired, "", "", adapters.Data{Text: loginAdvice}))
		}
	}

	reply, err := s.join(ctx, s.launch.Memo.Conversation, s.launch.Memo.Meter.Counted)
	if err == nil {
		s.host.Resumed()
	} else if mayStart {
		if err = s.rpc.call(ctx, "thread/start", threadParams{Cwd: s.launch.Cwd()}, &reply); err == nil {
			err = s.name(ctx, reply.Thread.ID)
		}
	}
	if err != nil && strings.Contains(err.Error(), loadFailure) {
		return configError(err)
	} else if err != nil {
		return cmp.Or(s.unreachable(version, err), err)
	}
	var got struct {
		Type string `json:"type"`
	}
	_ = json.Unmarshal(reply.Sandbox, &got)
	if want := sandboxFor(s.launch.Seat.Access); got.Type != want.reported {
		return fmt.Errorf("Codex chose the sandbox %q, not %s. Set the seat's `access:` in rig.yaml instead of overriding it.", got.Type, want.mode)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.thread != reply.Thread.ID {
		s.counted = rig.Usage{}
	}
	s.thread, s.sandbox = reply.Thread.ID, reply.Sandbox
	if profiled { // a sandbox policy has no room for the paths that a profile denies
		s.sandbox, s.profile = nil, seatProfile
	}
	s.host.Remember(s.memo())
	return nil
}

// join subscribes to a thread. The id is set first, since its open requests come before the reply.
func (s *session) join(ctx context.Context, id string, counted rig.Usage) (reply threadReply, err error) {
	if id == "" {
		return reply, os.ErrNotExist
	}
	s.mu.Lock()
	s.thread, s.status, s.turn, s.requests = id, threadStatus{}, "", nil
	s.counted, s.announced = counted, 0
	s.mu.Unlock()
	err = s.rpc.call(ctx, "thread/resume", threadParams{ThreadID: id, ExcludeTurns: true, Model: s.launch.Seat.Model}, &reply)
	saved := savedTotal(reply.Thread.Path)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.count(saved)           // the server does not send again what rig has missed
	if s.status.Type == "" { // else a notification is newer
		s.status = reply.Thread.Status
	}
	return reply, err
}

// name puts a thread on disk, without which nobody can join it.
func (s *session) name(ctx context.Context, id string) error {
	return s.rpc.call(ctx, "thread/name/set", threadParams{ThreadID: id, Name: s.launch.Seat.Name}, nil)
}

// follow moves to the thread that a person has opened with /new, so that they see what rig sends.
func (s *session) follow(ctx context.Context, t thread) {
	err := s.name(ctx, t.ID)
	var inherited rig.Usage
	if t.Parent != "" {
		inherited = savedTotal(t.Path) // a fork starts with its parent's total
	}
	if err == nil {
		_, err = s.join(ctx, t.ID, inherited)
	}
	if err == nil {
		err = s.findTurn(ctx)
	}
	if err != nil {
		s.host.Fail(err)
		return
	}
	s.remind(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.left = adapters.Prompt{}
	s.host.Remember(s.memo())
	s.followed, s.moving = true, s.moving-1
	s.report()
}

// remind puts the seat's assignment into a history that may have lost it. That starts no turn.
func (s *session) remind(ctx context.Context) {
	s.mu.Lock()
	thread := s.thread
	s.mu.Unlock()
	if text := s.host.Recall(); text != "" {
		items := []historyItem{{"message", "developer", []textInput{{"input_text", text}}}}
		_ = s.rpc.call(ctx, "thread/inject_items", threadParams{ThreadID: thread, Items: items}, nil) // a reminder would brief it again
	}
}

// locked makes a change to the session, and reports the result.
func (s *session) locked(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.report()
}

func (s *session) Deliver(ctx context.Context, m rig.Message) error {
	s.mu.Lock()
	params := threadParams{
		ThreadID: s.thread, ClientID: fmt.Sprintf(clientIDFormat, m.ID),
		Input: []textInput{{"text", adapters.Sender(m) + "\n" + m.Text}},
	}
	if s.followed {
		params.Approval, params.Sandbox, params.Profile = approvalFor(s.launch.Seat), s.sandbox, s.profile
	}
	s.mu.Unlock()
	return s.rpc.call(ctx, "turn/start", params, nil)
}

func (s *session) Has(ctx context.Context, id int64) (bool, error) {
	s.mu.Lock()
	params := threadParams{ThreadID: s.thread, Limit: historyPage, Sort: "desc"}
	s.mu.Unlock()
	for {
		var page itemsReply
		if err := s.rpc.call(ctx, "thread/items/list", params, &page); err != nil {
			return false, err
		}
		for _, entry := range page.Data {
			if entry.Item.ClientID == fmt.Sprintf(clientIDFormat, id) {
				return true, nil
			}
		}
		if params.Cursor = page.Next; len(page.Next) == 0 || string(page.Next) == "null" {
			return false, nil
		}
	}
}

func (s *session) Typing(ctx context.Context) bool {
	return adapters.Typing(ctx, s.host.Pane(), inputPrompt)
}

func (s *session) Interrupt(ctx context.Context) error {
	s.mu.Lock()
	params := threadParams{ThreadID: s.thread, TurnID: s.turn}
	s.mu.Unlock()
	if params.TurnID == "" {
		return nil
	}
	return s.rpc.call(ctx, "turn/interrupt", params, nil)
}
