// Package scale carries out size edits.
package scale

import (
	"context"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/nodetend/nodetend/internal/cloud/asg"
	"github.com/nodetend/nodetend/internal/cloud/eks"
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

type function struct {
	eks *eks.Client
	asg *asg.Client
}

// New returns the handler of the scale function.
func New(rt handler.Runtime) lambda.Handler {
	h := function{eks.New(rt.AWS), asg.New(rt.AWS, rt.Now)}
	return handler.Actor(rt, handler.Acts{machine.Scale: h.scale, machine.AddNodes: h.addNodes})
}

func (h function) scale(ctx context.Context, job handler.Job) (machine.Outcome, error) {
	order := job.Order
	if order.SelfManaged {
		return h.asg.Resize(ctx, order)
	}
	outcome, err := h.eks.Resize(ctx, job.Group.Cluster, order)
	sentAll := order.Resize.Min != nil && order.Resize.Desired != nil && order.Resize.Max != nil
	if err != nil || outcome.Result != machine.Invalid || sentAll {
		return outcome, err
	}
	// EKS may have checked the call against its own copy of the other sizes, which lags the ASG's.
	all := order.Resize.Over(job.ASG.Sizes)
	order.Resize, order.Token = group.Resize{Min: &all.Min, Desired: &all.Desired, Max: &all.Max}, group.Digest(order.Token, "with desired")
	return h.eks.Resize(ctx, job.Group.Cluster, order)
}

func (h function) addNodes(ctx context.Context, job handler.Job) (machine.Outcome, error) {
	if r := job.Order.Resize; r.Min != nil || r.Max != nil || job.Order.SelfManaged {
		return h.asg.Resize(ctx, job.Order)
	}
	return h.asg.SetDesired(ctx, job.Order)
}
