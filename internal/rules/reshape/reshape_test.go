package reshape

import (
	"flag"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/rules/rollout"
	"github.com/nodetend/nodetend/internal/rules/turn"
	"github.com/nodetend/nodetend/internal/settings"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // -rapid.seed=0 draws a new one
	os.Exit(m.Run())
}

func TestATwinsNameIsNewAndOneThatEKSTakes(t *testing.T) {
	accepted := regexp.MustCompile(`^[0-9A-Za-z][A-Za-z0-9_-]{0,62}$`)
	now := time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)
	rapid.Check(t, func(t *rapid.T) {
		// A nodetend:name tag can be anything that a parameter's path takes.
		ref := group.Ref{Cluster: "prod", Name: rapid.StringMatching(`[A-Za-z0-9_.-]{1,100}`).Draw(t, "name")}
		if name := TwinName(ref, now); !accepted.MatchString(name) || name == TwinName(ref, now.Add(time.Second)) {
			t.Fatalf("the twin of %s is %s", ref.Name, name)
		}
	})
}

func TestSkewCountsTheNodesThatMustChangeZone(t *testing.T) {
	for _, test := range []struct {
		byZone []int
		want   int
	}{
		{[]int{0, 0, 0}, 0}, {[]int{1, 0, 0}, 0}, {[]int{2, 2, 1}, 0}, {[]int{5}, 0},
		{[]int{2, 0, 0}, 1}, {[]int{3, 2, 1}, 1}, {[]int{2, 2, 0}, 1}, {[]int{3, 1, 1}, 1},
		{[]int{3, 0, 0}, 2}, {[]int{3, 3, 0}, 2}, {[]int{6, 0}, 3},
	} {
		asg := group.ASG{Zones: len(test.byZone)}
		for zone, nodes := range test.byZone {
			for range nodes {
				asg.Instances = append(asg.Instances, group.Instance{Zone: strconv.Itoa(zone), Lifecycle: "InService"})
			}
		}
		if got := skew(asg); got != test.want {
			t.Errorf("the skew of %v is %d; want %d", test.byZone, got, test.want)
		}
	}
}

func TestAGroupThatATwinCouldNotStandInForIsHeld(t *testing.T) {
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
		look := &turn.Turn{
			Rights: group.Rights{Replace: true},
			Group:  group.Nodegroup{Tags: test.tags}, ASG: test.asg, Outbox: &notice.Outbox{},
		}
		look.Settings.Strategy, look.Settings.Drain = settings.StrategyReplace, true
		hold := CheckReplace(look, rollout.Outlook{Next: "m6i.large"}).Hold
		if told := len(look.Outbox.Pending) > 0; !strings.Contains(hold, test.want) || told != (test.want != "") {
			t.Errorf("%s: the hold is %q and the notices %v; want %q", name, hold, look.Outbox.Pending, test.want)
		}
	}
}
