package dispatch

import (
	"cmp"
	"context"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/observe"
)

// nodegroupChange is an event of EKS's, or CloudTrail's record of a call to it.
type nodegroupChange struct {
	Detail struct {
		nodegroupNames
		Request struct {
			nodegroupNames
			// Name is the cluster's, in some calls.
			Name string `json:"name"`
		} `json:"requestParameters"`
	} `json:"detail"`
}

type nodegroupNames struct {
	Cluster   string `json:"clusterName"`
	Nodegroup string `json:"nodegroupName"`
}

func (p *pass) nodegroupChanged(ctx context.Context, c nodegroupChange) error {
	cluster := cmp.Or(c.Detail.Request.Name, c.Detail.Request.Cluster, c.Detail.Cluster)
	name := cmp.Or(c.Detail.Request.Nodegroup, c.Detail.Nodegroup)
	if cluster == "" || name == "" {
		return nil
	}
	nodegroup, err := p.View.Nodegroup(ctx, cluster, name)
	ref, ok := nodegroup.Ref(cluster)
	if err != nil || !ok {
		return err
	}
	// An execution that has the group is looking anyway.
	record, err := p.View.Record(ctx, ref)
	if err != nil || record.Lease != nil {
		return err
	}
	s, err := p.View.Settings(ctx, ref)
	if err != nil || !observe.Concerns(s, record) {
		return err
	}
	p.View.Assume(ref, group.Match{Names: []string{name}})
	_, err = p.Check(ctx, ref)
	return err
}
