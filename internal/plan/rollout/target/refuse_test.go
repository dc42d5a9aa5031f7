package target

import (
	"strings"
	"testing"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
)

func TestAGroupThatANewOneCouldNotStandInForIsHeld(t *testing.T) {
	for name, test := range map[string]struct {
		tags map[string]string
		asg  group.ASG
		want string
	}{
		"plain":    {},
		"eksctl":   {tags: map[string]string{"alpha.eksctl.io/nodegroup-name": "web"}, want: "no other tool owns"},
		"operated": {asg: group.ASG{Operator: "eks.amazonaws.com"}, want: "only eks.amazonaws.com"},
		"attached": {asg: group.ASG{Attached: true}, want: "none of its traffic"},
	} {
		in := decisiontest.Input(&decisiontest.Facts{}, group.Sizes{Max: 1}, "strategy=replace", "drain=on")
		in.Rights.Replace, in.Group.Tags, in.ASG = true, test.tags, test.asg
		hold := decision.Pending{}.Held(checkReplace(in)).Hold
		if told := len(in.News()) > 0; !strings.Contains(hold, test.want) || told != (test.want != "") {
			t.Errorf("%s: the hold is %q and the notices %v; want %q", name, hold, in.News(), test.want)
		}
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
