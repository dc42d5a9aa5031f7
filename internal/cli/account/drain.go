package account

import (
	"context"

	"github.com/nodetend/nodetend/internal/cloud/drainer"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

// DrainFunction names the function that a value of drain-via chooses. There must be a stack.
func (a *Account) DrainFunction(via string) string {
	if via == "" {
		return a.Stack.DrainFunction
	}
	return a.Stack.DrainPrefix + via
}

// TryDrainFunction has the function that via chooses check its way in to a cluster.
// Unlike Drainer, it is safe for concurrent use, and via need not have been written yet.
func (a *Account) TryDrainFunction(ctx context.Context, cluster, via string) (machine.Outcome, error) {
	client := drainer.New(a.AWS, a.Stack.DrainFunction, a.awaitWaking)
	client.Waking, client.Prefix = a.tellOfWaking, a.Stack.DrainPrefix
	client.Via = func(context.Context, group.Ref) (string, error) { return via, nil }
	outcome, err := client.Do(ctx, group.ClusterScope(cluster), machine.Check, machine.Order{})
	return outcome, Explain(err)
}
