package main

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
)

func (a *app) queueCreateCommand() *cobra.Command {
	var input taskInput
	var body, destination, priority, id string
	unused := map[string]string{
		"source":   "a task is from whoever queues it",
		"tags":     "tasks have no tags",
		"no-nudge": "a task starts once a seat is free",
	}
	cmd := &cobra.Command{
		Use:   "create",
		Short: "Queue a task, with OpenRig's options",
		Long: "Queue a task and print its id, as `rig send` does." + `

A destination that is an owner writes the task. With the lead, or with none, the rig chooses the owner.
Reviews need no item of their own: each task goes to a checker by itself.`,
		Example: `  rig queue create --destination dev-owner@shop --body "Add ParseDate"
  rig queue create --body-file issue.md --priority urgent --id issue-12`,
		Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if (body == "") == (input.file == "") {
				return rig.Invalidf("Give the task with one of --body and --body-file.")
			}
			task := api.AddParams{Priority: slices.Index([]string{"routine", "urgent", "critical"}, strings.ToLower(priority))}
			if task.Priority < 0 {
				if task.Priority, err = strconv.Atoi(priority); err != nil {
					return rig.Invalidf("There is no priority %q. Use routine, urgent, critical or a number.", priority)
				}
			}
			if task.Text, err = input.text(a, "task", slices.DeleteFunc([]string{body}, func(s string) bool { return s == "" })); err != nil {
				return err
			}
			if task.Role, err = a.ownerAt(cmd.Context(), destination); err != nil {
				return err
			}
			if home, err := a.home(); err == nil && id != "" {
				task.Key = uuid.NewSHA1(uuid.NameSpaceURL, []byte(home.Path()+"#"+id)).String()
			}
			_, err = a.queue(cmd.Context(), task, func(added api.Added) { a.say("%s", added.ID) })
			for name, why := range unused {
				if err == nil && cmd.Flags().Changed(name) {
					a.warn("--%s has no effect: %s.", name, why)
				}
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&body, "body", "", "the task's `TEXT`, or - for standard input")
	flags.StringVar(&input.file, "body-file", "", "read the text from a `FILE`")
	flags.StringVar(&destination, "destination", "", "the `SEAT` that it is for; SEAT@RIG works from anywhere")
	flags.StringVar(&priority, "priority", "routine", "how soon it starts: routine, urgent or critical")
	flags.StringVar(&id, "id", "", "a `KEY` of your own: a second task with it is the first again")
	flags.String("source", "", "has no effect: "+unused["source"])
	flags.String("tags", "", "has no effect: "+unused["tags"])
	flags.Bool("no-nudge", false, "has no effect: "+unused["no-nudge"])
	return a.withJSON(cmd)
}

// ownerAt enters the rig of an address, and returns what a task for that seat gives as its role.
func (a *app) ownerAt(ctx context.Context, address string) (string, error) {
	name, rigName, remote := strings.Cut(address, "@")
	if remote {
		r, err := a.rigNamed(rigName)
		if err == nil {
			err = a.enter(r)
		}
		if err != nil {
			return "", err
		}
	}
	name = rig.SeatAddressed(name)
	seats, err := call(ctx, a, api.Ps, api.None{})
	i := slices.IndexFunc(seats, func(s api.SeatInfo) bool { return s.Seat == name })
	switch {
	case err != nil || i < 0 || seats[i].Role == rig.RoleOwner:
		return name, err // the daemon says what is wrong with one that is unknown
	case seats[i].Role == rig.RoleLead:
		return "", nil
	}
	return "", rig.Invalidf("%s is not an owner, so a task cannot be for it. Message it with `rig send %[1]s TEXT`, or ask for a review with `rig send \"review: …\"`.", name)
}
