package sandbox

import (
	"testing"
	"time"
)

// Patience is how long a test waits for what should take a moment. Only a failing test uses it up.
const Patience = time.Minute

// The pause doubles, so that a short wait ends promptly and a long one leaves the CPU alone.
const (
	firstPause   = 2 * time.Millisecond
	longestPause = 100 * time.Millisecond
)

// Eventually polls until done, for things that give no event to wait for.
// If it fails, the test's worlds log their screens.
func Eventually(tb testing.TB, what string, done func() bool) {
	tb.Helper()
	deadline := time.Now().Add(Patience)
	for pause := firstPause; !done(); pause = min(2*pause, longestPause) {
		if time.Now().After(deadline) {
			tb.Fatalf("waited %v for %s", Patience, what)
		}
		time.Sleep(pause)
	}
}
