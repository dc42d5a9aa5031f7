// Package shrink makes the Auto Scaling calls that EKS can't: it protects nodes, writes
// sizes while an update is running, and tags the halves of a pair.
package shrink

import (
	"context"
	"slices"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/nodetend/nodetend/internal/cloud/asg"
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

type function struct{ asg *asg.Client }

// New returns the handler of the shrink function.
func New(rt handler.Runtime) lambda.Handler {
	h := function{asg.New(rt.AWS, rt.Now)}
	return handler.Actor(rt, handler.Acts{
		machine.Protect: h.setProtection(true), machine.Unprotect: h.setProtection(false),
		machine.Shrink: h.resize, machine.Repair: h.resize, machine.Tag: h.retag,
	})
}

func (h function) resize(ctx context.Context, job handler.Job) (machine.Outcome, error) {
	return h.asg.Resize(ctx, job.Order)
}

func (h function) retag(ctx context.Context, job handler.Job) (machine.Outcome, error) {
	return h.asg.Retag(ctx, job.Order)
}

func (h function) setProtection(protect bool) func(context.Context, handler.Job) (machine.Outcome, error) {
	return func(ctx context.Context, job handler.Job) (machine.Outcome, error) {
		// One instance that is pending or terminating would fail the whole call.
		ids := group.IDs(job.ASG.Where(func(i group.Instance) bool {
			return i.Protected != protect && i.Protectable() && slices.Contains(job.Order.Instances, i.ID)
		}))
		return machine.Outcome{Result: machine.Accepted}, h.asg.SetProtection(ctx, job.ASG.Name, ids, protect)
	}
}
