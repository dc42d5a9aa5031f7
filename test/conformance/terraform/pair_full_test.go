//go:build conformance && full

package terraform_test

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/simtest"
)

func TestAPairFollowsKubernetesAndGoesBackToOneGroup(t *testing.T) {
	t.Parallel()
	a := newAccount(t)
	w := newExample(a)
	w.halves(intel, intel)
	w.override("web", "settings = { "+asPair+`, release = "off", kubernetes = "cluster" }`)
	w.override("batch", "ignore_version = true")
	w.tofu("apply", "-auto-approve")
	a.expectSize("prod", "web", "3/3/50")
	a.expectSize("prod", "spare", "0/0/50")

	t.Log("The plan is clean with each half on a version of its own.")
	a.wait(7 * time.Hour)
	w.replace("main.tf", `"1\.33"`, `"1.34"`)
	a.expectSize("prod", "spare", "3/3/50")
	simtest.Equal(t, "the version in use", a.version("spare"), "1.34")
	simtest.Equal(t, "the groups that would change", w.plannedGroups(), nil)

	t.Log("A half that must be replaced while it is in use starts at its live size.")
	a.autoscale("prod", "spare", 9)
	w.halves(intel, intel+`, capacity_type = "SPOT"`)
	simtest.Equal(t, "the groups that would change", w.plannedGroups(), []string{"spare"})
	w.tofu("apply", "saved")
	a.expectSize("prod", "spare", "3/9/50")
	a.expectSize("prod", "web", "0/0/50")

	t.Log("The second half stays as the only group, and the settings still reach it.")
	nodes := a.nodes("spare")
	w.halves("", intel+`, capacity_type = "SPOT"`)
	w.override("web", "max = 60", "ignore_version = true", "settings = {}",
		`wait_for = module.eks.eks_managed_node_groups["spare"].node_group_arn`)
	w.tofu("apply", "-auto-approve")
	a.expectSize("prod", "spare", "3/9/60")
	simtest.Equal(t, "the nodes", a.nodes("spare"), nodes)

	t.Log("A first half that comes back is the standby.")
	w.halves(intel, intel+`, capacity_type = "SPOT"`)
	w.override("web", "max = 60", "ignore_version = true", "settings = { "+asPair+" }")
	w.tofu("apply", "-auto-approve")
	a.expectSize("prod", "web", "0/0/60")
	w.expectCleanPlan()
	simtest.Equal(t, "Terraform's own updates of a group", a.updates.Load(), 0)
}

func TestEachHalfKeepsItsOwnImage(t *testing.T) {
	t.Parallel()
	const first, second = "ami-0000000000000000a", "ami-0000000000000000b"
	const entry = intel + `, ami_id = "` + first + `"`
	a := newAccount(t)
	w := newExample(a)
	w.halves(entry, entry)
	w.override("web", "settings = { "+asPair+`, image-source = "self/eks-node-{kubernetes}-*" }`)
	w.tofu("apply", "-auto-approve")

	a.waitUntil("the second half is in use", func() bool { return a.size("prod", "web") == "0/0/50" })
	a.expectSize("prod", "spare", "3/3/50")
	runs := func(group string) []string {
		g := a.nodegroup("prod", group).Nodegroup
		return []string{*g.ReleaseVersion, *g.LaunchTemplate.Version}
	}
	simtest.Equal(t, "the images and template versions", [][]string{runs("web"), runs("spare")}, [][]string{{first, "1"}, {second, "2"}})
	w.expectCleanPlan()
	simtest.Equal(t, "Terraform's own updates of a group", a.updates.Load(), 0)
}

func TestANewHalfStartsWithTheImageInUse(t *testing.T) {
	t.Parallel()
	const entry = intel + `, ami_id = "ami-0000000000000000a"`
	a := newAccount(t)
	w := newExample(a)
	w.halves(entry, "")
	w.override("web", `settings = { image-source = "self/eks-node-{kubernetes}-*" }`)
	w.tofu("apply", "-auto-approve")
	a.wait(3 * time.Hour)

	w.halves(entry, entry)
	w.override("web", "settings = { "+asPair+`, image-source = "self/eks-node-{kubernetes}-*" }`)
	simtest.Equal(t, "the groups that would change", w.plannedGroups(), []string{"spare"})
	w.tofu("apply", "saved")
	simtest.Equal(t, "the standby's image", *a.nodegroup("prod", "spare").Nodegroup.ReleaseVersion, "ami-0000000000000000b")
	w.expectCleanPlan()
}
