package sandbox

import "os/exec"

// offline is false: macOS has no network namespaces.
const offline = false

func startIsolated(prepare func() *exec.Cmd) (*exec.Cmd, error) {
	cmd := prepare()
	return cmd, cmd.Start()
}

func finishIsolation() error { return nil }
