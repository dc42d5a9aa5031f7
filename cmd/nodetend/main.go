// Command nodetend is the command line of nodetend.
package main

import (
	"os"

	"github.com/nodetend/nodetend/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
