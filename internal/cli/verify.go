package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/cli/verify"
	"github.com/nodetend/nodetend/internal/cli/verify/analysis"
	"github.com/nodetend/nodetend/internal/cloud/progress"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/text/phrase"
	"github.com/nodetend/nodetend/internal/version"
)

type verifyFlags struct {
	yes, restore    bool
	release, record string
}

// verification is the result of a run that has ended.
type verification struct {
	Group group.Ref `json:"group"`
	analysis.Findings
	// NotRestored says how the group or its parameters differ from what the run found.
	NotRestored []string `json:"notRestored"`
}

// verificationRecord is the content of the --record file.
type verificationRecord struct {
	Version  string            `json:"nodetend"`
	Findings analysis.Findings `json:"findings"`
	Timeline analysis.Timeline `json:"timeline"`
}

func (a *app) verifyCommand() *cobra.Command {
	var flags verifyFlags
	cmd := &cobra.Command{
		Use:   "verify CLUSTER/GROUP",
		Short: "Measure how EKS behaves, on a sandbox group",
		Long: `Resize and update a node group that is tagged nodetend:sandbox=true, to find out what AWS does
not document. It takes hours, and says what it will do before it asks. It prints the answers,
the time of each phase, the settings that it recommends and an eks block for the simulator,
and puts the group and its parameters back. Run it again to resume after an interruption.

On a group with strategy=pair, it times a switch to the standby and one back instead.`,
		Example: `  nodetend verify lab/web --record timeline.json
  nodetend verify lab/web --restore`,
		Args:              between(1, 1),
		ValidArgsFunction: a.completeArguments(),
		RunE: func(cmd *cobra.Command, args []string) error {
			ref, err := oneGroup(args[0])
			if err == nil && flags.release != "" {
				flags.release, err = oneRelease(flags.release)
			}
			if err == nil && flags.record != "" {
				err = checkWritable(flags.record)
			}
			if err != nil {
				return err
			}
			return a.verify(cmd.Context(), flags, ref)
		},
	}
	cmd.Flags().BoolVarP(&flags.yes, "yes", "y", false, "do not ask before starting")
	cmd.Flags().BoolVar(&flags.restore, "restore", false, "end an interrupted run: put the group back, and print what was found so far")
	cmd.Flags().StringVar(&flags.release, "release", "", "the `release` to update to and back from (default: the recommended one)")
	cmd.Flags().StringVar(&flags.record, "record", "", "save the timeline to this `file`, with account ids, addresses and names replaced")
	return cmd
}

// checkWritable finds a bad path now, and not after hours.
func checkWritable(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("--record is %s: expected a file, not a directory", phrase.Quote(path))
	}
	trial, err := os.CreateTemp(filepath.Dir(path), ".nodetend")
	if err != nil {
		return fmt.Errorf("--record is %s, which can't be written: %w", phrase.Quote(path), errors.Unwrap(err))
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}

func (a *app) verify(ctx context.Context, flags verifyFlags, ref group.Ref) error {
	acct, err := a.open(ctx, needStack)
	if err != nil {
		return err
	}
	run, err := verify.Open(ctx, acct, ref, flags.release, flags.restore)
	if err != nil {
		return err
	}
	if run.Resumed {
		a.talk().Say(terminal.Normal, "The run that began on %s has %s to go. It then puts %v back to %v and %s.",
			phrase.Clock(run.Began), phrase.Count(run.Remaining(), "experiment"), ref, run.Original.Sizes, run.Original.Release)
	} else {
		for _, sentence := range run.Preview() {
			a.talk().Say(terminal.Normal, "%s", sentence)
		}
	}
	if err := a.confirm(flags.yes, "Go ahead?"); err != nil {
		return err
	}

	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	left, err := run.Do(ctx, verifyListener{a.talk()})
	if err == nil && flags.record != "" {
		err = saveRecord(ctx, run, flags.record)
	}
	if err == nil {
		err = run.Forget(ctx)
	}
	if err != nil {
		return a.verifyStopped(ctx, ref, err)
	}
	result := verification{ref, analysis.Analyze(run.Timeline), append([]string{}, left...)}
	a.show(result, func() { printVerification(a.out, result) })
	if len(left) > 0 || run.Unsuccessful() || slices.ContainsFunc(result.Answers, func(a analysis.Answer) bool { return a.Trouble }) {
		return errFailed
	}
	return nil
}

func (a *app) verifyStopped(ctx context.Context, ref group.Ref, err error) error {
	if errors.Is(err, progress.ErrTakenOver) {
		a.talk().Say(terminal.Warning, "%s", phrase.Sentence(err.Error()))
		return errFailed
	}
	a.talk().Say(terminal.Warning, "The run has stopped, and %v may not be as it was. An update that has started goes on. "+
		"To resume, run nodetend verify %[1]v again. To only put the group back, add --restore.", ref)
	if ctx.Err() != nil || errors.Is(err, context.Canceled) {
		return errFailed
	}
	return err
}

// saveRecord analyses the redacted timeline anew, so that no name reaches the file through an answer.
func saveRecord(ctx context.Context, run *verify.Run, path string) error {
	names, err := run.Names(ctx)
	if err != nil {
		return err
	}
	timeline := analysis.Redact(run.Timeline, names)
	data, err := json.MarshalIndent(verificationRecord{version.Running().Name, analysis.Analyze(timeline), timeline}, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(data, '\n'), 0o600)
}

// verifyListener prints a run's progress.
type verifyListener struct{ out *terminal.Page }

func (l verifyListener) Step(title string) {
	l.out.Blank()
	l.out.Say(terminal.Strong, "%s", title)
}

func (l verifyListener) Say(at time.Time, sentence string) {
	l.out.Table(terminal.Row{stamp(at), terminal.Normal.Text(sentence)})
}

func (l verifyListener) Notice(n notice.Notice) { printNotice(l.out, n) }

func printVerification(out *terminal.Page, v verification) {
	heading := verifyListener{out}.Step
	heading("Answers")
	for _, answer := range v.Answers {
		tone := terminal.Good
		if answer.Trouble {
			tone = terminal.Bad
		} else if answer.Value == "" {
			tone = terminal.Quiet
		}
		out.Say(terminal.Normal, "%s", answer.Question)
		out.Table(terminal.Row{terminal.Normal.Text(""), tone.Text(answer.Detail)})
	}
	if len(v.Phases) > 0 {
		heading("Phases")
		out.Table(phaseRows(v.Phases)...)
	}
	var rows []terminal.Row
	for _, r := range v.Recommendations {
		rows = append(rows, terminal.Row{terminal.Good.Text(r.Setting + "=" + r.Value), terminal.Normal.Text(r.Why)})
	}
	if len(rows) > 0 {
		heading("Recommended settings")
		out.Table(rows...)
	}
	if v.EKS != "" {
		heading("For a scenario of nodetend simulate")
		out.Styled(v.EKS)
	}
	out.Blank()
	if len(v.NotRestored) == 0 {
		out.Say(terminal.Good, "%v and its parameters are as they were.", v.Group)
	}
	for _, difference := range v.NotRestored {
		out.Say(terminal.Bad, "Not put back: %s", difference)
	}
}

func phaseRows(updates []analysis.Phases) []terminal.Row {
	rows := []terminal.Row{terminal.Header("UPDATE", "NODES", "BATCH", "SETUP", "SCALE-UP", "UPGRADE", "SCALE-DOWN", "TOTAL", "EXTRA")}
	for _, p := range updates {
		row := terminal.Row{
			terminal.Normal.Text(string(p.Experiment)), terminal.Normal.Textf("%d", p.Nodes), terminal.Normal.Textf("%d", p.Batch),
		}
		for _, seconds := range []int{p.Setup, p.ScaleUp, p.Upgrade, p.ScaleDown, p.Total} {
			row = append(row, terminal.Normal.Text(phrase.Span(time.Duration(seconds)*time.Second)))
		}
		rows = append(rows, append(row, terminal.Normal.Textf("%d node-minutes", p.ExtraNodeMinutes)))
	}
	return rows
}
