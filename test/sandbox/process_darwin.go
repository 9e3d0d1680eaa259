package sandbox

import (
	"encoding/binary"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

func processTable() []row {
	const countSize = 4
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	var table []row
	for i := range processes {
		pid := int(processes[i].Proc.P_pid)
		// The count of arguments, the program's path, padding, the arguments, the environment.
		data, err := unix.SysctlRaw("kern.procargs2", pid)
		if err != nil || len(data) < countSize {
			continue // a zombie, or gone
		}
		_, rest, _ := strings.Cut(string(data[countSize:]), "\x00")
		words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
		count := min(int(binary.NativeEndian.Uint32(data)), len(words))
		table = append(table, row{Process{pid, words[:count]}, int(processes[i].Eproc.Ppid), words[count:]})
	}
	return table
}
