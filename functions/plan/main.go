// Command plan is the Lambda function of the same name.
package main

import (
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/handler/plan"
)

func main() { handler.Start(plan.New) }
