package main

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"rig/adapters"
	"rig/adapters/script"
	"rig/rig"
	"rig/rig/api"
)

func (a *app) seatCommand() *cobra.Command {
	seat := &cobra.Command{
		Use:   "seat",
		Short: "Commands for the program inside a seat",
		Long:  "Commands for the program inside a seat. With `next` and `call`, a shell loop can be one.",
		Example: `  while message=$(rig seat next); do
    echo hello > hello.txt
    rig seat call submit '{"message": "Say hello"}'
  done`,
		Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	seat.AddCommand(a.nextCommand(), a.callCommand(), a.mcpCommand(), a.hookCommand(),
		&cobra.Command{Use: "launch SOCKET TICKET", Hidden: true, Args: takes(2, 2), RunE: func(cmd *cobra.Command, args []string) error {
			return a.launch(cmd.Context(), args[0], args[1])
		}})
	return seat
}

func (a *app) nextCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "next",
		Short: "Wait for this seat's next message, and print it as one line of JSON",
		Long: `Wait for this seat's next message, and print it as one line of JSON: id, from,
kind (message, triage, question, summary, plan, plan_review, implement, fix or review),
task, candidate and text.
Calling it again tells rig that the turn is over.`,
		Example: "  rig seat next",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := a.seatClient()
			if err != nil {
				return err
			}
			message, err := api.Next.Call(cmd.Context(), client, api.None{})
			if err != nil {
				return err
			}
			if err := script.Print(a.stdout, a.env, message); err != nil {
				return err
			}
			// A daemon that is away finds the receipt when it is back.
			_, _ = api.Took.Call(cmd.Context(), once(a.env.Get(adapters.SocketVar), client.Seat), message.ID)
			return nil
		},
	}
}

func (a *app) callCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "call TOOL [JSON|-]",
		Short:   "Call one of this seat's tools",
		Example: "  rig seat call submit '{\"message\": \"Add ParseDate\"}'\n  rig seat call verdict - < verdict.json",
		Args:    takes(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			client, err := a.seatClient()
			if err != nil {
				return err
			}
			arguments, err := a.text("JSON", append(args, "{}")[1])
			if err != nil {
				return err
			}
			if err := json.Unmarshal([]byte(arguments), new(json.RawMessage)); err != nil {
				return rig.Invalidf("The arguments are not JSON (%v). See `rig seat call --help`.", err)
			}
			result, err := callTool(cmd.Context(), client, args[0], json.RawMessage(arguments))
			switch {
			case err != nil:
				return err
			case result.Data != nil:
				return a.printJSON(result.Data)
			}
			a.say("%s", result.Text)
			return nil
		},
	}
	help := cmd.HelpFunc()
	cmd.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		cmd.Long = "Call one of this seat's tools, with its arguments as JSON. ? marks an optional one.\n"
		for _, tool := range api.Tools() {
			cmd.Long += fmt.Sprintf("\n  %s %s\n      %s", tool.Name, shape(tool.Args), tool.Description)
		}
		help(cmd, args)
	})
	return cmd
}

// shape sketches the JSON of a tool's arguments.
func shape(t reflect.Type) string {
	var names []string
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if options != "" {
			name += "?"
		}
		if field.Type.Kind() == reflect.Slice && field.Type.Elem().Kind() == reflect.Struct {
			name += ": [" + shape(field.Type.Elem()) + "]"
		}
		names = append(names, name)
	}
	return "{" + strings.Join(names, ", ") + "}"
}

func callTool(ctx context.Context, client api.Client, tool string, arguments json.RawMessage) (api.CallResult, error) {
	return api.Call.Call(ctx, client, api.CallParams{Key: uuid.NewString(), Tool: tool, Args: arguments})
}
