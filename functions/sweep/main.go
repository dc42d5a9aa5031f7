// Command sweep is the Lambda function of the same name.
package main

import (
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/handler/sweep"
)

func main() { handler.Start(sweep.New) }
