package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/settings/settingsfile"
	"github.com/nodetend/nodetend/internal/text/escape"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// validated is the output of validate, and of diff and apply for a file with faults.
type validated struct {
	Valid  bool                `json:"valid"`
	Faults settingsfile.Faults `json:"faults"`
}

func (a *app) validateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "validate FILE",
		Short: "Check a settings file, with no account",
		Long: `Check the names, values, levels and stages in a file of YAML or JSON. - is standard input.
Every fault is given with its line, and the exit status is then 2.`,
		Args: between(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			file, err := a.readFile(args[0])
			if err != nil {
				return err
			}
			values := 0
			for _, level := range file.Levels {
				values += len(level)
			}
			a.show(validated{true, settingsfile.Faults{}}, func() {
				a.out.Say(terminal.Good, "%s is valid, with %s.", fileName(args[0]), phrase.Count(values, "setting"))
			})
			return nil
		},
	}
}

func fileName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// readFile reads a settings file. If that has faults, it prints them and fails.
func (a *app) readFile(path string) (settingsfile.File, error) {
	from := a.stdin
	if path != "-" {
		opened, err := os.Open(path) //nolint:gosec // The user names the file.
		if err != nil {
			return settingsfile.File{}, err
		}
		defer func() { _ = opened.Close() }()
		from = opened
	}
	file, faults, err := settingsfile.Read(from)
	if err != nil {
		return file, err
	}
	return file, a.reportFaults(path, faults)
}

// reportFaults gives each fault one line, however long.
func (a *app) reportFaults(path string, faults settingsfile.Faults) error {
	if len(faults) == 0 {
		return nil
	}
	a.show(validated{false, faults}, func() {
		for _, fault := range faults {
			a.err.Styled(escape.Text(fmt.Sprintf("%s: %v", fileName(path), fault)) + "\n")
		}
	})
	return fmt.Errorf("%s has %s", fileName(path), phrase.Count(len(faults), "fault"))
}
