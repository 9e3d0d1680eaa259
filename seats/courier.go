package seats

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rig/adapters"
	"rig/rig"
)

const (
	// patience is how long an idle harness gets to confirm a message before its history is consulted.
	patience = 5 * time.Second
	// maxAttempts bounds the hand-overs of one message that bring no receipt.
	maxAttempts = 3
	// An obstacle that only a look at the screen can see go is looked at less and less often.
	firstLook, slowestLook = 10 * time.Millisecond, time.Second
	// stuckAfter is when a message that an idle seat will not take goes to the inbox.
	stuckAfter = time.Minute
	// excerpt is how much of a message that goes into a file is also sent as it is.
	excerpt = 600
)

// courier brings a seat its mail: one delivery at a time, in order, each message once.
// A model gets the messages that have piled up from one sender in one delivery, under the id of the first.
type courier struct {
	*run
	message  int64 // the one at the head of the queue, since first
	first    time.Time
	handed   time.Time
	attempts int
	lost     bool // it is recorded as in flight, but the harness does not have it
}

const deaf = "its harness does not confirm a message, after three tries; `rig up` restarts it"

func (c *courier) explain(reason string, stuck bool) {
	s := c.seat
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.run == c.run && (s.status.Waiting != reason || s.status.Stuck != stuck) {
		s.status.Waiting, s.status.Stuck, s.status.Deaf = reason, stuck, reason == deaf
		s.changed()
	}
}

func (c *courier) work() {
	for {
		status, _, changed := c.seat.watch()
		reason, again := c.step(status)
		c.explain(reason, reason != "" && status.State == rig.SeatIdle && (reason == deaf || time.Since(c.first) > stuckAfter))

		var timer <-chan time.Time
		if again > 0 {
			timer = time.After(again)
		}
		select {
		case <-changed:
		case <-timer:
		case <-c.ctx.Done():
			return
		}
	}
}

// step does what can be done now. It says why mail waits, and when to look again if no change will tell.
func (c *courier) step(status Status) (reason string, again time.Duration) {
	// A shell may have inherited the mail of an agent that had its name, and would run it.
	seat := c.config.Launch.Seat
	m, ok, err := c.seat.store.NextMessage(c.seat.name, status.State == rig.SeatWorking || seat.Role == rig.RoleNone && seat.Shell())
	if err != nil {
		return err.Error(), slowestLook
	}
	c.fly(ok && m.State == rig.MailSending)
	if !ok {
		return "", 0
	}
	if m.ID != c.message {
		c.message, c.first, c.handed, c.attempts, c.lost = m.ID, time.Now(), time.Time{}, 0, false
	}
	switch {
	case status.State != rig.SeatIdle && status.State != rig.SeatWorking:
		return "", 0 // the state says why
	case m.State == rig.MailSending && !c.lost:
		return c.chase(m, status)
	case c.attempts >= maxAttempts:
		return deaf, 0
	}
	if guarded, ok := c.session.(adapters.Guarded); ok {
		switch obstacle := guarded.Obstacle(c.ctx); {
		case obstacle.Signalled:
			return obstacle.Reason, max(time.Until(c.first.Add(stuckAfter+time.Second)), 0)
		case obstacle.Reason != "":
			return obstacle.Reason, c.nextLook()
		}
	}
	return c.hand(m, status)
}

func (c *courier) nextLook() time.Duration {
	return min(firstLook+time.Since(c.first)/4, slowestLook)
}

// fly notes whether a message is in flight, which a handover waits for. It refuses a new one during a handover.
func (c *courier) fly(flying bool) bool {
	s := c.seat
	s.mu.Lock()
	defer s.mu.Unlock()
	if flying && s.closed && !c.inFlight {
		return false
	}
	landed := c.inFlight && !flying
	if c.inFlight = flying; landed {
		s.publish()
	}
	return true
}

func (c *courier) hand(m rig.Message, status Status) (reason string, again time.Duration) {
	if !c.fly(true) {
		return "", 0
	}
	if status.State == rig.SeatIdle {
		c.update(func(s *Seat) { s.status.Taking = m.ID })
	}
	room := -1
	if c.converses() {
		room = c.contract.MaxMessage / 2 // the rest is for the lines between them
	}
	// Recorded first: after a crash it must be looked for, not just sent again.
	texts, err := c.seat.store.Dispatch(m, room)
	if err == nil && len(texts) == 0 {
		return "", time.Nanosecond // withdrawn a moment ago
	}
	if err == nil {
		m.Text = strings.Join(texts, "\n\n"+adapters.Sender(m)+"\n")
		m.Text, err = c.fit(m)
	}
	if err != nil {
		return err.Error(), slowestLook // the disk's fault, and no attempt of the harness's
	}
	if c.converses() {
		c.attempts++
	}
	if m.Assignment != 0 {
		c.noteTask()
	}
	err = c.session.Deliver(c.ctx, m)
	c.handed, c.lost = time.Now(), false
	switch {
	case err != nil:
		return err.Error(), c.nextLook()
	case !c.contract.Receipts:
		c.settle(m.ID, rig.MailTyped)
	}
	return "", time.Nanosecond
}

// chase follows up a message that was handed over and has no receipt. A busy
// harness takes its time; an idle one either has it in its history or has lost it.
func (c *courier) chase(m rig.Message, status Status) (reason string, again time.Duration) {
	if status.State != rig.SeatIdle {
		return "", 0
	}
	conversation, converses := c.session.(adapters.Conversation)
	if !converses {
		if wait := c.nextLook() - time.Since(c.handed); wait > 0 {
			return "", wait
		}
		c.settle(m.ID, rig.MailQueued)
		return "", 0
	}
	// The receipt of what an earlier daemon handed over may have gone with it, so that is looked for at once.
	wait := patience - min(time.Since(status.Since), time.Since(c.handed))
	if wait > 0 && !c.handed.IsZero() {
		return "", wait
	}
	switch has, err := conversation.Has(c.ctx, m.ID); {
	case err != nil:
		return err.Error(), patience
	case has:
		c.settle(m.ID, rig.MailDelivered)
	case wait > 0:
		return "", min(wait, c.nextLook())
	case m.Kind == rig.KindMessage:
		c.lost = true // not queued again: a late receipt has to cover the same messages
		return "", time.Nanosecond
	default:
		c.settle(m.ID, rig.MailQueued)
	}
	return "", 0
}

// fit moves a message that the harness would drop or cut into a file, and names that.
func (c *courier) fit(m rig.Message) (string, error) {
	fits := c.contract.MaxMessage == 0 || len(m.Text) <= c.contract.MaxMessage
	if narrow, ok := c.session.(adapters.Narrow); ok && fits {
		room := narrow.Room()
		fits = room == 0 || !slices.ContainsFunc(strings.Split(m.Text, "\n"), func(line string) bool { return len(line) > room })
	}
	if fits {
		return m.Text, nil
	}
	path := filepath.Join(c.config.Launch.Readable, fmt.Sprintf("message-%d.md", m.ID))
	text := fmt.Sprintf("%s…\n\nThis message is too long to send whole. Read all of it before you act: %s", strings.ToValidUTF8(m.Text[:excerpt], ""), path)
	return text, os.WriteFile(path, []byte(m.Text), 0o600)
}
