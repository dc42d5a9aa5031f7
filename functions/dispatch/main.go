// Command dispatch is the Lambda function of the same name.
package main

import (
	"github.com/nodetend/nodetend/internal/steps"
	"github.com/nodetend/nodetend/internal/steps/dispatch"
)

func main() { steps.Start(dispatch.New) }
