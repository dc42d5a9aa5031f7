package eks_test

import (
	"strings"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/iam"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

func twin() *sdk.CreateNodegroupInput {
	return &sdk.CreateNodegroupInput{
		ClusterName: new("prod"), NodegroupName: new("twin"), NodeRole: new(wire.DefaultHome().Principal("role/eks-node")),
		Subnets:            autoscaling.Subnets(2),
		ClientRequestToken: new(strings.Repeat("t", 36)), Tags: map[string]string{"team": "a"}, Labels: map[string]string{"pool": "b"},
		InstanceTypes: []string{"c5.large", "c6i.large"}, RemoteAccess: &types.RemoteAccessConfig{Ec2SshKey: new("key")},
	}
}

func TestCreateAndDeleteOverTheWire(t *testing.T) {
	f := setUp(t, nil)
	for range 2 {
		out, err := f.client.CreateNodegroup(t.Context(), twin())
		simtest.Must(t, err)
		g := out.Nodegroup
		simtest.Equal(t, "the answer", []any{string(g.Status), g.Labels["pool"], g.InstanceTypes[1], *g.RemoteAccess.Ec2SshKey, *g.DiskSize},
			[]any{"CREATING", "b", "c6i.large", "key", int32(20)})
	}
	simtest.Must(t, f.engine.RunFor(3*time.Minute))
	g := f.service.Nodegroup("prod", "twin")
	simtest.Equal(t, "status", g.Status(), eks.Active)
	_, err := f.client.DeleteNodegroup(t.Context(), &sdk.DeleteNodegroupInput{ClusterName: new("prod"), NodegroupName: new("twin")})
	simtest.Must(t, err)
	simtest.Equal(t, "status", g.Status(), eks.Deleting)
}

func TestCreateIsRefused(t *testing.T) {
	for want, change := range map[string]func(*sdk.CreateNodegroupInput){
		"too long": func(in *sdk.CreateNodegroupInput) { in.NodegroupName = new(strings.Repeat("a", 64)) },
		"max size of the node group": func(in *sdk.CreateNodegroupInput) {
			in.UpdateConfig = &types.NodegroupUpdateConfig{MaxUnavailable: size(3)}
		},
		"already exists":            func(in *sdk.CreateNodegroupInput) { in.NodegroupName = new("web") },
		"not a valid instance type": func(in *sdk.CreateNodegroupInput) { in.InstanceTypes = []string{"m7g.large"} },
		"reserved prefix":           func(in *sdk.CreateNodegroupInput) { in.Tags["aws:x"] = "y" },
		"equal to Cluster":          func(in *sdk.CreateNodegroupInput) { in.Version = new("1.32") },
	} {
		in := twin()
		change(in)
		_, err := setUp(t, nil).client.CreateNodegroup(t.Context(), in)
		simtest.Mentions(t, err, want)
	}
}

func TestCreateNeedsItsTagAndToPassTheRole(t *testing.T) {
	type condition = map[string]map[string]iam.Strings
	allow := func(action, key, value string) iam.Statement {
		return iam.Statement{Action: iam.Strings{action}, Resource: iam.Strings{"*"}, Condition: condition{"StringEquals": {key: {value}}}}
	}
	for _, c := range []struct{ team, service, want string }{
		{"a", "eks.amazonaws.com", ""}, {"b", "eks.amazonaws.com", "AccessDeniedException"}, {"a", "ec2.amazonaws.com", "AccessDeniedException"},
	} {
		f, got := setUp(t, nil), "no answer"
		f.engine.Go(func() {
			_, err := f.client.CreateNodegroup(t.Context(), twin())
			got = simtest.Code(err)
		}).Value = wire.Identity{Role: iam.Policy{
			allow("eks:CreateNodegroup", "aws:RequestTag/team", c.team), allow("iam:PassRole", "iam:PassedToService", c.service),
		}}
		simtest.Must(t, f.engine.RunFor(time.Second))
		simtest.Equal(t, c.team+" "+c.service, got, c.want)
	}
}
