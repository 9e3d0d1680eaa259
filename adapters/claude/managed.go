package claude

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
)

// managedDir is where an administrator puts settings that nothing can override.
func managedDir() string {
	if runtime.GOOS == "darwin" {
		return "/Library/Application Support/ClaudeCode"
	}
	return "/etc/claude-code"
}

// managedObstacle names a setting in dir under which a seat cannot work, and what the administrator can do. Both are "" if there is none.
func managedObstacle(dir string) (problem, fix string) {
	more, _ := filepath.Glob(filepath.Join(dir, "managed-settings.d", "*.json"))
	var managed settingsFile
	var allowed []string
	for _, path := range append([]string{filepath.Join(dir, "managed-settings.json")}, more...) {
		_ = managed.readInto(path) // Claude Code itself reports a broken file
		allowed = append(allowed, managed.Permissions.Allow...)
	}
	const hooks, remove = "the managed settings in %s have %s, which switches off the hooks that rig needs",
		"ask your administrator to remove that setting, or give the seat another harness"
	switch {
	case managed.ManagedHooksOnly:
		return fmt.Sprintf(hooks, dir, "allowManagedHooksOnly"), remove
	case managed.DisableAllHooks != nil && *managed.DisableAllHooks:
		return fmt.Sprintf(hooks, dir, "disableAllHooks"), remove
	case managed.ManagedRulesOnly && !slices.Contains(allowed, "mcp__rig") && !slices.Contains(allowed, "mcp__rig__*"):
		return fmt.Sprintf("the managed settings in %s have allowManagedPermissionRulesOnly, and do not allow rig's tools", dir),
			`ask your administrator to add "mcp__rig" to permissions.allow there, or give the seat another harness`
	}
	return "", ""
}
