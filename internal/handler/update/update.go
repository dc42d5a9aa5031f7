// Package update starts a node group's version update.
package update

import (
	"context"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/nodetend/nodetend/internal/cloud/eks"
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/model/machine"
)

// New returns the handler of the update function.
func New(rt handler.Runtime) lambda.Handler {
	client := eks.New(rt.AWS)
	return handler.Actor(rt, handler.Acts{
		machine.Configure: func(ctx context.Context, job handler.Job) (machine.Outcome, error) {
			return client.SetUpdateConfig(ctx, job.Group.Cluster, job.Order)
		},
		machine.Upgrade: func(ctx context.Context, job handler.Job) (machine.Outcome, error) {
			return client.Upgrade(ctx, job.Group.Cluster, job.Order)
		},
	})
}
