// Command reshape is the Lambda function of the same name.
package main

import (
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/handler/reshape"
)

func main() { handler.Start(reshape.New) }
