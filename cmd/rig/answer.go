package main

import (
	"github.com/spf13/cobra"

	"rig/rig/api"
)

func (a *app) answerCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "answer ITEM TEXT",
		Short:   "Answer an inbox item",
		Long:    "Answer an inbox item, named by its id or by its task's. TEXT may be - for standard input.\n\nA permission is named by its id alone. It takes yes, always (that very command, in this rig,\nfrom now on) or no; any other words refuse it and are passed on as the reason.",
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
