package autoscaling_test

import (
	"fmt"
	"strings"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

func TestUpdateAutoScalingGroup(t *testing.T) {
	n := func(n int32) *int32 { return &n }
	for name, c := range map[string]struct {
		min, desired, max *int32
		want, refusal     string
	}{
		"max and desired together": {desired: n(12), max: n(12), want: "2/12/12"},
		"min takes desired up":     {min: n(7), want: "7/7/9"},
		"max takes desired down":   {max: n(3), want: "2/3/3"},
		"desired above max": {
			desired: n(10), want: "2/5/9", refusal: "Desired capacity:10 must be between the specified min size:2 and max size:9",
		},
		"max below min": {max: n(1), want: "2/5/9", refusal: "Max bound, 1, must be greater than or equal to min bound, 2"},
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t, 2, 5, 9)
			_, err := f.client.UpdateAutoScalingGroup(t.Context(), &sdk.UpdateAutoScalingGroupInput{
				AutoScalingGroupName: new("web"), MinSize: c.min, DesiredCapacity: c.desired, MaxSize: c.max,
			})
			if c.refusal == "" {
				f.ok(err)
			} else {
				f.invalid(err, c.refusal)
			}
			g := f.describe("web")
			f.equal("sizes", fmt.Sprintf("%d/%d/%d", *g.MinSize, *g.DesiredCapacity, *g.MaxSize), c.want)
		})
	}
}

func TestDesiredStaysWithinItsBounds(t *testing.T) {
	f := setUp(t, 2, 2, 9)
	f.invalid(f.setDesired(10), "above max value 9")
	f.invalid(f.setDesired(1), "below min value 2")
	if err := f.web.Terminate(autoscaler, true, f.ids()[0]); err == nil || f.web.InService() != 2 {
		t.Fatalf("a decrement below min gave %v and left %d nodes", err, f.web.InService())
	}
}

func TestWhereTheTemplateAndOperatorAppear(t *testing.T) {
	f := setUp(t, 0, 1, 1)
	f.seed(autoscaling.Spec{Name: "bare", Zones: 1, Template: autoscaling.Template{Version: 7}, Operator: "eks.amazonaws.com"})
	web, bare := f.describe("web"), f.describe("bare")
	f.equal("managed", *web.MixedInstancesPolicy.LaunchTemplate.LaunchTemplateSpecification.Version, "1")
	f.equal("instance", *web.Instances[0].LaunchTemplate.Version, "1")
	f.equal("bare", *bare.LaunchTemplate.Version, "7")
	f.equal("operator", *bare.Operator.Principal, "eks.amazonaws.com")
	f.equal("members that are absent", web.LaunchTemplate == nil && web.Operator == nil && bare.MixedInstancesPolicy == nil, true)

	f.web.Operator = "eks.amazonaws.com"
	f.invalid(f.setDesired(0), "only that operator")
}

func TestFilteredPagesHoldEachGroupOnce(t *testing.T) {
	f := setUp(t, 0, 0, 1)
	f.network.Faults.ShortPages = 0.5
	var want, got []string
	for n := range 240 {
		name, cluster := fmt.Sprintf("g%03d", n), []string{"prod", "test"}[n%2]
		f.seed(autoscaling.Spec{Name: name, Zones: 1, Tags: map[string]string{"eks:cluster-name": cluster, "eks:nodegroup-name": name}})
		if cluster == "prod" {
			want = append(want, name)
		}
	}
	pages := sdk.NewDescribeAutoScalingGroupsPaginator(f.client, &sdk.DescribeAutoScalingGroupsInput{Filters: []types.Filter{
		{Name: new("tag-key"), Values: []string{"eks:nodegroup-name"}},
		{Name: new("tag:eks:cluster-name"), Values: []string{"prod", "other"}},
	}})
	for pages.HasMorePages() {
		out, err := pages.NextPage(t.Context())
		f.ok(err)
		f.equal("page within the default limit", len(out.AutoScalingGroups) <= 50, true)
		for _, g := range out.AutoScalingGroups {
			got = append(got, *g.AutoScalingGroupName)
		}
	}
	f.equal("groups", got, want)

	_, err := f.client.DescribeAutoScalingGroups(t.Context(), &sdk.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: want[:51]})
	f.invalid(err, "limited to 50")
}

func TestIAMSeesTheGroupAndItsTags(t *testing.T) {
	f := setUp(t, 0, 0, 1)
	var asked []wire.Permission
	f.network.Observe(func(x wire.Exchange) { asked = append(asked, x.Call.Permissions()...) })
	f.describe("web")
	f.ok(f.setDesired(1))
	f.equal("permissions", asked, []wire.Permission{
		{Action: "autoscaling:DescribeAutoScalingGroups", Resource: "*"},
		{Action: "autoscaling:SetDesiredCapacity", Resource: f.web.ARN, Conditions: map[string][]string{
			"autoscaling:ResourceTag/eks:cluster-name": {"prod"},
			"aws:ResourceTag/eks:cluster-name":         {"prod"},
		}},
	})
}

func TestAnUnimplementedMemberEndsTheRun(t *testing.T) {
	f := setUp(t, 0, 0, 1)
	rebalance := &sdk.UpdateAutoScalingGroupInput{AutoScalingGroupName: new("web"), CapacityRebalance: new(true)}
	_, err := f.client.UpdateAutoScalingGroup(t.Context(), rebalance)
	if err == nil || !strings.Contains(fmt.Sprint(f.engine.Err()), "CapacityRebalance") {
		t.Fatalf("the call gave %v and the run %v", err, f.engine.Err())
	}
}
