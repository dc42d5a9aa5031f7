// Package shrink makes the Auto Scaling calls that EKS can't: it protects nodes, and
// writes sizes while an update is running.
package shrink

import (
	"context"
	"slices"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/nodetend/nodetend/internal/cloud/asg"
	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/steps"
)

type handler struct{ asg *asg.Client }

// New returns the handler of the shrink function.
func New(rt steps.Runtime) lambda.Handler {
	h := handler{asg.New(rt.AWS, rt.Now)}
	return steps.Actor(rt, steps.Acts{
		machine.Protect: h.setProtection(true), machine.Unprotect: h.setProtection(false),
		machine.Shrink: h.resize, machine.Repair: h.resize,
	})
}

func (h handler) resize(ctx context.Context, job steps.Job) (machine.Outcome, error) {
	return h.asg.Resize(ctx, job.Order)
}

func (h handler) setProtection(protect bool) func(context.Context, steps.Job) (machine.Outcome, error) {
	return func(ctx context.Context, job steps.Job) (machine.Outcome, error) {
		// One instance that is pending or terminating would fail the whole call.
		ids := group.IDs(job.ASG.Where(func(i group.Instance) bool {
			return i.Protected != protect && i.Protectable() && slices.Contains(job.Order.Instances, i.ID)
		}))
		return machine.Outcome{Result: machine.Accepted}, h.asg.SetProtection(ctx, job.ASG.Name, ids, protect)
	}
}
