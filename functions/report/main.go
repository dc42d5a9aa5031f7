// Command report is the Lambda function of the same name.
package main

import (
	"github.com/nodetend/nodetend/internal/steps"
	"github.com/nodetend/nodetend/internal/steps/report"
)

func main() { steps.Start(report.New) }
