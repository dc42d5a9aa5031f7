// Command scale is the Lambda function of the same name.
package main

import (
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/handler/scale"
)

func main() { handler.Start(scale.New) }
