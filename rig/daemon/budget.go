package daemon

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"rig/rig"
	"rig/rig/store"
)

const grantPart = "budget"

// grant is how much of a day had been spent when the user last let the rig go on. Its JSON is a stored format.
type grant struct {
	Day   string       `json:"day"`
	Spent rig.Spending `json:"spent"`
}

func (d *Daemon) spentToday() (grant, error) {
	day := store.Day(time.Now())
	usage, err := d.store.UsageSince(day)
	return grant{day, rig.Spent(usage)}, err
}

// meterDay finds out whether the day's budget is spent, under the lock.
func (d *Daemon) meterDay() error {
	if d.overspent = (grant{}); d.spec.Budget.Day == (rig.Spending{}) {
		return nil
	}
	var last grant
	today, err := d.spentToday()
	if err = errors.Join(err, d.store.LoadSeat("", grantPart, &last)); last.Day != today.Day {
		last = grant{}
	}
	if d.spec.Budget.Day.UsedUp(last.Spent, today.Spent) {
		d.overspent = today
		year, month, day := time.Now().Date()
		d.wakeAt(time.Date(year, month, day+1, 0, 0, 0, 0, time.Local))
	}
	return err
}

// keepBudgets stops the work that a budget does not cover, under the lock.
func (d *Daemon) keepBudgets() error {
	var moves []rig.Move
	for i := range d.tasks {
		switch task := &d.tasks[i]; {
		case d.spec.Budget == (rig.Budget{}) || !task.Seated():
		case d.overspent.Day != "":
			moves = append(moves, rig.Move{Task: task.ID, Event: rig.Paused{}})
		default:
			usage, err := d.store.Usage(task.ID)
			if err != nil {
				return err
			}
			moves = append(moves, rig.Move{Task: task.ID, Event: rig.Metered{Spent: rig.Spent(usage)}})
		}
	}
	d.stopUnasked()
	return d.move(moves)
}

// stopUnasked ends the turns that paused seats begin by themselves, as when a command that they left running ends.
func (d *Daemon) stopUnasked() {
	for name, m := range d.team {
		status := m.Status()
		if status.State != rig.SeatWorking || !status.Unasked || d.stopped[name].Equal(status.Since) {
			continue
		}
		brief, _ := d.store.LastBrief(name) // a seat that has had none has no task to be paused
		if task, err := d.task(brief.Task); d.overspent.Day != "" || err == nil && task.Hold != nil && task.Hold.Need == rig.NeedBudget {
			d.stopped[name] = status.Since
			d.work.Go(func() { _ = m.Interrupt(m.life) }) // it fails only for a seat that has ended
		}
	}
}

// budgetNeed is the item for a day's budget that holds work up.
func (d *Daemon) budgetNeed() need {
	if !d.config.Up || d.overspent.Day == "" || !slices.ContainsFunc(d.tasks, func(t rig.Task) bool { return len(t.Open) > 0 }) {
		return need{}
	}
	return need{rig.Item{Kind: rig.NeedBudget, Text: fmt.Sprintf(
		"The team is paused at its budget of %s a day, and all work is kept. Answer yes to allow as much again; otherwise it goes on at midnight.", d.spec.Budget.Day)}, d.overspent.Day}
}

// grantDay takes the user's answer to that item, under the lock.
func (d *Daemon) grantDay(answer string) error {
	if !rig.Assents(answer) {
		return errors.New("The team stays paused. Answer yes to spend more today.")
	}
	today, err := d.spentToday()
	if err == nil {
		err = d.store.SaveSeat("", grantPart, today)
	}
	if err == nil {
		d.note("answered", "", "the day's budget is renewed, at "+today.Spent.String())
		err = d.meterDay()
	}
	return err
}
