// Command releases is the Lambda function of the same name.
package main

import (
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/handler/releases"
)

func main() { handler.Start(releases.New) }
