//go:build conformance && full

package terraform_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/simtest"
)

func TestAReplacedGroupKeepsItsSettings(t *testing.T) {
	t.Parallel()
	a := newAccount(t)
	w := newExample(a)
	w.tofu("apply", "-auto-approve")
	a.expectSize("prod", "web", "3/3/50")
	before := *a.nodegroup("prod", "web").Nodegroup.NodegroupName

	// The new min is above the old max, so the new group can't be created with a mix of the two.
	w.override("web", "min = 60", "max = 70")
	w.changeWebsInstanceType()
	w.tofu("apply", "-auto-approve")
	a.expectSize("prod", "web", "60/60/70")
	if after := *a.nodegroup("prod", "web").Nodegroup.NodegroupName; after == before {
		t.Errorf("%s was not replaced", after)
	}
	w.expectCleanPlan()

	w.tofu("destroy", "-auto-approve")
	simtest.Equal(t, "the parameters", a.parameters("/nodetend"), map[string]string{})
	simtest.Equal(t, "the rejected settings", a.rejections(), nil)
}

func TestAGroupThatIsBehindIsReplacedAtTheClustersVersion(t *testing.T) {
	t.Parallel()
	a := newAccount(t)
	w := newExample(a)
	w.override("web", `settings = { kubernetes = "cluster", paused = "on" }`)
	w.override("batch", "ignore_version = true")
	w.tofu("apply", "-auto-approve")
	a.wait(6 * time.Hour)
	simtest.Equal(t, "web's version before", a.version("web"), "1.33")

	w.replace("main.tf", `"1\.33"`, `"1.34"`)
	w.changeWebsInstanceType()
	w.tofu("apply", "-auto-approve")
	simtest.Equal(t, "web's version after", a.version("web"), "1.34")
	w.expectCleanPlan()
}

// changeWebsInstanceType makes the next apply replace the group.
func (w *workspace) changeWebsInstanceType() {
	w.T.Helper()
	files, err := filepath.Glob(filepath.Join(w.Dir, "eks_override.tf"))
	simtest.Must(w.T, err)
	for _, file := range append(files, "main.tf") {
		w.replace(filepath.Base(file), `m7i\.large`, "m7i.xlarge")
	}
}

func TestTheModulesWorkByGitURL(t *testing.T) {
	t.Parallel()
	a := newAccount(t)
	w := newModules(a)
	w.localizeProviders()
	w.Shell = w.With("GIT_CONFIG_GLOBAL=" + os.DevNull)
	for _, command := range []string{"init", "add .", "-c user.name=test -c user.email=test@example.com commit -m modules"} {
		w.Run("git", strings.Fields(command)...)
	}
	w.replace("modules.tf", `source = "\./`, `source = "git::file://`+w.top+"//")
	w.init()
	w.tofu("apply", "-auto-approve")
	a.expectSize("staging", "web", "3/7/10")
}

func TestABlockWithForEachResizesInOneApply(t *testing.T) {
	t.Parallel()
	a := newAccount(t)
	w := newWorkspace(t, ".", a)
	simtest.Must(t, os.CopyFS(filepath.Join(w.Dir, "eks"), os.DirFS("testdata/eks-module")))
	w.In(".").Run("cp", "testdata/for_each.tf", w.Dir)
	w.init()
	w.tofu("apply", "-auto-approve")
	a.expectSize("prod", "web", "1/1/10")
	simtest.Equal(t, "the number of rejected settings", len(a.rejections()), 1)

	w.override("nodetend", "min = 40", "max = 100")
	w.tofu("apply", "-auto-approve")
	a.expectSize("prod", "web", "40/40/100")

	w.override("nodetend", "wait_for = module.eks.eks_managed_node_groups[each.key].node_group_arn")
	w.expectRefusal("Cycle")
}
