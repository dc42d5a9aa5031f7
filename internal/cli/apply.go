package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/cloud/paramwrite"
	"github.com/nodetend/nodetend/internal/settings/settingsfile"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

func (a *app) applyCommand() *cobra.Command {
	var flags fileFlags
	var yes bool
	cmd := &cobra.Command{
		Use:   "apply FILE",
		Short: "Make the parameters match a settings file",
		Long: `Check the file, show what diff shows, ask, and write the values that differ. Gates are written
before the settings that start work, and deleted after them, so it is safe to stop half-way and run it again.
Without --prune-safeguards, it lifts no pause or pin and shortens no deny or rollback.`,
		Example: `  nodetend apply fleet.yaml --prune`,
		Args:    between(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.apply(cmd.Context(), flags, yes, args[0])
		},
	}
	flags.add(cmd)
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func (a *app) apply(ctx context.Context, flags fileFlags, yes bool, path string) error {
	acct, d, err := a.diff(ctx, flags, path)
	if err != nil {
		return err
	}
	printDifference(a.talk(), d)
	d.Written = new(int)
	if len(d.Changes) > 0 {
		if err := a.confirm(yes, "Apply this?"); err != nil {
			return err
		}
		if err := d.checkSafeguardsAgain(ctx, acct); err != nil {
			return err
		}
		total := len(slices.Concat(d.batches...))
		if *d.Written, err = a.writeBatches(ctx, acct, d.batches, total); err != nil {
			a.err.Say(terminal.Warning, "Stopped after %d of %s. Run apply again to make the rest.", *d.Written, phrase.Count(total, "change"))
		} else {
			a.talk().Say(terminal.Good, "Made %s.", phrase.Count(total, "change"))
		}
	}
	a.show(d, func() {})
	return err
}

// writeBatches returns how many changes it has made. Ctrl-C stops it only between batches.
func (a *app) writeBatches(ctx context.Context, acct *account.Account, batches [][]settingsfile.Change, total int) (done int, err error) {
	interrupted, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(interrupted, stop) // A second Ctrl-C ends the program.
	bar := progressBar{page: a.err, total: total}
	defer a.err.Unpin()
	for _, batch := range batches {
		if err := acct.Writer.Together(interrupted, len(batch)); errors.Is(err, context.Canceled) || interrupted.Err() != nil {
			return done, errFailed
		} else if err != nil {
			return done, err
		}
		for _, c := range batch {
			if c.Action == settingsfile.Delete {
				_, err = acct.Writer.Delete(ctx, c.Parameter)
			} else {
				_, err = acct.Writer.Put(ctx, c.Parameter, c.Value)
			}
			if err != nil {
				return done, err
			}
			done++
		}
		bar.show(done)
	}
	return done, nil
}

// progressBar moves on a terminal, and is printed at each tenth in a log.
type progressBar struct {
	page          *terminal.Page
	total, tenths int
}

func (p *progressBar) show(done int) {
	const worthALog = 30
	left := time.Duration(p.total-done) * time.Second / paramwrite.PerSecond
	count := terminal.Normal.Textf("%d of %d, about %s left", done, p.total, phrase.Span(left))
	row := terminal.Row{terminal.Busy.Text(terminal.Bar(done, p.total)), count}
	if tenths := 10 * done / p.total; p.page.Terminal {
		p.page.Pin(row...)
	} else if tenths > p.tenths && p.total >= worthALog {
		p.tenths = tenths
		p.page.Table(row)
	}
}
