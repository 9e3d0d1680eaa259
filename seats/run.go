package seats

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"reflect"
	"strings"
	"time"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
	"rig/tmux"
)

const (
	// lastWords is how much of a dead seat's screen is kept as the cause.
	lastWords = 1 << 10
	// A limit that names no reset time is tried again after limitBackoff, which doubles up to maxBackoff.
	limitBackoff, maxBackoff = time.Minute, time.Hour
	// afterReset allows for clocks that differ.
	afterReset = 5 * time.Second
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
	backoff  time.Duration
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

// update changes the seat unless this run is over.
func (r *run) update(change func(s *Seat)) {
	r.seat.update(func() {
		if r.seat.run == r {
			change(r.seat)
		}
	})
}

func (r *run) Run(ctx context.Context, env proc.Env, argv ...string) error {
	place := tmux.Program{Session: r.config.Session, Title: r.seat.name, Dir: r.config.Launch.Dir, Argv: argv, Remain: true}
	// Not cut short by ctx: a session that nobody has recorded would outlive `rig down`.
	pane, id, err := r.seat.launcher.Start(context.WithoutCancel(ctx), r.config.Server, r.Pane(), place, env)
	r.seat.update(func() {
		r.seat.record.Pane, r.seat.record.Roots = pane, append(r.seat.record.Roots, id)
		r.seat.save()
	})
	return err
}

func (r *run) Spawn(env proc.Env, log string, argv ...string) (proc.ID, error) {
	out, err := os.OpenFile(log, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return proc.ID{}, err
	}
	defer out.Close()
	// The helper has no pane of its own, and must not act on the one in which `rig up` ran.
	cmd := proc.Command(context.Background(), env.Without("TMUX", "TMUX_PANE"), r.config.Launch.Dir, argv...)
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

func (r *run) Received(id int64) { r.settle(id, rig.MailDelivered) }

func (r *run) settle(id int64, to rig.Delivery) {
	if _, err := r.seat.store.Advance(r.seat.name, id, to); err != nil {
		slog.Error("recording a delivery", "seat", r.seat.name, "error", err)
	}
	r.seat.Wake()
}

func (r *run) Emit(e adapters.Event) {
	if err := r.contract.Admit(e); err != nil {
		r.Fail(err)
		return
	}
	if e.Type == adapters.MessageDelta || e.Type == adapters.MessageCompleted {
		return // the pane shows them
	}
	r.update(func(s *Seat) {
		before := s.record
		switch e.Type {
		case adapters.RunStarted:
			s.record.Used, s.record.Ending, s.status.Error, s.hold, s.tool = true, "", "", condition{}, ""
		case adapters.ToolStarted:
			s.tool = rig.Title(e.Data.Text)
		case adapters.ToolCompleted:
			s.tool = ""
		case adapters.RunCompleted:
			r.backoff = 0
		case adapters.RunInterrupted:
			s.record.Ending = Interrupted
		case adapters.AuthRequired:
			s.record.Ending, s.hold = Cut, condition{rig.SeatAuthRequired, e.Data.Text}
		case adapters.RunFailed:
			if s.status.Error = e.Data.Text; e.Data.Limit {
				r.limit(e.Data)
			}
		default:
		}
		if before.Used != s.record.Used || before.Ending != s.record.Ending {
			s.save()
		}
	})
}

// limit holds the seat until its usage limit lifts. It is called under the lock.
func (r *run) limit(data adapters.Data) {
	wait := time.Until(data.ResetsAt) + afterReset
	if wait <= afterReset {
		r.backoff = min(max(2*r.backoff, limitBackoff), maxBackoff)
		wait = r.backoff
	}
	hold := condition{rig.SeatLimited, fmt.Sprintf("until %s (%s)", time.Now().Add(wait).Format("Mon 15:04"), rig.Title(data.Text))}
	r.seat.record.Ending, r.seat.hold = Cut, hold
	go func() {
		if proc.Pause(r.ctx, wait) {
			r.update(func(s *Seat) {
				if s.hold == hold {
					s.hold = condition{}
				}
			})
		}
	}()
}

func (r *run) Fail(cause error) {
	go func() {
		s := r.seat
		if s.takeTurn(r.ctx) != nil {
			return
		}
		defer s.endTurn()
		if _, current, _ := s.watch(); current != r {
			return
		}
		why := cause.Error()
		screen, _ := r.Pane().Capture(r.ctx, 20)
		if screen = strings.Join(strings.FieldsFunc(screen, func(r rune) bool { return r == '\n' }), "\n"); screen != "" {
			why += " Its last output:\n" + rig.Tail(screen, lastWords)
		}
		s.halt("stopping")
		s.exited(why)
	}()
}
