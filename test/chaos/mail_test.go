package chaos

import (
	"flag"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"rig/rig"
)

var (
	messages  = flag.Int("messages", 300, "how many messages are sent")
	mailKills = flag.Int("mail-kills", 12, "how many kills they are sent through")
)

const senders = 20

// The seats print straight into their journals, since a shell's variable dies with the shell.
const reader = `: {role: none, harness: script, command: 'while rig seat next >> "$HOME/$RIG_SEAT.mail"; do :; done'}`

var readers = []string{"ann", "bob", "cy"}

func TestMessagesArriveOnceAndInOrder(t *testing.T) {
	s, began := newStorm(t), time.Now()
	s.Up("seats:\n  " + strings.Join(readers, reader+"\n  ") + reader)

	each := *messages / senders
	var sent, killed atomic.Int64
	stop := s.rage(func() bool {
		killed.Store(int64(s.total))
		return s.total < *mailKills && s.total*each*senders <= int(sent.Load())**mailKills
	})
	var sending sync.WaitGroup
	for sender := range senders {
		sending.Go(func() {
			for n := 0; n < each && t.Context().Err() == nil; n++ {
				if out, err := s.Command("rig", "send", readers[sender%len(readers)], fmt.Sprint(sender, " ", n)).CombinedOutput(); err != nil {
					t.Errorf("message %d of sender %d: %v: %s", n, sender, err, out)
				}
				sent.Add(1)
			}
		})
	}
	t.Cleanup(sending.Wait)
	s.until("messages sent and kills", each*senders+*mailKills, func() int { return int(sent.Load() + killed.Load()) })
	stop()
	s.until("messages taken", each*senders, func() int {
		taken := each * senders
		for _, info := range s.tend() {
			taken -= info.Mail
		}
		return taken
	})
	s.end(began)

	var next [senders]int
	for i, name := range readers {
		for _, line := range s.lines(name + ".mail") {
			var sender, n int
			_, err := fmt.Fscan(strings.NewReader(decode[rig.Message](t, line).Text), &sender, &n)
			if err != nil || sender%len(readers) != i || n != next[sender] {
				t.Errorf("%s got %s in place of message %d of that sender (%v)", name, line, next[sender], err)
			}
			next[sender] = n + 1
		}
	}
	for sender, got := range next {
		if got != each {
			t.Errorf("%d of the %d messages of sender %d arrived", got, each, sender)
		}
	}
	t.Logf("%d messages from %d senders", each*senders, senders)
}
