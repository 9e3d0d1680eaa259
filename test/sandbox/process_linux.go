package sandbox

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

func processTable() []row {
	entries, _ := os.ReadDir("/proc")
	var table []row
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		read := func(name string) string {
			data, _ := os.ReadFile("/proc/" + entry.Name() + "/" + name)
			return strings.TrimSuffix(string(data), "\x00")
		}
		r := row{Process: Process{PID: pid}}
		var state string
		stat := read("stat")
		if _, err := fmt.Sscan(stat[strings.LastIndexByte(stat, ')')+1:], &state, &r.parent); err != nil || state == "Z" {
			continue
		}
		r.Argv, r.env = strings.Split(read("cmdline"), "\x00"), strings.Split(read("environ"), "\x00")
		table = append(table, r)
	}
	return table
}
