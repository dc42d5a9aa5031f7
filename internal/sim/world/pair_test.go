package world

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	scaling "github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

const aPair = `
groups: {prod/web: {size: 0/2/4, standby: {release: 1.33.8-20260304}}}
`

// byHand plays nodetend's part on a pair, in a world that has no stack.
type byHand struct {
	*World
	t           *testing.T
	g           *group
	old, second *scaling.Group
}

func startPair(t *testing.T, text string) byHand {
	w, err := New(parse(t, aPair+text), without)
	simtest.Must(t, err)
	t.Cleanup(w.Close)
	simtest.Must(t, w.RunUntil(0))
	g := w.fleet.groups[0]
	return byHand{w, t, g, g.asg(), g.asgOf(g.standby)}
}

func (p byHand) wait(d time.Duration) { simtest.Must(p.t, p.RunUntil(time.Duration(p.now())+d)) }

func (p byHand) resize(asg *scaling.Group, desired int) {
	us := scaling.Actor{Party: scaling.Client, Caller: wire.Caller{Function: "nodetend"}}
	simtest.Must(p.t, asg.SetDesiredCapacity(us, desired))
	p.wait(5 * time.Minute)
}

func (p byHand) cordon(asg *scaling.Group) {
	for _, i := range asg.Instances() {
		p.g.nodes[i].Cordon(kubernetes.Client)
	}
	p.followPair(p.g)
}

func (p byHand) group() report.Group { return p.Report().Groups["prod/web"] }

func (p byHand) failures() string { return strings.Join(p.Report().Failures, "\n") }

func TestASwitchEndsWithTheHalfThatEmptiesFirst(t *testing.T) {
	p := startPair(t, `workloads: {api: {group: prod/web, replicas: 4}}`)
	p.resize(p.second, 2)
	simtest.Equal(t, "the standby while both halves take pods", p.group().Standby.Name, "web-standby")
	p.cordon(p.old)
	simtest.Equal(t, "the standby once the old half is cordoned", p.group().Standby.Name, "web")
	p.resize(p.old, 0)
	simtest.Equal(t, "the release", p.group().Release, "1.33.8-20260304")

	p.resize(p.old, 2)
	p.resize(p.old, 0)
	g := p.group()
	_, outcomes := changesOfNodes(g)
	simtest.Equal(t, "the outcomes", strings.Join(outcomes, " "), "Successful RolledBack")
	if first := g.Replacements[0]; first.Kind != "switch" || first.PodsMovedAt == nil || g.Size != "0/2/4" || g.Highest != 4 || g.Lowest != 2 {
		t.Errorf("the pair ends as %+v", g)
	}
}

func TestAStrayNodeIsNoSwitch(t *testing.T) {
	p := startPair(t, `steps: [{at: 1m, autoscaler: {group: prod/web, add: 1}}]`)
	p.wait(5 * time.Minute)
	simtest.Equal(t, "the standby's nodes", p.group().Standby.Nodes, 1)
	p.resize(p.second, 0)
	if g := p.group(); len(g.Replacements) != 0 || g.Standby.Name != "web-standby" || g.Size != "0/2/4" {
		t.Errorf("the pair ends as %+v", g)
	}
}

func TestTheAutoscalerFindsHalvesByTheirTags(t *testing.T) {
	p := startPair(t, `
steps:
  - {at: 1m, autoscaler: {group: prod/web, add: 1}}
  - {at: 2m, standby: true, autoscaler: {group: prod/web, add: 9}}
expect: {prod/web: {size: 0/3/4, nodes: 7, standby: {size: 0/4/4, nodes: 4, discovered: false}}}`)
	_, err := autoscaling.NewFromConfig(p.Network.Config()).DeleteTags(context.Background(), &autoscaling.DeleteTagsInput{Tags: []types.Tag{
		{ResourceId: &p.second.Name, ResourceType: new("auto-scaling-group"), Key: new("k8s.io/cluster-autoscaler/prod")},
	}})
	simtest.Must(t, err)
	p.wait(10 * time.Minute)
	simtest.Equal(t, "the failures", p.failures(), "")
}

func TestStepsReachEitherHalf(t *testing.T) {
	pass(t, parse(t, `
groups:
  prod/web: {size: 1/2/4, standby: {ami-type: AL2023_ARM_64_STANDARD}}
  prod/api: {size: 1/2/4}
  prod/gone: {size: 1/2/4, standby: {}}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 2m, standby: true, update: {group: prod/web}}
  - {at: 9m, standby: true, resize: {group: prod/web, max: 9}}
  - {at: 1m, standby: true, create-group: {group: prod/api, size: 0/0/5}}
  - {at: 1m, delete-group: prod/gone}
expect:
  prod/web: {size: 1/2/4, updates: 0, standby: {size: 0/0/9, release: 1.33.8-20260304, instance-type: m6g.large, updates: 1}}
  prod/api: {size: 1/2/4, standby: {real-name: api-standby, size: 0/0/5}}
  prod/gone: {size: 0/0/4}`), without)
}

func TestOnlyAHeldNodeOfTheOldHalfMayStayCordoned(t *testing.T) {
	p := startPair(t, `workloads: {job: {group: prod/web, replicas: 2, controller: Job, do-not-disrupt: true, ends-at: 2h}}`)
	p.resize(p.second, 2)
	p.cordon(p.old)
	p.wait(time.Hour)
	simtest.Equal(t, "the failures while the jobs run", p.failures(), "")
	p.wait(2 * time.Hour)
	simtest.Equal(t, "the failures after them", p.failures(), "prod/web: 2 nodes are still cordoned by nodetend")
}

func TestAPairKeepsItsMarkedPods(t *testing.T) {
	for anyway, want := range map[string]string{"default/api-*": "prod/web: a marked pod of job was taken at 5m0s", "default/job-*": ""} {
		p := startPair(t, `
workloads: {job: {group: prod/web, controller: Job, safe-to-evict: false}}
parameters: {/nodetend/prod/web/drain: on, /nodetend/prod/web/evict-anyway: `+anyway+`}`)
		p.resize(p.second, 2)
		p.resize(p.old, 0)
		simtest.Equal(t, "the failures with "+anyway, p.failures(), want)
	}
}

func TestPlainEKSUpdatesTheHalfInUseForEachSwitch(t *testing.T) {
	for group, releases := range map[string][2]string{
		"standby: {}":                      {"1.33.8-20260115", "1.33.8-20260304"},
		"standby: {}, image: ami-0000000a": {"ami-0000000a", "ami-0000000b"},
	} {
		undone := report.Replacement{
			Kind: report.Switch, Status: report.RolledBack, FromRelease: releases[0], Release: releases[1],
			EndedAt: new(report.Seconds(time.Minute)),
		}
		calls := InPlace(&report.Report{
			Groups: map[string]report.Group{"prod/web": {Replacements: []report.Replacement{undone}}},
			Writes: []report.Write{{Group: "prod/web", Call: "eks:UpdateNodegroupConfig", Standby: true, Input: report.WriteInput{Max: new(9)}}},
		})
		pass(t, parse(t, `
run: 2h
groups: {prod/web: {size: 1/1/2, `+group+`}}
images: [{id: ami-0000000b}]
expect: {prod/web: {size: 1/1/2, release: `+releases[0]+`, outcomes: [Successful, Successful], standby: {updates: 0}}}`),
			Options{Without: true, ByHand: calls})
	}
}
