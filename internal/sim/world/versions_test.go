package world

import (
	"strings"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/eks"

	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// refusals lists what AWS refused of a run's steps, by group.
func refusals(r *report.Report) map[string]string {
	found := map[string]string{}
	for _, m := range r.Moments {
		if why, ok := strings.CutPrefix(m.What, "refuses: "); ok {
			found[m.Group] = why
		}
	}
	return found
}

func TestUpdatesCrossVersionsAsEKSAllows(t *testing.T) {
	r := pass(t, parse(t, `
eks: {no-change: ignored}
groups:
  prod/implied: {size: 1/1/2, kubernetes: 1.32}
  prod/rocket: {size: 1/1/2, ami-type: BOTTLEROCKET_x86_64}
  prod/stays: {size: 1/1/2}
  prod/fails: {size: 1/1/2}
  prod/between: {size: 1/1/2, kubernetes: 1.32}
  prod/back: {size: 1/1/2}
  prod/al2: {size: 1/1/2, kubernetes: 1.32, ami-type: AL2_x86_64}
  prod/again: {size: 1/1/2}
steps:
  - {at: 1m, publish: {release: 1.34.2-20260304}}
  - {at: 1m, fail-updates: {group: prod/fails, code: NodeCreationFailure}}
  - {at: 2m, upgrade-cluster: {cluster: prod, kubernetes: 1.34}}
  - {at: 3m, update: {group: prod/implied, release: 1.34.2-20260304}}
  - {at: 3m, update: {group: prod/rocket, kubernetes: 1.34, release: 1.52.0-b7ac6e1a}}
  - {at: 3m, update: {group: prod/stays}}
  - {at: 3m, update: {group: prod/fails, kubernetes: 1.34}}
  - {at: 3m, update: {group: prod/between, kubernetes: 1.33}}
  - {at: 3m, update: {group: prod/back, kubernetes: 1.32}}
  - {at: 3m, update: {group: prod/al2, kubernetes: 1.34}}
  - {at: 3m, recreate-group: prod/again}
  - {at: 3m, create-group: {group: prod/new, size: 1/1/2}}
expect:
  prod/implied: {kubernetes: 1.34, release: 1.34.2-20260304}
  prod/rocket: {kubernetes: 1.34, replaced: 1}
  prod/stays: {kubernetes: 1.33, updates: 1}
  prod/fails: {kubernetes: 1.33, release: 1.33.8-20260115, outcomes: [Failed]}
  prod/again: {kubernetes: 1.34, release: 1.34.2-20260304}`), without)

	const equal = "Nodegroup Kubernetes version should be equal to Cluster kubernetes version 1.34"
	simtest.Equal(t, "refusals", refusals(r), map[string]string{
		"prod/between": equal + " or NodeGroup kubernetes version 1.32",
		"prod/back":    equal + " or NodeGroup kubernetes version 1.33",
		"prod/al2":     "AMI Type AL2_x86_64 is only supported for kubernetes versions 1.32 or earlier",
		"prod/new":     equal,
	})
	u := r.Groups["prod/implied"].Updates[0]
	simtest.Equal(t, "the versions of an update", u.FromKubernetes+" "+u.Kubernetes, "1.32 1.34")
	wrong := parse(t, "{groups: {prod/stays: {size: 1/1/2}}, expect: {prod/stays: {kubernetes: 1.34}}}")
	simtest.Equal(t, "failures", unmet(wrong.Expect, r), []string{"prod/stays: the Kubernetes version is 1.33; expected 1.34"})
}

func TestAReleaseGetsAPointerOnlyWhereItExists(t *testing.T) {
	w, err := New(parse(t, `
groups:
  prod/al2: {size: 1/1/2, kubernetes: 1.32, ami-type: AL2_x86_64}
  prod/web: {size: 1/1/2, kubernetes: 1.32}
  prod/win: {size: 1/1/2, kubernetes: 1.32, ami-type: WINDOWS_CORE_2022_x86_64}
steps:
  - {at: 1m, publish: {release: 1.35.1-20260304, kubernetes: 1.35}}
  - {at: 1m, publish: {release: 1.34-2026.03.04}}
  - {at: 1h, upgrade-cluster: {cluster: prod, kubernetes: 1.34}}`), without)
	simtest.Must(t, err)
	defer w.Close()
	simtest.Must(t, w.RunUntil(time.Minute))
	var pointers []string
	for _, amiType := range eks.AMITypes {
		for _, version := range []string{"1.33", "1.34", "1.35"} {
			if _, ok := w.SSM.Get(amiType.Parameter(version)); ok {
				pointers = append(pointers, amiType.Name+" "+version)
			}
		}
	}
	simtest.Equal(t, "pointers", pointers, []string{"AL2023_x86_64_STANDARD 1.35", "WINDOWS_CORE_2022_x86_64 1.34"})
}

func TestByHandCrossesVersionsToo(t *testing.T) {
	in := report.WriteInput{Release: "1.52.0-b7ac6e1a", Kubernetes: "1.34"}
	pass(t, parse(t, `
groups: {prod/web: {size: 1/1/2, ami-type: BOTTLEROCKET_x86_64}}
steps: [{at: 0s, upgrade-cluster: {cluster: prod, kubernetes: 1.34}}]
expect: {prod/web: {kubernetes: 1.34}}`), Options{Without: true, ByHand: []report.Write{
		{At: report.Seconds(time.Minute), Group: "prod/web", Call: "eks:UpdateNodegroupVersion", Input: in},
	}})
}

func TestAWriteNamesOnlyANewVersion(t *testing.T) {
	w, err := New(parse(t, `
groups: {prod/web: {size: 0/0/1}, prod/db: {size: 0/0/1}}
steps: [{at: 0s, upgrade-cluster: {cluster: prod, kubernetes: 1.34}}]`), without)
	simtest.Must(t, err)
	defer w.Close()
	simtest.Must(t, w.RunUntil(0))
	w.Engine.Go(func() {
		client := sdk.NewFromConfig(w.Network.Config())
		for _, call := range [][2]string{{"web", "1.34"}, {"db", "1.33"}} {
			in := &sdk.UpdateNodegroupVersionInput{ClusterName: new("prod"), NodegroupName: &call[0], Version: &call[1]}
			_, _ = client.UpdateNodegroupVersion(t.Context(), in) // the report tells of a refusal
		}
	}).Value = wire.Identity{Caller: wire.Caller{Function: "f"}}
	simtest.Must(t, w.RunUntil(time.Second))
	writes := w.Report().Writes
	simtest.Equal(t, "inputs", []string{writes[0].Input.String(), writes[1].Input.String()}, []string{"Kubernetes 1.34", ""})
}

func TestAClusterGoesBackOneVersionWithinAWeek(t *testing.T) {
	const (
		up      = "{at: 1m, upgrade-cluster: {cluster: prod, kubernetes: 1.34}}, {at: 2m, update: {group: prod/web, kubernetes: 1.34}}, "
		nodes   = "{at: 1h, update: {group: prod/web, kubernetes: 1.33}}, "
		cluster = "{at: 2h, roll-back-cluster: prod}, "
	)
	for name, test := range map[string]struct{ steps, runs, refusal string }{
		"the group, then the cluster": {up + nodes + cluster + "{at: 3h, update: {group: prod/web, kubernetes: 1.34}}", "1.33", "greater than"},
		"the cluster first":           {up + cluster, "1.34", "nodegroup web runs Kubernetes 1.34"},
		"twice at once":               {up + nodes + cluster + cluster, "1.33", "in progress"},
		"twice in a row":              {up + nodes + cluster + "{at: 3h, roll-back-cluster: prod}", "1.33", "within 7 days"},
		"two versions":                {up + "{at: 1h, update: {group: prod/web, kubernetes: 1.32}}", "1.34", "should be equal"},
		"too late":                    {up + "{at: 7d1h, update: {group: prod/web, kubernetes: 1.33}}", "1.34", "should be equal"},
		"never upgraded":              {cluster, "1.33", "within 7 days"},
	} {
		t.Run(name, func(t *testing.T) {
			r := pass(t, parse(t, "run: 8d\ngroups: {prod/web: {size: 1/1/2}}\nsteps: ["+test.steps+"]\n"+
				"expect: {prod/web: {kubernetes: "+test.runs+"}}"), without)
			if found := refusals(r); len(found) != 1 || !strings.Contains(found[""]+found["prod/web"], test.refusal) {
				t.Errorf("the refusals are %v; want %q", found, test.refusal)
			}
		})
	}
}
