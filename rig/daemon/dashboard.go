package daemon

import (
	"rig/proc"
	"rig/rig/api"
)

// IsSharedDashboard reports whether env is that of the dashboard that the daemon keeps in tmux.
func IsSharedDashboard(home api.Home, env proc.Env) bool {
	return env.Get(proc.MarkVar) == home.ID()+"/"+markDashboard
}
