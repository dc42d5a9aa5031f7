// Package cli is the nodetend command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/plain"
)

// Exit statuses.
const (
	exitOK       = 0
	exitFailed   = 1 // the command ran, and its answer is no
	exitUnusable = 2 // the command could not run as given
)

// errFailed ends a command that has already printed why its answer is no.
var errFailed = errors.New("failed")

// Run runs the command that args name and returns its exit status.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:                "nodetend",
		Short:              "Look after Amazon EKS node groups",
		SilenceErrors:      true,
		SilenceUsage:       true,
		DisableSuggestions: true, // they span lines, and an error is printed as one
	}
	root.AddCommand(simulateCommand())
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return exitOK
	case errors.Is(err, errFailed):
		return exitFailed
	default:
		root.PrintErrln("nodetend:", plain.Text(err.Error()))
		return exitUnusable
	}
}
