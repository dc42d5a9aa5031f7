package cli

import (
	"encoding/json"
	"io"
	"os"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/term"

	"github.com/nodetend/nodetend/internal/cli/plain"
)

// pipeWidth is the width of output that goes to no terminal.
const pipeWidth = 100

// width returns how many columns out has.
func width(out io.Writer) int {
	if file, ok := out.(*os.File); ok {
		if columns, _, err := term.GetSize(file.Fd()); err == nil && columns > 0 {
			return columns
		}
	}
	return pipeWidth
}

// printStyled writes text with the styles that out can show: none in a pipe, or under NO_COLOR.
func printStyled(out io.Writer, text string) error {
	styled := colorprofile.NewWriter(out, os.Environ())
	if os.Getenv("NO_COLOR") != "" {
		styled.Profile = colorprofile.NoTTY
	}
	_, err := io.WriteString(styled, text)
	return err
}

func printJSON(out io.Writer, value any) error {
	document, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(out, plain.JSON(string(document))+"\n")
	return err
}
