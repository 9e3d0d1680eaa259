package store

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"rig/rig"
)

func TestUsageGoesToTheTaskOfTheLastBrief(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "rig.db"))
	clock := time.Now()
	// Each event gets a second of its own, since the store keeps only milliseconds.
	tick := func() time.Time { clock = clock.Add(time.Second); return clock }
	send := func(seat string, task rig.TaskID, state rig.Delivery) {
		id, err := s.Post("", rig.Message{Seat: seat, Task: task})
		must(t, err)
		must(t, s.exec("UPDATE messages SET state = ?, created = ? WHERE id = ?", state, tick().UnixMilli(), id))
	}
	spend := func(seat string, n int64) {
		must(t, s.AddUsage(rig.Usage{Seat: seat, Input: 3 * n, Cached: 2 * n, Output: n}))
	}

	spend("owner", 1) // before any brief
	send("owner", 1, rig.MailDelivered)
	spend("owner", 1)
	send("owner", 0, rig.MailDelivered) // steers the work
	send("checker", 1, rig.MailSending)
	spend("checker", 1)
	must(t, s.Append(rig.Entry{Time: tick(), Kind: string(rig.Ready), Task: 1}))
	send("owner", 2, rig.MailQueued)
	spend("owner", 10) // the end of its turn
	send("owner", 0, rig.MailDelivered)
	spend("owner", 10) // a chat
	send("owner", 1, rig.MailDelivered)
	send("owner", 0, rig.MailDelivered)
	spend("owner", 100) // the task was sent back

	for task, want := range []string{"[{owner 33 22 11 0}]", "[{checker 3 2 1 0} {owner 333 222 111 0}]"} {
		if used, err := s.Usage(rig.TaskID(task)); fmt.Sprint(used) != want {
			t.Errorf("task %d used %v, %v; want %s", task, used, err, want)
		}
	}
	if used, err := s.Usage(2); used == nil || len(used) > 0 {
		t.Errorf("T2 used %#v, %v", used, err)
	}
}

func TestUsageIsNotStoredWithoutItsWatermark(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "rig.db"))
	spent := rig.Usage{Seat: "owner", Input: 1}
	if s.SaveSeatWithUsage(spent, "run", make(chan int)) == nil {
		t.Error("a record that has no JSON was stored")
	}
	must(t, s.SaveSeatWithUsage(spent, "run", 7))
	var record int
	must(t, s.LoadSeat("owner", "run", &record))
	if used, err := s.Usage(0); len(used) != 1 || used[0] != spent || record != 7 {
		t.Errorf("stored %v and %d, %v", used, record, err)
	}
}
