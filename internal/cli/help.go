package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/text/phrase"
)

// refuseUnknownWords makes errors of an unknown help topic and an unknown shell, for which cobra prints help and succeeds.
// The completion command keeps the output that the root has now.
func refuseUnknownWords(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, args []string) error {
		if _, rest, err := root.Find(args); err != nil || len(rest) > 0 {
			return fmt.Errorf("there is no help topic %s; nodetend help lists the commands", phrase.Quote(strings.Join(args, " ")))
		}
		return nil
	}

	completion, _, _ := root.Find([]string{"completion"})
	completion.Args = cobra.ArbitraryArgs
	completion.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return cmd.Help()
		}
		var shells []string
		for _, shell := range cmd.Commands() {
			shells = append(shells, shell.Name())
		}
		return fmt.Errorf("there is no completion for the shell %s; expected one of %s", phrase.Quote(args[0]), phrase.List(shells))
	}
}
