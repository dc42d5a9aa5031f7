// Command releases is the Lambda function of the same name.
package main

import (
	"github.com/nodetend/nodetend/internal/steps"
	"github.com/nodetend/nodetend/internal/steps/releases"
)

func main() { steps.Start(releases.New) }
