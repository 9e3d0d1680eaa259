package repo

import (
	"context"
	"strings"
)

// Tracking is how git regards a file.
type Tracking int

// The ways of it. A file that is staged for the first time is still Untracked.
const (
	Tracked Tracking = iota
	Untracked
	Ignored
)

// Tracking says how git regards a file of the user's checkout.
func (r *Repo) Tracking(ctx context.Context, name string) (Tracking, error) {
	status, err := r.git.out(ctx, append([]string{"status", "--porcelain", "--ignored", "--untracked-files=all", "--"}, literal(name)...)...)
	switch {
	case strings.HasPrefix(status, "!"):
		return Ignored, err
	case strings.HasPrefix(status, "?"), strings.HasPrefix(status, "A"):
		return Untracked, err
	}
	return Tracked, err
}
