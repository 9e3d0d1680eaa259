package main

import (
	"github.com/spf13/cobra"

	"rig/rig/api"
)

func (a *app) answerCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "answer ITEM TEXT",
		Short:   "Answer an inbox item",
		Long:    "Answer an inbox item, named by its id or by its task's. TEXT may be - for standard input.",
		Example: "  rig answer I1 \"Use UTC\"\n  rig answer T3 \"Go on without it\"",
		Args:    takes(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := a.text("answer", args[1])
			if err != nil {
				return err
			}
			return report(a, func(answered api.Answered) { a.say("%s", answered) })(
				call(cmd.Context(), a, api.Answer, api.AnswerParams{Item: args[0], Text: text}))
		},
	})
}
