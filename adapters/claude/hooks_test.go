package claude

import (
	"slices"
	"strings"
	"testing"

	"rig/rig/api"
)

func TestEveryToolThatEndsATurnIsKnown(t *testing.T) {
	for _, tool := range api.Tools() {
		ends := strings.Contains(tool.Description, "End your turn")
		if known := slices.Contains(finishingTools, "mcp__rig__"+tool.Name); known != ends {
			t.Errorf("%s: ends a turn: %t; listed as finishing: %t", tool.Name, ends, known)
		}
	}
}
