package daemon

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"rig/adapters"
	"rig/rig"
	"rig/seats"
)

const (
	coverPart = "fallback"
	// goOn opens the message that takes up a turn which a limit has cut short.
	goOn = "A usage limit or an outage cut the last turn short. Go on from there."
)

// cover says that a seat's fallback is in its place. The zero value is none. Its JSON is a stored format.
type cover struct {
	For   rig.Harness `json:"for"`
	Until time.Time   `json:"until"` // the reset of that harness's limit
	Task  rig.TaskID  `json:"task"`  // the last that the fallback was given
}

func (c cover) over() bool { return c.For != "" && !time.Now().Before(c.Until) }

// holds reports whether the seat's fallback stands in for it.
func (c cover) holds(seat rig.Seat) bool { return seat.Fallback != nil && c.For == seat.Harness }

// cast works out the team as it is with the fallbacks in place, under the lock.
func (d *Daemon) cast() error {
	d.spec, d.covers = d.config.Spec, map[string]cover{}
	d.spec.Seats = slices.Clone(d.spec.Seats)
	for i, seat := range d.spec.Seats {
		if seat.Fallback == nil {
			continue
		}
		var c cover
		if err := d.store.LoadSeat(seat.Name, coverPart, &c); err != nil {
			return err
		}
		if c.holds(seat) {
			d.spec.Seats[i], d.covers[seat.Name] = seat.Covered(), c
		}
	}
	return nil
}

// setCover chooses the harness of a seat's next launch, under the lock.
func (d *Daemon) setCover(seat string, c cover) error {
	err := d.store.SaveSeat(seat, coverPart, c)
	if err == nil {
		_, err = d.seatTeam()
	}
	return err
}

// meetLimits keeps work going past usage limits, under the lock.
func (d *Daemon) meetLimits() error {
	var errs []error
	for _, seat := range d.config.Spec.Seats {
		m, ok := d.team[seat.Name]
		if !ok {
			continue
		}
		status, c := m.Status(), d.covers[seat.Name]
		limited := status.State == rig.SeatLimited
		if limited {
			errs = append(errs, d.takeUp(seat.Name, status.Limit))
		}
		switch stuck := limited || status.State == rig.SeatAuthRequired || status.Failed; {
		case limited && seat.Fallback != nil && c.For == "":
			errs = append(errs, d.swap(seat.Name, cover{seat.Harness, status.Limit.Until, d.holdings()[seat.Name]},
				fmt.Sprintf("%s %s %s, so %s stands in", seat.Harness, status.Limit.Cause(), status.Detail, seat.Fallback.Harness)))
		case stuck && c.over():
			errs = append(errs, d.swap(seat.Name, cover{}, fmt.Sprintf("%s is back, since its fallback is %s", seat.Harness, status.State)))
		case stuck && c.For != "":
			d.wakeAt(c.Until)
		}
	}
	return errors.Join(errs...)
}

func (d *Daemon) swap(seat string, c cover, why string) error {
	if err := d.setCover(seat, c); err != nil {
		return err
	}
	d.record(rig.Entry{Kind: "fallback", Task: d.holdings()[seat], Seat: seat, Text: why})
	m := d.team[seat]
	m.Start(m.life, d.opener()(seat), false)
	return nil
}

// takeUp leaves word for after a limit, unless the turn was on an assignment, which is issued again anyway.
func (d *Daemon) takeUp(seat string, limit seats.Limit) (err error) {
	if d.takenUp[seat].Equal(limit.Until) {
		return nil
	}
	text, onBrief := "", false
	if limit.Message != 0 {
		cut, err := d.store.HandedSince(seat, limit.Message)
		if err != nil {
			return err
		}
		onBrief = len(cut) == 0
		for _, m := range cut {
			if quoted, again := strings.CutPrefix(m.Text, goOn); again && m.From == rig.FromRig {
				text += quoted
			} else {
				text += "\n\nIt had this message. " + adapters.Sender(m) + "\n" + m.Text
			}
		}
	}
	if _, _, assigned := d.assignment(seat); text != "" || !assigned && !onBrief {
		text = goOn + text
		_, err = d.post(fmt.Sprint("limit/", seat, "/", limit.Until.UnixNano(), "/", limit.Message), rig.Message{Seat: seat, From: rig.FromRig, Text: text}, "")
	}
	if err == nil {
		d.takenUp[seat] = limit.Until
	}
	return err
}

// reclaim gives a seat its own harness back for the first new task after the reset, under the lock.
func (d *Daemon) reclaim(seat string, task rig.TaskID) error {
	c := d.covers[seat]
	switch c.Task, task = task, c.Task; {
	case c.For == "" || c.Task == task:
		return nil
	case c.over():
		d.record(rig.Entry{Kind: "fallback", Task: c.Task, Seat: seat, Text: fmt.Sprintf("%s is back after its reset", c.For)})
		c = cover{}
	}
	return d.setCover(seat, c)
}
