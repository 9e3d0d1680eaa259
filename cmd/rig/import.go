package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/spec"
)

func (a *app) importCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "import FILE",
		Short: "Print an OpenRig spec as a rig.yaml",
		Long: `Print an OpenRig spec (RigSpec 0.2) as a rig.yaml: the same team that ` + "`rig up FILE`" + ` starts.
Whatever does not carry over is listed on standard error.

Run it in the repository that the team is for. Do not send the output to FILE itself, which your shell would empty first.`,
		Example: "  rig import specs/team/rig.yaml > rig.yaml",
		Args:    takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			location, _, _ := a.locate() // it works outside a repository too
			file, data, err := rigFile(args[0], location.Top, "")
			if err != nil {
				return err
			}
			if spec.IsRigFile(data) {
				return rig.Invalidf("%s is a rig.yaml already, so there is nothing to import.", file)
			}
			imported, err := importSpec(file, data, location.Top)
			if err != nil {
				return err
			}
			a.warnLeft(imported.Left)
			pauseProgress()
			_, err = a.stdout.Write(imported.YAML)
			return err
		},
	}
}

// importSpec is the one way from a RigSpec to a team.
func importSpec(file string, data []byte, checkout string) (spec.Imported, error) {
	dir, err := filepath.Abs(filepath.Dir(file))
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return spec.Imported{}, err
	}
	folder, err := os.OpenRoot(dir)
	if err != nil {
		return spec.Imported{}, err
	}
	defer folder.Close()
	return spec.Import(strings.TrimPrefix(file, checkout+"/"), data, spec.Origin{Files: folder.FS(), Dir: dir, Checkout: checkout})
}

func (a *app) warnLeft(left []string) {
	if len(left) > 0 {
		a.warn("Not all of this OpenRig spec carries over:\n%s", indent(strings.Join(left, "\n")))
	}
}
