// Command shrink is the Lambda function of the same name.
package main

import (
	"github.com/nodetend/nodetend/internal/steps"
	"github.com/nodetend/nodetend/internal/steps/shrink"
)

func main() { steps.Start(shrink.New) }
