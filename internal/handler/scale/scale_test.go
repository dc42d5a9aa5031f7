package scale_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/handlertest"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// strictScaling checks at every update of a group that the caller could launch it, as AWS's guide can be read to say.
type strictScaling struct{ wire.Service }

func (s strictScaling) Decode(r *http.Request, body []byte) (*wire.Call, error) {
	call, err := s.Service.Decode(r, body)
	if err == nil && call.Action == "autoscaling:UpdateAutoScalingGroup" {
		call.Needs = append(call.Permissions(), wire.Permission{Action: "ec2:RunInstances", Resource: "*"})
	}
	return call, err
}

func TestADeniedResizeOfAGroupWithNoNumberedVersionNamesTheRemedy(t *testing.T) {
	t.Parallel()
	for version, named := range map[string]bool{"$Latest": true, "$Default": true, "number": false} {
		a := handlertest.Start(t, strings.Replace(`
stack: {AllowSelfManaged: "true"}
groups: {prod/workers: {size: 1/1/2, self-managed: true, launch-template: with-type, template-version: VERSION}}
parameters: {/nodetend/prod/workers/asg: prod-workers}
steps: [{at: 1m, put: {/nodetend/prod/workers/max: 4}}]`, "VERSION", version, 1))
		a.Network.Register(strictScaling{a.AutoScaling})
		simtest.Must(t, a.RunUntil(3*time.Minute))
		simtest.Equal(t, version+": the failure", a.Logged("Step Failed", "ec2:RunInstances"), true)
		simtest.Equal(t, version+": the remedy", a.Logged("Step Failed", "point the group at a numbered version"), named)
	}
}

func TestRunningWorkOnAGroupThatLosesItsTagNamesTheTag(t *testing.T) {
	t.Parallel()
	a := handlertest.Start(t, `
stack: {AllowSelfManaged: "true"}
groups: {prod/workers: {size: 1/3/3, self-managed: true, launch-template: with-type}}
parameters: {/nodetend/prod/workers/asg: prod-workers, /nodetend/prod/workers/drain: on, /nodetend/prod/workers/recycle: on}
steps: [{at: 0s, edit-template: {group: prod/workers, instance-type: m6i.large}}, {at: 1s, put: {/nodetend/prod/workers/recycle: on}}]`)
	simtest.Must(t, a.RunUntil(time.Minute))
	delete(a.AutoScaling.Group("prod-workers").Tags, "nodetend:cluster")
	simtest.Must(t, a.RunUntil(15*time.Minute))
	simtest.Equal(t, "the remedy", a.Logged("Step Failed", "prod-workers needs the tag nodetend:cluster"), true)
}
