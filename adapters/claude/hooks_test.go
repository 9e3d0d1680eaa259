package claude

import (
	"slices"
	"strings"
	"testing"

	"rig/rig/api"
)

func TestEveryToolThatEndsATurnIsKnown(t *testing.T) {
	midTurn := strings.Fields("add_task check context dispute send task tasks")
	for _, tool := range api.Tools() {
		ends := !slices.Contains(midTurn, tool.Name)
		if known := slices.Contains(finishingTools, "mcp__rig__"+tool.Name); known != ends {
			t.Errorf("%s: ends a turn: %t; listed as finishing: %t", tool.Name, ends, known)
		}
	}
}
