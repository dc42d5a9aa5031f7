// Package reshape makes the calls that need the stack's optional rights: it adds launch
// template versions, and creates and deletes node groups.
package reshape

import (
	"context"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/nodetend/nodetend/internal/cloud/asg"
	"github.com/nodetend/nodetend/internal/cloud/ec2"
	"github.com/nodetend/nodetend/internal/cloud/eks"
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/model/machine"
)

// New returns the handler of the reshape function.
func New(rt handler.Runtime) lambda.Handler {
	templates, asgs, nodegroups := ec2.New(rt.AWS), asg.New(rt.AWS, rt.Now), eks.New(rt.AWS)
	return handler.Actor(rt, handler.Acts{
		machine.AddVersion: func(ctx context.Context, job handler.Job) (machine.Outcome, error) {
			return templates.AddVersion(ctx, job.Order)
		},
		machine.UseVersion: func(ctx context.Context, job handler.Job) (machine.Outcome, error) {
			return asgs.UseTemplate(ctx, job.Order)
		},
		machine.CreateReplacement: func(ctx context.Context, job handler.Job) (machine.Outcome, error) {
			return nodegroups.CreateReplacement(ctx, job.Group, job.Order)
		},
		machine.DeleteGroup: func(ctx context.Context, job handler.Job) (machine.Outcome, error) {
			return nodegroups.Delete(ctx, job.Group.Cluster, job.Order)
		},
	})
}
