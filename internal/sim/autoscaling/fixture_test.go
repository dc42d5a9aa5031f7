package autoscaling_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/smithy-go"
	"github.com/google/go-cmp/cmp"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/engine"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

var autoscaler = autoscaling.Actor{Party: autoscaling.Autoscaler}

// fixture is a service with one managed group, web, in three zones.
type fixture struct {
	*testing.T
	engine  *engine.Engine
	network *wire.Network
	service *autoscaling.Service
	client  *sdk.Client
	web     *autoscaling.Group
	events  []wire.Event
}

func setUp(t *testing.T, minimum, desired, maximum int) *fixture {
	t.Helper()
	f := &fixture{T: t, engine: engine.New(time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC), 1)}
	f.network = wire.New(f.engine)
	f.service = autoscaling.New(f.network, func(e wire.Event) { f.events = append(f.events, e) }, autoscaling.Defaults())
	f.network.Register(f.service)
	f.client = sdk.NewFromConfig(f.network.Config())
	f.web = f.seed(autoscaling.Spec{
		Name: "web", Zones: 3, Managed: true,
		Sizes:    autoscaling.Sizes{Min: minimum, Desired: desired, Max: maximum},
		Template: autoscaling.Template{ID: "lt-1", Version: 1},
		Tags:     map[string]string{"eks:cluster-name": "prod"},
	})
	return f
}

func (f *fixture) seed(spec autoscaling.Spec) *autoscaling.Group {
	f.Helper()
	g, err := f.service.Seed(spec)
	f.ok(err)
	return g
}

func (f *fixture) run(d time.Duration) {
	f.Helper()
	f.ok(f.engine.RunFor(d))
}

func (f *fixture) describe(name string) types.AutoScalingGroup {
	f.Helper()
	in := &sdk.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{name, "missing"}}
	out, err := f.client.DescribeAutoScalingGroups(f.Context(), in)
	f.ok(err)
	f.equal("groups", len(out.AutoScalingGroups), 1)
	return out.AutoScalingGroups[0]
}

func (f *fixture) states() map[string]int {
	f.Helper()
	counts := map[string]int{}
	for _, i := range f.describe("web").Instances {
		counts[string(i.LifecycleState)]++
	}
	return counts
}

func (f *fixture) setDesired(n int32) error {
	_, err := f.client.SetDesiredCapacity(f.Context(), &sdk.SetDesiredCapacityInput{AutoScalingGroupName: new("web"), DesiredCapacity: &n})
	return err
}

func (f *fixture) protect(on bool, ids ...string) error {
	in := &sdk.SetInstanceProtectionInput{AutoScalingGroupName: new("web"), InstanceIds: ids, ProtectedFromScaleIn: &on}
	_, err := f.client.SetInstanceProtection(f.Context(), in)
	return err
}

// ids returns web's instances, oldest first.
func (f *fixture) ids() []string {
	var ids []string
	for _, i := range f.web.Instances() {
		ids = append(ids, i.ID)
	}
	return ids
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

func (f *fixture) invalid(err error, message string) {
	f.Helper()
	refusal, ok := errors.AsType[smithy.APIError](err)
	if !ok || refusal.ErrorCode() != "ValidationError" || !strings.Contains(refusal.ErrorMessage(), message) {
		f.Fatalf("got %v, want a ValidationError with %q", err, message)
	}
}
