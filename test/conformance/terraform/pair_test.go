//go:build conformance

package terraform_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	asgtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/test/conformance/shell"
)

const (
	intel    = `instance_types = ["m7i.large"]`
	graviton = `instance_types = ["m7g.large"], ami_type = "AL2023_ARM_64_STANDARD"`
	asPair   = `strategy = "pair", drain = "on"`
)

func TestThePlanIsCleanThroughASwitch(t *testing.T) {
	t.Parallel()
	a := newAccount(t)
	w := newExample(a)
	w.halves(intel, "")
	w.override("web", "desired = 6", "settings = {}")
	w.tofu("apply", "-auto-approve")
	a.expectSize("prod", "web", "3/6/50")
	nodes := a.nodes("web")

	t.Log("The group becomes half of a pair, and keeps its nodes.")
	w.halves(intel, intel)
	w.override("web", "desired = 6", "settings = { "+asPair+" }")
	simtest.Equal(t, "the groups that would change", w.plannedGroups(), []string{"spare"})
	w.tofu("apply", "saved")
	a.expectSize("prod", "spare", "0/0/50")
	simtest.Equal(t, "web's nodes", a.nodes("web"), nodes)

	t.Log("A release comes. The plan is clean while EKS's sizes trail those of the starting half, and when they have followed.")
	a.waitUntil("the standby is started", func() bool { return *a.asg("spare").DesiredCapacity > 0 })
	simtest.Equal(t, "EKS's copy of the standby's sizes", a.size("prod", "spare"), "0/0/50")
	w.expectCleanPlan()
	a.waitUntil("EKS shows the standby's nodes", func() bool { return a.size("prod", "spare") != "0/0/50" })
	simtest.Equal(t, "EKS's copy of the standby's sizes", a.size("prod", "spare"), "6/6/50")
	w.expectCleanPlan()
	a.wait(time.Hour)
	a.expectSize("prod", "web", "0/0/50")
	a.expectSize("prod", "spare", "3/6/50")
	simtest.Equal(t, "the release in use", *a.nodegroup("prod", "spare").Nodegroup.ReleaseVersion, "1.33.8-20260304")
	w.expectCleanPlan()

	t.Log("Both entries get another machine. Terraform replaces only the standby, with no nodes, and a restart moves the group to it.")
	nodes = a.nodes("spare")
	w.halves(graviton, graviton)
	simtest.Equal(t, "the groups that would change", w.plannedGroups(), []string{"web"})
	w.tofu("apply", "saved")
	a.expectSize("prod", "web", "0/0/50")
	simtest.Equal(t, "the nodes in use", a.nodes("spare"), nodes)
	a.put("/nodetend/prod/web/restart", "all")
	a.wait(time.Hour)
	a.expectSize("prod", "web", "3/6/50")
	simtest.Equal(t, "the types in use", a.nodegroup("prod", "web").Nodegroup.InstanceTypes, []string{"m7g.large"})
	simtest.Equal(t, "the groups that would change next", w.plannedGroups(), []string{"spare"})

	simtest.Equal(t, "Terraform's own updates of a group", a.updates.Load(), 0)
	simtest.Equal(t, "the rejected settings", a.rejections(), nil)
}

// halves gives the arguments of web's two entries, whose keys are web and spare. An entry with none is left out.
func (w *workspace) halves(first, second string) {
	w.T.Helper()
	entry := func(key, arguments, output string) string {
		if arguments == "" {
			return ""
		}
		// The simulator can't delete a launch template.
		if os.Getenv("EKS_MODULE_DIR") != "" && !strings.Contains(arguments, "ami_id") {
			output = "local.no_template, " + output
		}
		return fmt.Sprintf("%s = merge({ %s }, %s)\n", key, arguments, output)
	}
	entries := entry("web", first, "module.web.node_group") + entry("spare", second, "module.web.second_node_group") +
		entry("batch", intel, "module.batch.node_group")
	shell.Write(w.T, filepath.Join(w.Dir, "halves_override.tf"), "module \"eks\" {\neks_managed_node_groups = {\n"+entries+"}\n}\n")
}

func (a *account) asg(group string) asgtypes.AutoScalingGroup {
	a.t.Helper()
	name := a.nodegroup("prod", group).Nodegroup.Resources.AutoScalingGroups[0].Name
	out, err := autoscaling.NewFromConfig(a.aws).DescribeAutoScalingGroups(a.t.Context(),
		&autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{*name}})
	simtest.Must(a.t, err)
	return out.AutoScalingGroups[0]
}

func (a *account) nodes(group string) (ids []string) {
	a.t.Helper()
	for _, instance := range a.asg(group).Instances {
		ids = append(ids, *instance.InstanceId)
	}
	return ids
}

func (a *account) waitUntil(what string, holds func() bool) {
	a.t.Helper()
	const step, patience = 10 * time.Second, 6 * time.Hour
	for waited := time.Duration(0); !holds(); waited += step {
		if waited > patience {
			a.t.Fatalf("gave up waiting until %s", what)
		}
		a.wait(step)
	}
}
