// Command report is the Lambda function of the same name.
package main

import (
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/handler/report"
)

func main() { handler.Start(report.New) }
