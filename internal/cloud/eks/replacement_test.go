package eks

import (
	"maps"
	"reflect"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

var (
	web       = group.Ref{Cluster: "prod", Name: "web"}
	twinOrder = machine.Order{Nodegroup: "web", Replacement: "web-2", Sizes: &group.Sizes{Min: 1, Desired: 2, Max: 4}}
)

func everySetting() *types.Nodegroup {
	return &types.Nodegroup{
		AmiType: types.AMITypesAl2023X8664Standard, CapacityType: types.CapacityTypesSpot, DiskSize: new(int32(80)),
		InstanceTypes: []string{"m5.large"}, Labels: map[string]string{"pool": "web"}, NodeRole: new("role"),
		NodeRepairConfig: &types.NodeRepairConfig{}, ReleaseVersion: new("1.33.8-20260115"), RemoteAccess: &types.RemoteAccessConfig{},
		Subnets: []string{"subnet-1"}, Taints: []types.Taint{{Key: new("pool")}}, UpdateConfig: &types.NodegroupUpdateConfig{},
		Version: new("1.33"), WarmPoolConfig: &types.WarmPoolConfig{}, Tags: map[string]string{"team": "shop", "aws:reserved": "yes"},
	}
}

// It walks the SDK's own fields, so a setting that EKS gains fails here until the twin keeps it.
func TestATwinKeepsEverySetting(t *testing.T) {
	old := everySetting()
	twin := replacementOf(old, web, twinOrder)
	for field, got := range reflect.ValueOf(*twin).Fields() {
		switch name := field.Name; name {
		case "ClusterName", "NodegroupName", "ClientRequestToken", "ScalingConfig", "LaunchTemplate", "Tags", "noSmithyDocumentSerde":
		default:
			if want := reflect.ValueOf(*old).FieldByName(name); got.IsZero() || !reflect.DeepEqual(got.Interface(), want.Interface()) {
				t.Errorf("%s is %v; want %v", name, got, want)
			}
		}
	}
	if want := (map[string]string{"team": "shop", group.NameTag: "web", group.ReplacesTag: "web"}); !maps.Equal(twin.Tags, want) {
		t.Errorf("the tags are %v; want %v", twin.Tags, want)
	}
}

func TestATwinLeavesOutWhatItsLaunchTemplateSettles(t *testing.T) {
	old := everySetting()
	old.AmiType = types.AMITypesCustom
	old.LaunchTemplate = &types.LaunchTemplateSpecification{Id: new("lt-1"), Name: new("web"), Version: new("3")}
	twin := replacementOf(old, web, twinOrder)
	if twin.DiskSize != nil || twin.RemoteAccess != nil || twin.AmiType != "" || twin.Version != nil || twin.ReleaseVersion != nil {
		t.Errorf("the twin is %+v", twin)
	}
	// EKS refuses a template that is given by both id and name.
	if want := (&types.LaunchTemplateSpecification{Id: new("lt-1"), Version: new("3")}); !reflect.DeepEqual(twin.LaunchTemplate, want) {
		t.Errorf("the launch template is %+v", twin.LaunchTemplate)
	}
}
