package target

import (
	"strings"
	"testing"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
)

func TestAGroupThatANewOneCouldNotStandInForIsHeld(t *testing.T) {
	for name, test := range map[string]struct {
		tags map[string]string
		asg  group.ASG
		want string
	}{
		"plain":    {},
		"eksctl":   {tags: map[string]string{"alpha.eksctl.io/nodegroup-name": "web"}, want: "CloudFormation"},
		"operated": {asg: group.ASG{Operator: "eks.amazonaws.com"}, want: "eks.amazonaws.com"},
		"attached": {asg: group.ASG{Attached: true}, want: "load balancer"},
	} {
		in := decisiontest.Input(&decisiontest.Facts{}, group.Sizes{Max: 1}, "strategy=replace", "drain=on")
		in.Rights.Replace, in.Group.Tags, in.ASG = true, test.tags, test.asg
		t.Run(name, func(t *testing.T) {
			var hold, told *condition.Condition
			if test.want != "" {
				hold, told = condition.SettingUnsuitable.With("why", test.want), rejected("strategy", test.want)
			}
			decisiontest.Is(t, checkStrategy(in), hold)
			decisiontest.Tells(t, in, told)
		})
	}
}

func TestASelfManagedGroupNeedsTheTagThatIAMAsksFor(t *testing.T) {
	for value, refused := range map[string]bool{"prod": false, "staging": true, "": true} {
		in := decisiontest.Input(&decisiontest.Facts{}, group.Sizes{Max: 1}, "asg=workers")
		in.Rights.SelfManaged = true
		asg := group.ASG{Name: "workers", Tags: map[string]string{"kubernetes.io/cluster/prod": "owned", "nodetend:cluster": value}}
		why := CheckSelfManaged(in, []group.Live{{Nodegroup: group.Nodegroup{SelfManaged: true}, ASG: asg}})
		if (why != "") != refused || strings.Contains(why, "nodetend:cluster=prod") != refused {
			t.Errorf("with the value %q: %q", value, why)
		}
	}
}
