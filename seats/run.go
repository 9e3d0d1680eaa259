package seats

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"time"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
	"rig/tmux"
)

// run is one launch of a harness, and the adapters.Host of its session.
type run struct {
	seat     *Seat
	life     context.Context // the seat's, which later launches share
	ctx      context.Context
	cancel   context.CancelFunc
	mark     string
	config   Config
	contract adapters.Contract
	session  adapters.Session

	// Guarded by the seat's lock.
	inFlight bool
	// tasked is when the seat was handed the task whose processes are still to be ended, or zero.
	tasked   time.Time
	received int64     // the first message of this turn
	lack     condition // overrides the seat's phase while no tool server is left
}

// begin starts watching the processes and delivering the mail.
func (r *run) begin() {
	r.seat.mu.Lock()
	roots := r.seat.record.Roots
	r.seat.mu.Unlock()
	for _, root := range roots {
		go func() {
			if root.Wait(r.ctx) == nil {
				r.Fail(fmt.Errorf("The program of %s has exited.", r.seat.name))
			}
		}()
	}
	go (&courier{run: r}).work()
}

func (r *run) converses() bool {
	_, ok := r.session.(adapters.Conversation)
	return ok
}

// update changes the seat unless this run is over.
func (r *run) update(change func(s *Seat)) {
	r.seat.update(func() {
		if r.seat.run == r {
			change(r.seat)
		}
	})
}

func (r *run) Run(ctx context.Context, env proc.Env, argv ...string) error {
	place := tmux.Program{Session: r.config.Session, Title: r.seat.name, Dir: r.config.Launch.Cwd(), Argv: argv, Remain: true}
	pane, id, err := r.seat.launcher.Start(ctx, r.config.Server, r.Pane(), place, env)
	r.seat.update(func() {
		r.seat.record.Pane, r.seat.record.Roots = pane, append(r.seat.record.Roots, id)
		r.seat.save()
	})
	return err
}

func (r *run) Spawn(env proc.Env, log string, argv ...string) (proc.ID, error) {
	out, err := os.OpenFile(log, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return proc.ID{}, err
	}
	defer out.Close()
	// The helper has no pane of its own, and must not act on the one in which `rig up` ran.
	cmd := proc.Command(context.Background(), env.Without("TMUX", "TMUX_PANE"), r.config.Launch.Cwd(), argv...)
	cmd.Stdout, cmd.Stderr = out, out
	if err := cmd.Start(); err != nil {
		return proc.ID{}, err
	}
	id, _ := proc.Identify(cmd.Process.Pid)
	go func() {
		_ = id.Wait(context.Background()) // holds no thread, as cmd.Wait would
		_ = cmd.Wait()
	}()
	r.seat.update(func() { r.seat.record.Roots = append(r.seat.record.Roots, id) })
	return id, nil
}

func (r *run) Pane() tmux.Pane { return r.seat.Status().Pane }

func (r *run) Wake() { r.seat.Wake() }

func (r *run) Report(state rig.SeatState, detail string) {
	r.seat.mu.Lock()
	defer r.seat.mu.Unlock()
	if now := (condition{state, detail}); r.seat.run == r && r.seat.phase != now {
		r.seat.phase = now
		r.seat.publish()
	}
}

func (r *run) Prompt(prompt adapters.Prompt) {
	r.seat.mu.Lock()
	defer r.seat.mu.Unlock()
	if r.seat.run == r && r.seat.prompt != prompt {
		r.seat.prompt = prompt
		r.seat.publish()
	}
}

func (r *run) Resumed() { r.update(func(s *Seat) { s.record.Resumed = true }) }

func (r *run) Account(account rig.Account) {
	r.update(func(s *Seat) {
		s.record.Account = account
		s.save()
	})
}

// Recall gives a long brief as its opening and a file: Claude Code takes 10,000 characters from a hook.
func (r *run) Recall() string {
	const most = 8 << 10
	brief, err := r.seat.store.OpenBrief(r.seat.name)
	if brief == "" || err != nil {
		return ""
	}
	text := "Your context was cleared, compacted or replaced. This assignment from rig is still open, and your worktree holds the work so far.\n\n"
	path := filepath.Join(r.config.Launch.Readable, "assignment.md")
	if len(brief) > most && os.WriteFile(path, []byte(brief), 0o600) == nil {
		return text + strings.ToValidUTF8(brief[:most], "") + "…\n\nRead all of it before you go on: " + path
	}
	return text + brief
}

func (r *run) Remember(memo adapters.Memo) {
	r.update(func(s *Seat) {
		if !reflect.DeepEqual(s.record.Memo, memo) {
			s.record.Memo = memo
			s.save()
		}
	})
}

func (r *run) Spend(tokens rig.Usage, memo adapters.Memo) {
	r.update(func(s *Seat) {
		s.record.Memo, s.spent = memo, adapters.Sum(s.spent, tokens)
		s.save()
	})
}

func (r *run) SignedIn() {
	r.update(func(s *Seat) {
		if s.hold.state == rig.SeatAuthRequired {
			s.hold = condition{}
		}
	})
}

func (r *run) Received(id int64) {
	r.update(func(s *Seat) {
		// Only a message through rig ends a pause: whoever interrupted the seat may be talking to it.
		if r.received = cmp.Or(r.received, id); s.record.Ending == Interrupted {
			s.record.Ending = ""
			s.save()
		}
	})
	r.settle(id, rig.MailDelivered)
}

func (r *run) settle(id int64, to rig.Delivery) {
	if _, err := r.seat.store.Advance(r.seat.name, id, to); err != nil {
		slog.Error("recording a delivery", "seat", r.seat.name, "error", err)
		// Waking the courier now would spin for as long as the disk is full.
		time.AfterFunc(slowestLook, func() {
			if r.ctx.Err() == nil && to.Taken() {
				r.settle(id, to)
			}
			r.seat.Wake()
		})
		return
	}
	r.seat.Wake()
}

func (r *run) Emit(e adapters.Event) {
	if err := r.contract.Admit(e); err != nil {
		r.Fail(err)
		return
	}
	if r.seat.Touch(); e.Type == adapters.MessageDelta || e.Type == adapters.MessageCompleted {
		return // the pane shows them
	}
	r.update(func(s *Seat) {
		before := s.record
		switch e.Type {
		case adapters.RunStarted:
			s.record.Used, s.status.Error, s.hold, s.tool = true, "", condition{}, ""
			if s.record.Ending == Cut {
				s.record.Ending = ""
			}
			s.record.Limit, s.status.Unasked = Limit{}, e.Data.Unasked
		case adapters.ToolStarted:
			s.tool = rig.Title(e.Data.Text)
		case adapters.ToolCompleted:
			s.tool = ""
		case adapters.RunCompleted:
			s.record.Backoff, s.record.Crashes, r.received = 0, 0, 0
		case adapters.RunInterrupted:
			s.record.Ending, r.received = Interrupted, 0
		case adapters.AuthRequired:
			s.record.Ending, s.hold = Cut, condition{rig.SeatAuthRequired, e.Data.Text}
		case adapters.RunFailed:
			if s.status.Error = e.Data.Text; e.Data.Limit || e.Data.Outage {
				r.limit(e.Data)
			}
			r.received = 0
		default:
		}
		if before.Used != s.record.Used || before.Ending != s.record.Ending || before.Crashes != s.record.Crashes {
			s.save()
		}
	})
}
