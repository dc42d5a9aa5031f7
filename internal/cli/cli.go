// Package cli is the nodetend command line.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/text/escape"
	"github.com/nodetend/nodetend/internal/version"
)

// Exit statuses.
const (
	exitOK       = 0
	exitFailed   = 1 // the command ran, and its answer is no
	exitUnusable = 2 // the command could not run as given
	exitAWS      = 3
	exitNotFound = 4
)

const about = `Look after Amazon EKS node groups. Sizes are written min/desired/max.

Exit status: 0 done; 1 the answer is no (not applied, update failed, problems found);
2 bad arguments or values; 3 no credentials, access denied or another error from AWS;
4 no such stack, group or block.`

// errFailed ends a command that has already printed why its answer is no.
var errFailed = errors.New("failed")

// app is what the commands share: the global flags and the streams.
type app struct {
	options account.Options
	json    bool

	stdin    io.Reader
	out, err *terminal.Page
}

// Run runs the command that args name and returns its exit status.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return new(app).run(args, stdin, stdout, stderr)
}

func (a *app) run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a.stdin, a.out, a.err = stdin, terminal.New(stdout), terminal.New(stderr)
	a.options.Tell = func(sentence string) { a.err.Say(terminal.Quiet, "%s", sentence) }
	root := a.rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	refuseUnknownWords(root)

	err := root.Execute()
	a.out.Unpin()
	err = account.Explain(cmp.Or(err, a.out.Err()))
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errFailed):
		return exitFailed
	}
	root.PrintErrln("nodetend:", escape.Text(err.Error()))
	switch {
	case errors.As(err, new(account.AWSError)):
		return exitAWS
	case errors.As(err, new(account.NotFoundError)):
		return exitNotFound
	}
	return exitUnusable
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:                "nodetend",
		Long:               about,
		Version:            version.Running().Name,
		SilenceErrors:      true,
		SilenceUsage:       true,
		DisableSuggestions: true, // they span lines, and an error is printed as one
	}
	root.SetVersionTemplate("nodetend {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print JSON, for scripts")
	flags.StringVar(&a.options.Profile, "profile", "", "the AWS `profile` to use")
	flags.StringVar(&a.options.Region, "region", "", "the AWS `Region` to use")
	flags.StringVar(&a.options.Endpoint, "endpoint-url", "", "send AWS calls to this `URL`")
	flags.StringVar(&a.options.Stack, "stack", account.DefaultStack, "the `name` of nodetend's stack")
	flags.StringVar(&a.options.Root, "root", "", "use the settings under this `path`, and no stack")
	root.MarkFlagsMutuallyExclusive("stack", "root")

	for _, section := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"See:", []*cobra.Command{
			a.statusCommand(), a.planCommand(), a.getCommand(), a.watchCommand(), a.historyCommand(), a.releasesCommand(), a.reportCommand(),
		}},
		{"Change:", []*cobra.Command{
			a.scaleCommand(), a.setCommand(), a.unsetCommand(), a.expediteCommand(), a.approveCommand(),
			a.restartCommand(), a.retryCommand(), a.rollbackCommand(), a.unblockCommand(), a.connectCommand(),
		}},
		{"Keep the settings in a file:", []*cobra.Command{a.exportCommand(), a.validateCommand(), a.diffCommand(), a.applyCommand()}},
		{"Check:", []*cobra.Command{a.doctorCommand(), a.verifyCommand(), a.simulateCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: section.title, Title: section.title})
		for _, cmd := range section.commands {
			cmd.GroupID = section.title
			root.AddCommand(cmd)
		}
	}
	return root
}

// open signs in. need says whether the command can go on with the stack that was or was not found.
func (a *app) open(ctx context.Context, need func(*account.Account) error) (*account.Account, error) {
	acct, err := account.Open(ctx, a.options)
	if err != nil || need == nil {
		return acct, err
	}
	return acct, need(acct)
}

// What a command needs of the stack.
var (
	needRoot  = (*account.Account).NeedRoot
	needStack = (*account.Account).NeedStack
)

// show prints a result as JSON, or else for people.
func (a *app) show(result any, forPeople func()) {
	if a.json {
		a.out.JSON(result)
	} else {
		forPeople()
	}
}

// talk is the page for what leads up to a result. With --json, standard output holds only the result.
func (a *app) talk() *terminal.Page {
	if a.json {
		return a.err
	}
	return a.out
}
