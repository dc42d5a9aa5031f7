// Command scale is the Lambda function of the same name.
package main

import (
	"github.com/nodetend/nodetend/internal/steps"
	"github.com/nodetend/nodetend/internal/steps/scale"
)

func main() { steps.Start(scale.New) }
