package eks_test

import (
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/eks"

	"github.com/nodetend/nodetend/internal/sim/eks"
)

func TestAccessEntries(t *testing.T) {
	f := setUp(t, nil)
	ctx, cluster, role := t.Context(), new("prod"), new("arn:aws:iam::111122223333:role/team/drain")
	access := &f.service.Cluster("prod").Access
	groups := func() []string {
		_, groups := access.Authenticate(*role, f.engine.Now())
		return groups
	}
	create := func(token string) error {
		_, err := f.client.CreateAccessEntry(ctx, &sdk.CreateAccessEntryInput{
			ClusterName: cluster, PrincipalArn: role, KubernetesGroups: []string{"a"}, Tags: map[string]string{"k": "v"}, ClientRequestToken: &token,
		})
		return err
	}

	f.ok(create("first"))
	f.ok(create("first"))
	f.refused(create("second"), "ResourceInUse", "The specified access entry resource is already in use on this cluster.")
	f.equal("the groups at once", groups(), []string(nil))
	f.run(eks.EntryDelay)
	f.equal("the groups later", groups(), []string{"a"})

	listed, err := f.client.ListAccessEntries(ctx, &sdk.ListAccessEntriesInput{ClusterName: cluster})
	f.ok(err)
	f.equal("the list", listed.AccessEntries, []string{*role})
	updated, err := f.client.UpdateAccessEntry(ctx, &sdk.UpdateAccessEntryInput{
		ClusterName: cluster, PrincipalArn: role, KubernetesGroups: []string{"b"},
	})
	f.ok(err)
	f.equal("the groups after an update", groups(), []string{"b"})
	f.equal("the tags", updated.AccessEntry.Tags, map[string]string{"k": "v"})
	f.equal("the user", *updated.AccessEntry.Username, "arn:aws:sts::111122223333:assumed-role/drain/{{SessionName}}")

	_, err = f.client.DeleteAccessEntry(ctx, &sdk.DeleteAccessEntryInput{ClusterName: cluster, PrincipalArn: role})
	f.ok(err)
	_, err = f.client.DescribeAccessEntry(ctx, &sdk.DescribeAccessEntryInput{ClusterName: cluster, PrincipalArn: role})
	f.refused(err, "ResourceNotFound", "The specified principalArn could not be found.")
	access.ConfigMapOnly = true
	f.refused(create("third"), "InvalidRequest",
		"The cluster's authentication mode must be set to one of [API, API_AND_CONFIG_MAP] to perform this operation.")
}
