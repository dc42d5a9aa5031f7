//go:build conformance && full

package terraform_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/test/conformance/shell"
)

func TestThePlanIsCleanAfterANewImage(t *testing.T) {
	t.Parallel()
	const first, second = "ami-0000000000000000a", "ami-0000000000000000b"
	a := newAccount(t)
	w := newExample(a)
	launch := func(more string) {
		shell.Write(t, filepath.Join(w.Dir, "image_override.tf"), fmt.Sprintf(`module "eks" {
		eks_managed_node_groups = {
			web   = merge({ instance_types = ["m7i.large"], ami_id = %q, %s }, module.web.node_group)
			batch = merge({ instance_types = ["c7i.xlarge"] }, module.batch.node_group)
		}
		}`, first, more))
	}
	runs := func() []string {
		g := a.nodegroup("prod", "web").Nodegroup
		return []string{*g.ReleaseVersion, *g.LaunchTemplate.Version}
	}
	launch("")
	w.override("web", `settings = { image-source = "self/eks-node-{kubernetes}-*" }`)
	w.tofu("apply", "-auto-approve")
	simtest.Equal(t, "the first image and template version", runs(), []string{first, "1"})

	t.Log("nodetend takes the next image, and Terraform has nothing to put back.")
	a.wait(3 * time.Hour)
	simtest.Equal(t, "the image and template version", runs(), []string{second, "2"})
	w.expectCleanPlan()
	simtest.Equal(t, "Terraform's own updates of a group", a.updates.Load(), 0)

	t.Log("Terraform's own change of the template reaches the group at the second apply, with the image that it runs.")
	launch("enable_monitoring = true")
	w.tofu("apply", "-auto-approve")
	simtest.Equal(t, "after one apply", runs(), []string{second, "2"})
	w.tofu("apply", "-auto-approve")
	simtest.Equal(t, "after two", runs(), []string{second, "3"})
	w.expectCleanPlan()
}
