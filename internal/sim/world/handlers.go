package world

import (
	"github.com/aws/aws-lambda-go/lambda"

	"github.com/nodetend/nodetend/internal/steps"
	"github.com/nodetend/nodetend/internal/steps/dispatch"
	"github.com/nodetend/nodetend/internal/steps/drain"
	"github.com/nodetend/nodetend/internal/steps/plan"
	"github.com/nodetend/nodetend/internal/steps/releases"
	"github.com/nodetend/nodetend/internal/steps/report"
	"github.com/nodetend/nodetend/internal/steps/reshape"
	"github.com/nodetend/nodetend/internal/steps/scale"
	"github.com/nodetend/nodetend/internal/steps/shrink"
	"github.com/nodetend/nodetend/internal/steps/update"
)

// handlers are the product's own, by their logical ids in the template.
var handlers = map[string]func(steps.Runtime) lambda.Handler{
	"DispatchFunction": dispatch.New,
	"DrainFunction":    drain.New,
	"PlanFunction":     plan.New,
	"ReleasesFunction": releases.New,
	"ReportFunction":   report.New,
	"ReshapeFunction":  reshape.New,
	"ScaleFunction":    scale.New,
	"ShrinkFunction":   shrink.New,
	"UpdateFunction":   update.New,
}
