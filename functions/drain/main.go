// Command drain is the Lambda function of the same name.
package main

import (
	"github.com/nodetend/nodetend/internal/steps"
	"github.com/nodetend/nodetend/internal/steps/drain"
)

func main() { steps.Start(drain.New) }
