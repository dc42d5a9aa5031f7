package connect

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/lambda"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/store"
)

// Connector works on the clusters of one stack's account and Region.
type Connector struct {
	acct     *account.Account
	options  account.Options
	manifest manifest
	eks      *eks.Client
	// roles remembers the answer for each function, since many clusters share one.
	roles map[string]func() (string, error)
	// writing guards the account's Writer, which paces its writes.
	writing sync.Mutex
}

// New returns a Connector for an account that has the stack. The options are repeated in the commands that it suggests.
func New(acct *account.Account, options account.Options) (*Connector, error) {
	if acct.Stack.DrainFunction == "" {
		return nil, errors.New("the stack has no drain function; deploy it again")
	}
	m, err := readManifest(nodetend.RBAC)
	api := eks.NewFromConfig(acct.AWS, func(o *eks.Options) { o.RetryMaxAttempts = cloud.Attempts })
	return &Connector{acct: acct, options: options, manifest: m, eks: api, roles: map[string]func() (string, error){}}, err
}

// PlanConnect reads the clusters and changes nothing. named is false if they were chosen with --all.
func (c *Connector) PlanConnect(ctx context.Context, clusters []string, named bool) ([]Plan, error) {
	return c.plan(ctx, clusters, func(f facts) Plan {
		c.readForConnect(ctx, &f)
		return planConnect(f, named)
	})
}

// PlanUndo reads the clusters and changes nothing.
func (c *Connector) PlanUndo(ctx context.Context, clusters []string) ([]Plan, error) {
	return c.plan(ctx, clusters, func(f facts) Plan {
		c.readForUndo(ctx, &f)
		return planUndo(f)
	})
}

func (c *Connector) plan(ctx context.Context, clusters []string, plan func(facts) Plan) ([]Plan, error) {
	if len(clusters) == 0 {
		return nil, nil
	}
	view, within := c.acct.NewView(), ""
	if len(clusters) == 1 {
		within = clusters[0]
	}
	if err := view.PrefetchStored(ctx, within); err != nil {
		return nil, err
	}
	stored := make([]facts, len(clusters))
	for i, name := range clusters {
		var err error
		stored[i], err = c.readStored(ctx, view, name)
		if err != nil {
			return nil, err
		}
	}
	plans := make([]Plan, len(clusters))
	Each(len(clusters), func(i int) { plans[i] = plan(stored[i]) }, nil)
	return plans, nil
}

// readStored reads what goes through the view, which serves one caller at a time.
func (c *Connector) readStored(ctx context.Context, view *observe.View, name string) (facts, error) {
	f := facts{
		name: name, root: c.acct.Root, manifest: c.manifest, records: map[group.Ref]store.Record{},
		byHand: commands{cluster: name, stack: c.acct.Stack.Name, region: c.acct.AWS.Region, options: c.options},
	}
	records, err := view.ClusterRecords(ctx, name)
	if err != nil {
		return f, err
	}
	for ref, record := range records.Groups {
		if ref.Cluster == name && !ref.IsScope() {
			f.records[ref] = record
		}
	}
	f.parameters, err = view.Reaching(ctx, f.scope())
	if err != nil {
		return f, err
	}
	f.defaults, err = view.Settings(ctx, f.scope())
	f.function = c.acct.DrainFunction(f.defaults.DrainVia)
	for _, function := range []string{f.function, c.acct.Stack.DrainFunction} {
		if c.roles[function] == nil {
			c.roles[function] = sync.OnceValues(func() (string, error) { return c.roleOf(ctx, function) })
		}
	}
	return f, err
}

// roleOf is empty if there is no such function.
func (c *Connector) roleOf(ctx context.Context, function string) (string, error) {
	out, err := lambda.NewFromConfig(c.acct.AWS).GetFunctionConfiguration(ctx, &lambda.GetFunctionConfigurationInput{FunctionName: &function})
	if cloud.Is(err, "ResourceNotFoundException") {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return aws.ToString(out.Role), nil
}

// readCluster reads what both kinds of plan need.
func (c *Connector) readCluster(ctx context.Context, f *facts) (api kubernetes, err error) {
	f.cluster, err = c.acct.EKS.Cluster(ctx, f.name)
	if err != nil {
		return api, err
	}
	if f.cluster.Endpoint == "" {
		return api, fmt.Errorf("EKS has no running cluster named %s", f.name)
	}
	f.role, err = c.roles[f.function]()
	if err != nil {
		return api, err
	}
	own, err := c.roles[c.acct.Stack.DrainFunction]()
	if err != nil {
		return api, err
	}
	f.ownRoles = []string{own, f.role}
	api, err = signIn(ctx, c.acct.AWS, f.name, f.cluster)
	if err != nil {
		return api, err
	}
	f.live, f.liveErr = api.read(ctx, f.manifest.objects)
	return api, nil
}

func (c *Connector) readForConnect(ctx context.Context, f *facts) {
	_, err := c.readCluster(ctx, f)
	switch {
	case err != nil:
		f.err = account.Explain(err)
	case f.defaults.Unreadable(settings.DrainVia) != "":
		f.err = errors.New("the cluster's drain-via can't be read, so its drain function is not known; nodetend doctor says why")
	case f.role == "":
		f.err = errors.New(machine.NoDrainFunction(machine.Order{}, f.defaults.DrainVia).Message)
	}
	if f.err != nil {
		return
	}
	switch {
	case f.cluster.ConfigMapOnly:
	case f.hasSurplus():
		f.entries, err = c.entriesOf(f.name).all(ctx)
	default:
		f.entries, err = c.entriesOf(f.name).find(ctx, f.role)
	}
	f.entriesErr = account.Explain(err)
	f.now = c.acct.Now()
	f.tried, f.triedErr = c.acct.TryDrainFunction(ctx, f.name, f.defaults.DrainVia)
}

func (c *Connector) readForUndo(ctx context.Context, f *facts) {
	api, err := c.readCluster(ctx, f)
	if err == nil && f.liveErr == nil {
		f.marked, err = api.marked(ctx, f.root+"/"+f.name+"/")
	}
	f.err = account.Explain(err)
	if err == nil && !f.cluster.ConfigMapOnly {
		f.entries, err = c.entriesOf(f.name).all(ctx)
		f.entriesErr = account.Explain(err)
	}
}

func (c *Connector) entriesOf(cluster string) entries {
	return entries{c.eks, cluster, c.acct.Stack.Name}
}
