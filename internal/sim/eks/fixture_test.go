package eks_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/smithy-go"
	"github.com/google/go-cmp/cmp"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/engine"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

const (
	january = "1.33.8-20260115"
	march   = "1.33.8-20260304"
	day     = 24 * time.Hour
)

var (
	autoscaler = autoscaling.Actor{Party: autoscaling.Autoscaler}
	outsider   = autoscaling.Actor{Party: autoscaling.Client}
)

// plan is what a test may change before its fixture is built.
type plan struct {
	eks.Options
	eks.Spec
	seed uint64
}

// fixture is a service with one group, prod/web: by default 2/12/20 in three
// zones, replaced four at a time.
type fixture struct {
	*testing.T
	engine  *engine.Engine
	network *wire.Network
	scaling *autoscaling.Service
	service *eks.Service
	client  *sdk.Client
	web     *eks.Nodegroup
	events  []wire.Event // EKS's own

	lowest, highest int // nodes in service
}

func setUp(t *testing.T, change func(*plan)) *fixture {
	t.Helper()
	p := plan{Options: eks.Defaults(), Spec: eks.Spec{
		Cluster: "prod", Name: "web", Zones: 3, Kubernetes: "1.33", AMIType: "AL2023_x86_64_STANDARD", Release: january,
		Sizes: autoscaling.Sizes{Min: 2, Desired: 12, Max: 20}, Config: eks.UpdateConfig{MaxUnavailable: 4},
	}}
	if change != nil {
		change(&p)
	}
	f := &fixture{T: t, engine: engine.New(time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC), p.seed)}
	f.network = wire.New(f.engine)
	scaling := autoscaling.New(f.network, func(wire.Event) {}, autoscaling.Defaults())
	f.scaling = scaling
	f.service = eks.New(f.network, func(e wire.Event) { f.events = append(f.events, e) }, scaling, p.Options)
	f.network.Register(f.service)
	f.client = sdk.NewFromConfig(f.network.Config())

	var err error
	f.web, err = f.service.Seed(p.Spec)
	f.ok(err)
	f.lowest, f.highest = p.Sizes.Desired, p.Sizes.Desired
	scaling.OnInstance(func(i *autoscaling.Instance) {
		f.lowest, f.highest = min(f.lowest, i.Group.InService()), max(f.highest, i.Group.InService())
	})
	return f
}

func (f *fixture) run(d time.Duration) {
	f.Helper()
	f.ok(f.engine.RunFor(d))
}

func (f *fixture) describe() *types.Nodegroup {
	f.Helper()
	out, err := f.client.DescribeNodegroup(f.Context(), &sdk.DescribeNodegroupInput{ClusterName: new("prod"), NodegroupName: new("web")})
	f.ok(err)
	return out.Nodegroup
}

func (f *fixture) describeUpdate(id string) *types.Update {
	f.Helper()
	out, err := f.client.DescribeUpdate(f.Context(), &sdk.DescribeUpdateInput{Name: new("prod"), NodegroupName: new("web"), UpdateId: &id})
	f.ok(err)
	return out.Update
}

func (f *fixture) updateVersion(in sdk.UpdateNodegroupVersionInput) error {
	in.ClusterName, in.NodegroupName = new("prod"), new("web")
	_, err := f.client.UpdateNodegroupVersion(f.Context(), &in)
	return err
}

func (f *fixture) updateConfig(in sdk.UpdateNodegroupConfigInput) error {
	in.ClusterName, in.NodegroupName = new("prod"), new("web")
	_, err := f.client.UpdateNodegroupConfig(f.Context(), &in)
	return err
}

func (f *fixture) resize(sizes types.NodegroupScalingConfig) error {
	return f.updateConfig(sdk.UpdateNodegroupConfigInput{ScalingConfig: &sizes})
}

// start begins an update to the March release.
func (f *fixture) start() *eks.Update {
	f.Helper()
	f.ok(f.updateVersion(sdk.UpdateNodegroupVersionInput{ReleaseVersion: new(march)}))
	updates := f.web.Updates()
	return updates[len(updates)-1]
}

// when acts a while after an update enters a phase.
func (f *fixture) when(phase eks.Phase, delay time.Duration, act func()) {
	f.service.OnPhase(func(_ *eks.Update, entered eks.Phase) {
		switch {
		case entered != phase:
		case delay == 0:
			act()
		default:
			f.engine.After(delay, act)
		}
	})
}

func (f *fixture) grow(n int) {
	f.Helper()
	f.ok(f.web.ASG.SetDesiredCapacity(autoscaler, f.web.ASG.Sizes().Desired+n))
}

func (f *fixture) hasSizes(want string) {
	f.Helper()
	f.equal("sizes", f.web.ASG.Sizes().String(), want)
}

func (f *fixture) ok(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) equal(what string, got, want any) {
	f.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		f.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func (f *fixture) refused(err error, code, message string) {
	f.Helper()
	refusal, ok := errors.AsType[smithy.APIError](err)
	if !ok || refusal.ErrorCode() != code+"Exception" || !strings.Contains(refusal.ErrorMessage(), message) {
		f.Fatalf("got %v, want %s with %q", err, code, message)
	}
}
