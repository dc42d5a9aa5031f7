package ec2_test

import (
	"fmt"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/nodetend/nodetend/internal/sim/ec2"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

func setUp(t *testing.T) (*ec2.Service, *sdk.Client) {
	t.Helper()
	network := wire.New(simtest.Engine(t))
	s := ec2.New(network)
	network.Register(s)
	return s, sdk.NewFromConfig(network.Config())
}

func TestVersions(t *testing.T) {
	s, client := setUp(t)
	s.Add(&ec2.LaunchTemplate{ID: "lt-1", Name: "web", Versions: []ec2.TemplateVersion{
		{InstanceType: "m5.large", UserData: "YQ==", Volumes: []ec2.Volume{{Device: "/dev/xvdb", Size: "9", Snapshot: "snap-1"}}},
	}})
	create := func(source *string, token string) (*sdk.CreateLaunchTemplateVersionOutput, error) {
		return client.CreateLaunchTemplateVersion(t.Context(), &sdk.CreateLaunchTemplateVersionInput{
			LaunchTemplateId: new("lt-1"), SourceVersion: source, ClientToken: &token,
			LaunchTemplateData: &types.RequestLaunchTemplateData{InstanceType: "c5.large"},
		})
	}
	for range 2 {
		out, err := create(new("1"), "a")
		simtest.Must(t, err)
		v, data := out.LaunchTemplateVersion, out.LaunchTemplateVersion.LaunchTemplateData
		simtest.Equal(t, "number, type, user data and snapshot",
			[]any{*v.VersionNumber, string(data.InstanceType), *data.UserData, aws.ToString(data.BlockDeviceMappings[0].Ebs.SnapshotId)},
			[]any{int64(2), "c5.large", "YQ==", ""})
	}
	_, err := create(nil, "a")
	simtest.Equal(t, "a token used again", simtest.Code(err), "IdempotentParameterMismatch")
	bare, err := create(nil, "b")
	simtest.Must(t, err)
	simtest.Equal(t, "user data without a source", bare.LaunchTemplateVersion.LaunchTemplateData.UserData, nil)

	describe := func(versions ...string) (numbers []int64) {
		in := &sdk.DescribeLaunchTemplateVersionsInput{LaunchTemplateName: new("web"), Versions: versions, MaxResults: new(int32(2))}
		for pages := sdk.NewDescribeLaunchTemplateVersionsPaginator(client, in); pages.HasMorePages(); {
			page, err := pages.NextPage(t.Context())
			simtest.Must(t, err)
			for _, v := range page.LaunchTemplateVersions {
				numbers = append(numbers, *v.VersionNumber)
			}
		}
		return numbers
	}
	simtest.Equal(t, "all", describe(), []int64{3, 2, 1})
	simtest.Equal(t, "named", describe("$Default", "$Latest"), []int64{1, 3})
}

func TestInstanceTypes(t *testing.T) {
	_, client := setUp(t)
	for name, want := range map[types.InstanceType]string{
		"m5.large": "x86_64", "g4dn.xlarge": "x86_64", "m7i-flex.large": "x86_64",
		"c7gn.16xlarge": "arm64", "g5g.xlarge": "arm64", "a1.medium": "arm64",
		"m5.lrage": "InvalidInstanceType", "banana": "InvalidInstanceType",
	} {
		out, err := client.DescribeInstanceTypes(t.Context(), &sdk.DescribeInstanceTypesInput{InstanceTypes: []types.InstanceType{name}})
		got := simtest.Code(err)
		if err == nil {
			got = string(out.InstanceTypes[0].ProcessorInfo.SupportedArchitectures[0])
		}
		simtest.Equal(t, string(name), got, want)
	}
}

func TestImages(t *testing.T) {
	s, client := setUp(t)
	s.Images["ami-0000000a"] = ec2.Image{State: "pending", Architecture: ec2.ARM}
	for id, want := range map[string]string{
		"ami-0000000a": "pending arm64", "ami-0000000b": "InvalidAMIID.NotFound", "ami-1": "InvalidAMIID.Malformed",
	} {
		out, err := client.DescribeImages(t.Context(), &sdk.DescribeImagesInput{ImageIds: []string{id}})
		got := simtest.Code(err)
		if err == nil {
			got = string(out.Images[0].State) + " " + string(out.Images[0].Architecture)
		}
		simtest.Equal(t, id, got, want)
	}
}

func TestASearchForImages(t *testing.T) {
	s, client := setUp(t)
	const other = "999988887777"
	tags := map[string]string{"own": "a", "ec2:SharedTag/shared": "b"}
	s.Images = map[string]ec2.Image{
		"ami-0000000a": {Name: "node-1", Deprecated: simtest.Start, Tags: tags},
		"ami-0000000b": {Name: "node-2", State: ec2.Disabled},
		"ami-0000000c": {Name: "a-node-3"},
		"ami-0000000d": {Name: "node-4", Owner: other, Tags: tags},
		"ami-0000000e": {Name: "node-5", Owner: other, Deprecated: simtest.Start},
	}
	search := func(owner string, all bool) (found []string) {
		pages := sdk.NewDescribeImagesPaginator(client, &sdk.DescribeImagesInput{
			Owners: []string{owner}, Filters: []types.Filter{{Name: new("name"), Values: []string{"node-*"}}},
			IncludeDeprecated: &all, IncludeDisabled: &all, MaxResults: new(int32(1)),
		})
		for pages.HasMorePages() {
			page, err := pages.NextPage(t.Context())
			simtest.Must(t, err)
			found = append(found, fmt.Sprint(*page.Images[0].Name, " ", len(page.Images[0].Tags)))
		}
		return found
	}
	simtest.Equal(t, "one's own, and their tags", search("self", false), []string{"node-1 2"})
	simtest.Equal(t, "all of one's own", search(wire.Account, true), []string{"node-1 2", "node-2 0"})
	simtest.Equal(t, "shared ones", search(other, false), []string{"node-4 1"})
	simtest.Equal(t, "all shared ones", search(other, true), []string{"node-4 1", "node-5 0"})
}
