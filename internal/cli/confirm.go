package cli

import (
	"bufio"
	"errors"
	"strings"

	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/text/escape"
)

// confirm asks, unless yes answers beforehand. It returns an error unless the answer is yes.
func (a *app) confirm(yes bool, question string) error {
	if yes {
		return nil
	}
	if !terminal.IsTerminal(a.stdin) {
		return errors.New("nothing was changed: there is no terminal to ask on, so confirm with --yes")
	}
	a.err.Styled(escape.Text(question) + " [y/N] ")
	line, _ := bufio.NewReader(a.stdin).ReadString('\n') // no answer is no
	if answer := strings.ToLower(strings.TrimSpace(line)); answer == "y" || answer == "yes" {
		return nil
	}
	a.err.Say(terminal.Normal, "Nothing was changed.")
	return errFailed
}
