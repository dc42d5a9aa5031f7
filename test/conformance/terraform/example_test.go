//go:build conformance

package terraform_test

import (
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/nodetend/nodetend/internal/sim/simtest"
)

// Each step starts from the state that the one before left, since every run of the provider costs seconds.
func TestEachChangeTakesOneApply(t *testing.T) {
	t.Parallel()
	a := newAccount(t)
	w := newExample(a)

	t.Log("The first apply creates the groups and their settings. web is given no Kubernetes version.")
	w.override("web", "min = 1", "desired = 2", "max = 10", "ignore_version = true")
	w.tofu("apply", "-auto-approve")
	a.expectSize("prod", "web", "1/2/10")
	a.expectSize("prod", "batch", "0/4/20")
	simtest.Equal(t, "the parameters", a.parameters("/nodetend/prod"), map[string]string{
		"_defaults/release": "latest", "batch/min": "0", "batch/desired": "4", "batch/max": "20",
		"web/min": "1", "web/desired": "2", "web/max": "10", "web/min-age": "3d", "web/window": "Sat 02:00-06:00",
	})
	w.expectCleanPlan()

	t.Log("One apply raises web's min above its live size, and keeps what the autoscaler did to batch after the plan.")
	w.override("web", "min = 40", "desired = 50", "max = 100")
	w.override("batch", "min = 2", "max = 30", `settings = { pace = "fast", max-unavailable = "50%" }`)
	w.tofu("plan", "-out", "saved")
	a.autoscale("prod", "batch", 9)
	w.tofu("apply", "saved")
	a.expectSize("prod", "web", "40/50/100")
	a.expectSize("prod", "batch", "2/9/30")
	w.expectCleanPlan()

	t.Log("A fast update changes batch's update settings, and leaves nothing for Terraform to put back.")
	var percentages []int32
	for range 90 { // The release comes within these three hours.
		a.wait(2 * time.Minute)
		percentages = append(percentages, aws.ToInt32(a.nodegroup("prod", "batch").Nodegroup.UpdateConfig.MaxUnavailablePercentage))
	}
	simtest.Equal(t, "batch's share of unavailable nodes over time", slices.Compact(percentages), []int32{33, 50, 33})
	simtest.Equal(t, "batch's release", *a.nodegroup("prod", "batch").Nodegroup.ReleaseVersion, "1.33.8-20260304")
	a.expectSize("prod", "batch", "2/9/30")
	w.expectCleanPlan()

	simtest.Equal(t, "the rejected settings", a.rejections(), nil)

	t.Log("The plan that upgrades the control plane upgrades only the group that has kubernetes off.")
	w.replace("main.tf", `"1\.33"`, `"1.34"`)
	w.override("web", "min = 40", "desired = 50", "max = 100", `settings = { kubernetes = "cluster", paused = "on" }`)
	simtest.Equal(t, "the groups that would change", w.plannedGroups(), []string{"batch"})

	t.Log("With ignore_version, it leaves that one too. The plan is clean once nodetend has moved it, with the other still behind.")
	w.override("batch", "min = 2", "max = 30", "ignore_version = true")
	a.wait(3 * time.Hour) // The simulator's control plane is upgraded within these.
	w.tofu("apply", "-auto-approve")
	a.put("/nodetend/prod/batch/kubernetes", "cluster")
	a.wait(2 * time.Hour)
	simtest.Equal(t, "the versions", []string{a.version("web"), a.version("batch")}, []string{"1.33", "1.34"})
	w.expectCleanPlan()

	simtest.Equal(t, "Terraform's own updates of a group", a.updates.Load(), 0)
}
