// Command drain is the Lambda function of the same name.
package main

import (
	"github.com/nodetend/nodetend/functions/drain/scheduler"
	"github.com/nodetend/nodetend/internal/drain"
	"github.com/nodetend/nodetend/internal/handler"
)

func main() { handler.Start(drain.With(scheduler.New)) }
