// Command reshape is the Lambda function of the same name.
package main

import (
	"github.com/nodetend/nodetend/internal/steps"
	"github.com/nodetend/nodetend/internal/steps/reshape"
)

func main() { steps.Start(reshape.New) }
