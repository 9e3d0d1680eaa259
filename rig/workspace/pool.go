package workspace

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"
)

// Priority orders those who wait for a slot.
type Priority int

// The priorities.
const (
	// Background work starts only while no other runs, and is cancelled as soon as any wants to.
	Background Priority = iota
	Normal
	Urgent
)

// ErrBusy is Use's answer to background work that had to give way.
var ErrBusy = errors.New("other work needs the slot")

// Claim is one use of a slot.
type Claim struct {
	Name     string // whose it is, for those who wait
	Priority Priority
}

// Activity is what is going on in a slot.
type Activity struct {
	Name, Command string // Command is "" until one has started
	Since         time.Time
}

// Pool hands out the numbers of the slots, first come first served within each priority. It is safe for concurrent use.
type Pool struct {
	// Changed is called whenever a slot is freed, or what Waiting returns may have changed. It must not block.
	Changed func()

	mu      sync.Mutex
	limit   int
	held    map[int]*ticket
	waiting []*ticket
}

type ticket struct {
	Claim
	Activity Activity
	slot     chan int
	giveWay  context.CancelCauseFunc
}

// Use runs work in a slot of the project's, once one of the first limit is free.
func (p *Pool) Use(ctx context.Context, project *Project, limit int, claim Claim, work func(context.Context, *Workspace) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	t := &ticket{Claim: claim, slot: make(chan int, 1), giveWay: cancel}
	defer p.leave(t)
	p.join(t, limit)
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case slot := <-t.slot:
		w := project.Slot(slot)
		w.OnRun = func(line string) {
			p.mu.Lock()
			defer p.mu.Unlock()
			t.Activity.Command, t.Activity.Since = line, time.Now()
			if len(p.waiting) > 0 {
				p.Changed()
			}
		}
		err := work(ctx, w)
		if err != nil && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return err
	}
}

func (p *Pool) join(t *ticket, limit int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if t.Priority == Background && len(p.held)+len(p.waiting) > 0 {
		t.giveWay(ErrBusy)
		return
	}
	at := slices.IndexFunc(p.waiting, func(other *ticket) bool { return other.Priority < t.Priority })
	if at < 0 {
		at = len(p.waiting)
	}
	p.limit, p.waiting = max(limit, 1), slices.Insert(p.waiting, at, t)
	p.handOut()
	if len(p.waiting) > 0 {
		p.Changed()
	}
}

func (p *Pool) leave(t *ticket) {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.held, func(_ int, holder *ticket) bool { return holder == t })
	p.waiting = slices.DeleteFunc(p.waiting, func(other *ticket) bool { return other == t })
	p.handOut()
	p.Changed()
}

func (p *Pool) background() *ticket {
	if holder := p.held[1]; holder != nil && holder.Priority == Background {
		return holder
	}
	return nil
}

func (p *Pool) handOut() {
	// Even if another slot is free: this one has the warm caches, and the two would compete for ports and cores.
	if holder := p.background(); holder != nil && len(p.waiting) > 0 {
		holder.giveWay(ErrBusy)
		return
	}
	if p.held == nil {
		p.held = map[int]*ticket{}
	}
	for slot := 1; slot <= p.limit && len(p.waiting) > 0; slot++ {
		if p.held[slot] == nil {
			next := p.waiting[0]
			next.Activity = Activity{Name: next.Name, Since: time.Now()}
			p.held[slot], p.waiting = next, p.waiting[1:]
			next.slot <- slot
		}
	}
}

// Idle reports whether no slot is in use or wanted.
func (p *Pool) Idle() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.held)+len(p.waiting) == 0
}

// Waiting returns the names of the claims that wait, and what they wait for.
func (p *Pool) Waiting() (names []string, ahead []Activity) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, t := range p.waiting {
		names = append(names, t.Name)
	}
	for _, slot := range slices.Sorted(maps.Keys(p.held)) {
		if holder := p.held[slot]; holder.Priority != Background {
			ahead = append(ahead, holder.Activity)
		}
	}
	return names, ahead
}

// WhileFree runs use unless the slot is taken. No slot is handed out meanwhile.
func (p *Pool) WhileFree(slot int, use func() error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.held[slot] != nil {
		return errors.New("a check is running in it")
	}
	return use()
}
