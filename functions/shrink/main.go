// Command shrink is the Lambda function of the same name.
package main

import (
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/handler/shrink"
)

func main() { handler.Start(shrink.New) }
