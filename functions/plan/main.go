// Command plan is the Lambda function of the same name.
package main

import (
	"github.com/nodetend/nodetend/internal/steps"
	"github.com/nodetend/nodetend/internal/steps/plan"
)

func main() { steps.Start(plan.New) }
