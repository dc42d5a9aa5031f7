package eks_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

func size(n int32) *int32 { return &n }

func TestSizesAreJudgedWithTheStaleDesired(t *testing.T) {
	f := setUp(t, nil)
	f.grow(4)
	f.run(59 * time.Second)
	f.equal("stale desired", *f.describe().ScalingConfig.DesiredSize, int32(12))
	f.refused(f.resize(types.NodegroupScalingConfig{MinSize: size(14)}),
		"InvalidParameter", "Minimum capacity 14 can't be greater than desired size 12")
	f.refused(f.resize(types.NodegroupScalingConfig{MaxSize: size(11)}),
		"InvalidParameter", "desired capacity 12 can't be greater than max size 11")
	f.refused(f.resize(types.NodegroupScalingConfig{MinSize: size(0), DesiredSize: size(0), MaxSize: size(0)}), "InvalidParameter", "maxSize")

	f.run(time.Second)
	f.ok(f.resize(types.NodegroupScalingConfig{MinSize: size(14)}))
	f.run(19 * time.Second)
	f.refused(f.resize(types.NodegroupScalingConfig{MinSize: size(1)}), "ResourceInUse", "not in Active State")
	f.run(time.Second)
	f.equal("status", f.describe().Status, types.NodegroupStatusActive)
	f.hasSizes("14/16/20")
}

func TestAnOmittedDesired(t *testing.T) {
	for stale, want := range map[bool]string{false: "2/16/50", true: "2/12/50"} {
		f := setUp(t, func(p *plan) { p.WritesStaleDesired = stale })
		f.grow(4)
		f.ok(f.resize(types.NodegroupScalingConfig{MaxSize: size(50)}))
		f.run(time.Hour)
		f.hasSizes(want)
		f.equal("scalingConfig", f.web.ScalingConfig().String(), want)
	}
}

func TestWhetherScalingConfigShowsTheSurge(t *testing.T) {
	for hides, want := range map[bool]int32{false: 26, true: 20} {
		f := setUp(t, func(p *plan) { p.HidesSurge = hides })
		f.start()
		f.run(10 * time.Minute)
		f.equal("max", *f.describe().ScalingConfig.MaxSize, want)
	}
}

func TestUpdateConfig(t *testing.T) {
	f := setUp(t, nil)
	set := func(c types.NodegroupUpdateConfig) error {
		return f.updateConfig(sdk.UpdateNodegroupConfigInput{UpdateConfig: &c})
	}
	f.refused(set(types.NodegroupUpdateConfig{MaxUnavailable: size(0)}), "InvalidParameter", "between 1 and 100")
	f.refused(set(types.NodegroupUpdateConfig{MaxUnavailable: size(101)}), "InvalidParameter", "between 1 and 100")
	f.refused(set(types.NodegroupUpdateConfig{MaxUnavailable: size(1), MaxUnavailablePercentage: size(1)}), "InvalidParameter", "not both")
	f.refused(set(types.NodegroupUpdateConfig{MaxUnavailable: size(21)}), "InvalidParameter", "max size of the node group")
	f.ok(set(types.NodegroupUpdateConfig{MaxUnavailable: size(20)}))
	f.run(time.Minute)
	f.equal("a strategy that nobody set", string(f.describe().UpdateConfig.UpdateStrategy), "")
	f.ok(set(types.NodegroupUpdateConfig{UpdateStrategy: "MINIMAL"}))
	f.run(time.Minute)
	f.ok(set(types.NodegroupUpdateConfig{MaxUnavailablePercentage: size(33)}))
	f.run(time.Minute)
	got := f.describe().UpdateConfig
	f.equal("config", []any{got.MaxUnavailable == nil, *got.MaxUnavailablePercentage, string(got.UpdateStrategy)},
		[]any{true, int32(33), "MINIMAL"})
}

func TestATokenStartsOneUpdateADay(t *testing.T) {
	f := setUp(t, nil)
	send := func(length int) error {
		return f.updateVersion(sdk.UpdateNodegroupVersionInput{ReleaseVersion: new(march), ClientRequestToken: new(strings.Repeat("a", length))})
	}
	f.refused(send(32), "InvalidParameter", "between 33 and 126")
	f.refused(send(127), "InvalidParameter", "between 33 and 126")
	f.ok(send(33))
	f.ok(send(33))
	f.refused(send(34), "ResourceInUse", "not in Active State")
	f.run(day - time.Second)
	f.ok(send(33))
	f.equal("updates", len(f.web.Updates()), 1)
	f.run(time.Second)
	f.ok(send(33))
	f.equal("updates", len(f.web.Updates()), 2)
}

func custom(p *plan) {
	p.AMIType = "CUSTOM"
	p.LaunchTemplate = &eks.LaunchTemplate{ID: "lt-1", Name: "mine", Versions: []eks.TemplateVersion{
		{Image: "ami-11111111", InstanceType: "m5.large"}, {Image: "ami-22222222", InstanceType: "m5.xlarge"},
	}}
}

func TestRefusedVersionUpdates(t *testing.T) {
	type input = sdk.UpdateNodegroupVersionInput
	second := &types.LaunchTemplateSpecification{Id: new("lt-1"), Version: new("2")}
	gainsType := func(p *plan) {
		p.LaunchTemplate = &eks.LaunchTemplate{ID: "lt-1", Versions: []eks.TemplateVersion{{}, {InstanceType: "m5.large"}}}
	}
	for message, c := range map[string]struct {
		change func(*plan)
		input  input
		code   string
	}{
		"not valid for kubernetes version 1.33": {nil, input{ReleaseVersion: new("1.32.9-20260304")}, "InvalidParameter"},
		"latest is invalid":                     {nil, input{ReleaseVersion: new("latest")}, "InvalidParameter"},
		"Allowed release version is " + january: {nil, input{ReleaseVersion: new("1.33.9-20260401")}, "InvalidParameter"},
		"greater than cluster version":          {nil, input{Version: new("1.34")}, "InvalidParameter"},
		"that it was created with":              {nil, input{LaunchTemplate: second}, "InvalidParameter"},
		"already at release":                    {func(p *plan) { p.NoChange = eks.NoChangeRefused }, input{}, "InvalidParameter"},
		"health has issues other than":          {func(p *plan) { p.Issues = []eks.Issue{{Code: "AccessDenied"}} }, input{}, "InvalidRequest"},
		"can't be null for Custom":              {custom, input{}, "InvalidParameter"},
		"kubernetesVersion when using custom":   {custom, input{LaunchTemplate: second, Version: new("1.33")}, "InvalidParameter"},
		"Either provide launch template ID": {
			custom, input{LaunchTemplate: &types.LaunchTemplateSpecification{Id: new("lt-1"), Name: new("mine")}}, "InvalidRequest",
		},
		"continue to not specify": {gainsType, input{LaunchTemplate: second}, "InvalidParameter"},
	} {
		t.Run(message, func(t *testing.T) {
			f := setUp(t, c.change)
			f.service.RefuseRelease("1.33.9-20260401", true)
			f.refused(f.updateVersion(c.input), c.code, message)
			f.equal("updates", len(f.web.Updates()), 0)
		})
	}
}

func TestACustomAMIFollowsItsLaunchTemplate(t *testing.T) {
	f := setUp(t, custom)
	second := &types.LaunchTemplateSpecification{Name: new("mine"), Version: new("2")}
	f.ok(f.updateVersion(sdk.UpdateNodegroupVersionInput{LaunchTemplate: second}))
	f.run(day)
	g := f.describe()
	f.equal("group", []string{*g.ReleaseVersion, *g.LaunchTemplate.Version}, []string{"ami-22222222", "2"})
	f.equal("instanceTypes", len(g.InstanceTypes), 0)
	f.equal("node", f.web.ASG.Instances()[0].Template.InstanceType, "m5.xlarge")
}

func TestADegradedGroupCanBeUpdated(t *testing.T) {
	f := setUp(t, func(p *plan) { p.Issues = []eks.Issue{eks.LaunchFailures} })
	u := f.start()
	f.run(day)
	g := f.describe()
	f.equal("update", u.Status, eks.Successful)
	f.equal("group", string(g.Status)+" "+string(g.Health.Issues[0].Code), "DEGRADED AsgInstanceLaunchFailures")
}

func TestAnUpdateThatNamesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*plan)
		release string
		highest int
	}{
		"replaces every node": {nil, january, 18},
		"is ignored":          {func(p *plan) { p.NoChange = eks.NoChangeIgnored }, january, 12},
		"follows the cluster": {func(p *plan) { p.FollowsCluster = true }, "1.34.2-20260304", 18},
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t, c.change)
			f.service.AddCluster("prod", "1.34")
			f.service.Publish(f.web.AMIType, "1.34", "1.34.2-20260304")
			f.ok(f.updateVersion(sdk.UpdateNodegroupVersionInput{}))
			f.run(day)
			f.equal("release", *f.describe().ReleaseVersion, c.release)
			f.equal("most nodes", f.highest, c.highest)
		})
	}
}

func TestListUpdatesIsPagedAndInNoUsefulOrder(t *testing.T) {
	f := setUp(t, nil)
	var started, listed []string
	for range 120 {
		f.ok(f.resize(types.NodegroupScalingConfig{MaxSize: size(30)}))
		f.run(time.Minute)
	}
	for _, u := range f.web.Updates() {
		started = append(started, u.ID)
	}
	var lengths []int
	in := &sdk.ListUpdatesInput{Name: new("prod"), NodegroupName: new("web")}
	for pages := sdk.NewListUpdatesPaginator(f.client, in); pages.HasMorePages(); {
		out, err := pages.NextPage(t.Context())
		f.ok(err)
		listed, lengths = append(listed, out.UpdateIds...), append(lengths, len(out.UpdateIds))
	}
	f.equal("pages", lengths, []int{100, 20})
	f.equal("ids", slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(started)))
	f.equal("newest at either end", listed[0] == started[119] || listed[119] == started[119], false)

	_, err := f.client.DescribeUpdate(t.Context(), &sdk.DescribeUpdateInput{Name: new("prod"), UpdateId: &started[0]})
	f.refused(err, "ResourceNotFound", "No update found")
}

func TestDiscoveryAndWhatIAMIsAsked(t *testing.T) {
	f := setUp(t, func(p *plan) { p.Tags = map[string]string{"team": "shop"} })
	var asked []string
	f.network.Observe(func(x wire.Exchange) {
		for _, p := range x.Call.Permissions() {
			asked = append(asked, p.Action+" "+p.Resource)
		}
	})
	clusters, err := f.client.ListClusters(t.Context(), &sdk.ListClustersInput{})
	f.ok(err)
	cluster, err := f.client.DescribeCluster(t.Context(), &sdk.DescribeClusterInput{Name: &clusters.Clusters[0]})
	f.ok(err)
	groups, err := f.client.ListNodegroups(t.Context(), &sdk.ListNodegroupsInput{ClusterName: cluster.Cluster.Name})
	f.ok(err)
	web := f.describe()

	f.equal("groups", groups.Nodegroups, []string{"web"})
	f.equal("tags", web.Tags, map[string]string{"team": "shop"})
	f.equal("Auto Scaling group", *web.Resources.AutoScalingGroups[0].Name, f.web.ASG.Name)
	f.equal("permissions", asked, []string{
		"eks:ListClusters *", "eks:DescribeCluster " + *cluster.Cluster.Arn,
		"eks:ListNodegroups " + *cluster.Cluster.Arn, "eks:DescribeNodegroup " + *web.NodegroupArn,
	})
}

func TestATrailLogsRefusedCallsToo(t *testing.T) {
	for trail, want := range map[bool][]any{false: nil, true: {nil, "ResourceInUseException"}} {
		f := setUp(t, func(p *plan) { p.CloudTrail = trail })
		f.start()
		f.refused(f.resize(types.NodegroupScalingConfig{MaxSize: size(30)}), "ResourceInUse", "")
		var codes []any
		for _, e := range f.events {
			codes = append(codes, e.Detail.(map[string]any)["errorCode"])
		}
		f.equal("error codes", codes, want)
	}
}

func TestEveryAMITypeOfTheSDKHasItsOwnParameter(t *testing.T) {
	f := setUp(t, nil)
	names := map[string]bool{}
	for _, name := range types.AMITypes("").Values() {
		ami, ok := eks.FindAMIType(string(name))
		if !ok {
			t.Fatalf("%s is missing", name)
		}
		f.ok(ami.CheckRelease("1.33", ami.SampleRelease("1.33")))
		names[ami.Parameter("1.33")] = true
	}
	f.equal("distinct parameters", len(names), len(eks.AMITypes))

	windows, _ := eks.FindAMIType("WINDOWS_CORE_2022_x86_64")
	f.equal("name", windows.Parameter("1.31"), "/aws/service/ami-windows-latest/Windows_Server-2022-English-Core-EKS_Optimized-1.31")
	var value map[string]string
	f.ok(json.Unmarshal([]byte(windows.ParameterValue("1.31-2024.10.08")), &value))
	f.equal("value", value["release_version"], "1.31-2024.10.08")
}
