package connect

import (
	"context"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"

	"github.com/nodetend/nodetend/internal/cloud"
)

// stackTag is on each access entry that connect has created, and names the stack. Unlike the role, it outlasts a reinstallation.
const stackTag = "nodetend:connected-stack"

// entry is an EKS access entry.
type entry struct {
	role    string
	groups  []string
	created time.Time
	// ours says that connect made it for this stack. Only then is hasPolicies known.
	ours, hasPolicies bool
}

// without is the entry's groups less one. It is never nil, which EKS would take for no change.
func (e entry) without(group string) []string {
	return slices.DeleteFunc(append([]string{}, e.groups...), func(g string) bool { return g == group })
}

// onlyOurs reports whether connect made the entry and nobody has added to it.
func (e entry) onlyOurs(group string) bool {
	return e.ours && !e.hasPolicies && len(e.without(group)) == 0
}

// entries calls EKS about one cluster's access entries.
type entries struct {
	api            *eks.Client
	cluster, stack string
}

// find returns a list of one entry, or of none.
func (c entries) find(ctx context.Context, role string) ([]entry, error) {
	out, err := c.api.DescribeAccessEntry(ctx, &eks.DescribeAccessEntryInput{ClusterName: &c.cluster, PrincipalArn: &role})
	if cloud.Is(err, "ResourceNotFoundException") {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	found := out.AccessEntry
	e := entry{role: role, groups: found.KubernetesGroups, created: aws.ToTime(found.CreatedAt), ours: found.Tags[stackTag] == c.stack}
	pages := eks.NewListAssociatedAccessPoliciesPaginator(c.api,
		&eks.ListAssociatedAccessPoliciesInput{ClusterName: &c.cluster, PrincipalArn: &role})
	for e.ours && !e.hasPolicies && pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		e.hasPolicies = len(page.AssociatedAccessPolicies) > 0
	}
	return []entry{e}, nil
}

func (c entries) all(ctx context.Context) ([]entry, error) {
	var all []entry
	for pages := eks.NewListAccessEntriesPaginator(c.api, &eks.ListAccessEntriesInput{ClusterName: &c.cluster}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, role := range page.AccessEntries {
			found, err := c.find(ctx, role)
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
	}
	return all, nil
}

func (c entries) change(ctx context.Context, verb Verb, e entry) error {
	if verb == Update {
		_, err := c.api.UpdateAccessEntry(ctx, &eks.UpdateAccessEntryInput{
			ClusterName: &c.cluster, PrincipalArn: &e.role, KubernetesGroups: e.groups,
		})
		return err
	}
	if verb == Delete || verb == Replace {
		_, err := c.api.DeleteAccessEntry(ctx, &eks.DeleteAccessEntryInput{ClusterName: &c.cluster, PrincipalArn: &e.role})
		if err != nil && !cloud.Is(err, "ResourceNotFoundException") {
			return err
		}
	}
	if verb == Delete {
		return nil
	}
	_, err := c.api.CreateAccessEntry(ctx, &eks.CreateAccessEntryInput{
		ClusterName: &c.cluster, PrincipalArn: &e.role, KubernetesGroups: e.groups, Tags: map[string]string{stackTag: c.stack},
	})
	return err
}
