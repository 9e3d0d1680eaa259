package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"rig/rig/spec"
)

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of rig.yaml, for an editor",
		Long: `Print the JSON Schema of rig.yaml. Save it beside that file, and an editor that uses the YAML language server
completes and checks keys once rig.yaml starts with this line:

  # yaml-language-server: $schema=rig.schema.json`,
		Example: "  rig schema > rig.schema.json",
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			schema, err := spec.Schema()
			if err != nil {
				return err
			}
			out := json.NewEncoder(a.stdout)
			out.SetIndent("", "  ")
			return out.Encode(schema)
		},
	}
}
