package proc

import (
	"context"
	"time"
)

// Pause waits for d, and reports whether ctx is still live. It paces the few
// loops that watch a process for something that has no event.
func Pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
