package main

import (
	"runtime"

	"github.com/spf13/cobra"

	"rig/rig/api"
)

func version() string { return api.ThisBuild().Version }

type versionInfo struct {
	Version  string `json:"version"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func (a *app) versionCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "version",
		Short:   "Print rig's version",
		Example: "  rig version",
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			return report(a, func(v versionInfo) { a.say("rig %s (%s, %s)", v.Version, v.Go, v.Platform) })(
				versionInfo{version(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}, nil)
		},
	})
}
