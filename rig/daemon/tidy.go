package daemon

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
)

// A log file that has grown past logLimit is cut to its last logKept bytes.
const logLimit, logKept = 1 << 20, 256 << 10

// tidy gives back memory and disk, once there is nothing else to do.
func (d *Daemon) tidy() {
	debug.FreeOSMemory()
	trimLog(d.home.Log())
	for _, seat := range d.folders("seats") {
		entries, _ := os.ReadDir(d.home.Path("seats", seat))
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) == ".log" {
				trimLog(d.home.Path("seats", seat, entry.Name()))
			}
		}
	}
}

// trimLog cuts a log in place, since its writer keeps it open. That writer has to append.
func trimLog(path string) {
	info, err := os.Stat(path)
	if err != nil || info.Size() <= logLimit {
		return
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND, 0)
	if err != nil {
		return
	}
	defer file.Close()
	tail := make([]byte, logKept)
	if _, err := file.ReadAt(tail, info.Size()-logKept); err == nil && file.Truncate(0) == nil {
		fmt.Fprintf(file, "[rig cut %d bytes here]\n%s", info.Size()-logKept, tail)
	}
}
