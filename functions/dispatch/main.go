// Command dispatch is the Lambda function of the same name.
package main

import (
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/handler/dispatch"
)

func main() { handler.Start(dispatch.New) }
