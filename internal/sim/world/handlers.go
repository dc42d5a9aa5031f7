package world

import (
	"github.com/aws/aws-lambda-go/lambda"

	"github.com/nodetend/nodetend/internal/drain"
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/handler/dispatch"
	"github.com/nodetend/nodetend/internal/handler/plan"
	"github.com/nodetend/nodetend/internal/handler/releases"
	"github.com/nodetend/nodetend/internal/handler/report"
	"github.com/nodetend/nodetend/internal/handler/reshape"
	"github.com/nodetend/nodetend/internal/handler/scale"
	"github.com/nodetend/nodetend/internal/handler/shrink"
	"github.com/nodetend/nodetend/internal/handler/sweep"
	"github.com/nodetend/nodetend/internal/handler/update"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
)

// handlers are the product's own, by their logical ids in the template.
var handlers = map[string]func(handler.Runtime) lambda.Handler{
	"DispatchFunction": dispatch.New,
	"DrainFunction":    drain.With(kubernetes.NewTrial),
	"PlanFunction":     plan.New,
	"ReleasesFunction": releases.New,
	"ReportFunction":   report.New,
	"ReshapeFunction":  reshape.New,
	"ScaleFunction":    scale.New,
	"ShrinkFunction":   shrink.New,
	"SweepFunction":    sweep.New,
	"UpdateFunction":   update.New,
}
