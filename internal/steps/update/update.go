// Package update starts a node group's version update.
package update

import (
	"context"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/nodetend/nodetend/internal/cloud/eks"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/steps"
)

// New returns the handler of the update function.
func New(rt steps.Runtime) lambda.Handler {
	client := eks.New(rt.AWS)
	return steps.Actor(rt, steps.Acts{
		machine.Configure: func(ctx context.Context, job steps.Job) (machine.Outcome, error) {
			return client.SetUpdateConfig(ctx, job.Group.Cluster, job.Order)
		},
		machine.Upgrade: func(ctx context.Context, job steps.Job) (machine.Outcome, error) {
			return client.Upgrade(ctx, job.Group.Cluster, job.Order)
		},
	})
}
