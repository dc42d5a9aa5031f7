package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/doctor"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

func (a *app) doctorCommand() *cobra.Command {
	var fix, yes bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the stack, the parameters and the groups, and say how to fix what is wrong",
		Long: `Check the stack and its rules, the failure queue, the parameters, AMI types, access to the
clusters of groups that drain, and what an interrupted removal left on nodes.
The exit status is 1 if a problem remains.

--fix clears nodetend's leftover protection and cordons, never anyone else's, and never
while an execution is at work on the group. It clears protection after the stack is gone too.`,
		Args:              between(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return a.doctor(cmd.Context(), fix, yes) },
	}
	cmd.Flags().BoolVar(&fix, "fix", false, "clear leftover protection and cordons, after asking")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func (a *app) doctor(ctx context.Context, fix, yes bool) error {
	acct, err := a.open(ctx, nil)
	if err != nil {
		return err
	}
	findings, err := doctor.Examine(ctx, acct)
	if err != nil {
		return err
	}
	printFindings(a.talk(), findings)
	if fix {
		if err := a.repair(ctx, findings, yes); err != nil {
			return err
		}
	}
	a.show(findings, func() {})
	// Whoever tidies up after the stack knows that it is gone.
	remains := func(f doctor.Finding) bool {
		expected := fix && f.NoStack
		return f.Status == doctor.Problem && !expected
	}
	if slices.ContainsFunc(findings, remains) {
		return errFailed
	}
	return nil
}

func (a *app) repair(ctx context.Context, findings []doctor.Finding, yes bool) error {
	var repairable []*doctor.Finding
	for i := range findings {
		if findings[i].Repair != nil {
			repairable = append(repairable, &findings[i])
		}
	}
	a.talk().Blank()
	if len(repairable) == 0 {
		a.talk().Say(terminal.Normal, "There is nothing for --fix to clear.")
		return nil
	}
	if err := a.confirm(yes, fmt.Sprintf("Clear %s?", phrase.Count(len(repairable), "leftover"))); err != nil {
		return err
	}
	for _, f := range repairable {
		after, err := f.Repair(ctx)
		if err != nil {
			return err
		}
		*f = after
		printFindings(a.talk(), []doctor.Finding{after})
	}
	return nil
}

func printFindings(out *terminal.Page, findings []doctor.Finding) {
	tones := map[doctor.Status]terminal.Tone{
		doctor.OK: terminal.Good, doctor.Fixed: terminal.Good, doctor.Note: terminal.Warning, doctor.Problem: terminal.Bad,
	}
	var rows []terminal.Row
	for _, f := range findings {
		rows = append(rows, terminal.Row{tones[f.Status].Textf("%-7s", f.Status), terminal.Strong.Text(f.Check), terminal.Normal.Text(f.Message)})
		if f.Fix != "" {
			rows = append(rows, terminal.Row{{}, {}, terminal.Busy.Text("Fix: " + f.Fix)})
		}
	}
	out.Table(rows...)
}
