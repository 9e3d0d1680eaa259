package repo

import (
	"strings"

	"golang.org/x/sys/unix"

	"rig/proc"
)

// gitsOn lists every running git, since macOS does not tell where one works.
func gitsOn(string) (found []proc.ID, _ error) {
	rows, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	for i := range rows {
		if p := &rows[i].Proc; strings.HasPrefix(unix.ByteSliceToString(p.P_comm[:])+"-", "git-") {
			if id, alive := proc.Identify(int(p.P_pid)); alive {
				found = append(found, id)
			}
		}
	}
	return found, err
}
