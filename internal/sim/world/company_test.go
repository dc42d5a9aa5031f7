package world

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/timeline"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

func TestEachSiteHasItsOwnAccountAndStack(t *testing.T) {
	t.Parallel()
	s := parse(t, `
run: 4m
sites:
  test: {groups: {prod/web: {size: 1/1/6}}}
  live: {groups: {prod/web: {size: 1/1/6}}, workloads: {api: {group: prod/web}}}
steps: [{at: 90s, site: live, put: {/nodetend/prod/web/min: 2}}]
expect:
  live:prod/web: {size: 2/2/6, notices: [Scaled], ready: {live:api: 1}, lowest-ready: {api: 1}}
  test:prod/web: {size: 2/2/6, no-notices: [Scaled]}`)
	r := run(t, s, Options{})
	simtest.Equal(t, "failures", r.Failures, []string{"test:prod/web: size is 1/1/6; expected 2/2/6"})
	simtest.Equal(t, "groups", slices.Sorted(maps.Keys(r.Groups)), []string{"live:prod/web", "test:prod/web"})
	simtest.Equal(t, "workloads", slices.Sorted(maps.Keys(r.Workloads)), []string{"live:api"})
	simtest.Equal(t, "the write and the notice", r.Writes[0].Group+" "+r.Notices[len(r.Notices)-1].Group, "live:prod/web live:prod/web")
	page := timeline.Render(s, 100, timeline.Run{Report: r})
	for _, want := range []string{"live: put /nodetend/prod/web/min = 2", "live:prod/web: UpdateNodegroupConfig", "Nodes in live:prod/web"} {
		if !strings.Contains(page, want) {
			t.Errorf("the timeline lacks %q:\n%s", want, page)
		}
	}
}

func TestStepsCrossSites(t *testing.T) {
	s := parse(t, `
parameters: {/nodetend/_defaults/release: latest}
sites:
  test: {groups: {staging/web: {size: 1/1/2}}}
  live: {groups: {prod/web: {size: 1/1/4}}, parameters: {/nodetend/_defaults/release: off}}
  edge: {groups: {prod/web: {size: 1/1/2}}}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {when: {group: staging/web, phase: upgrade}, resize: {group: "live:prod/web", min: 2, desired: 2}}
expect:
  test:staging/web: {updates: 1}
  edge:prod/web: {updates: 1}
  live:prod/web: {size: 2/2/4, updates: 0}`)
	pass(t, s, without)

	s.Expect = nil
	in := report.WriteInput{Release: "1.33.8-20260304"}
	write := report.Write{At: report.Seconds(30 * time.Minute), Group: "live:prod/web", Call: "eks:UpdateNodegroupVersion", Input: in}
	g := pass(t, s, Options{Without: true, ByHand: []report.Write{write}}).Groups
	simtest.Equal(t, "updates by hand", fmt.Sprint(len(g["live:prod/web"].Updates), len(g["edge:prod/web"].Updates)), "1 0")
}

func TestTheNodeLimitCountsOverAllSites(t *testing.T) {
	r := run(t, parse(t, `
sites: {test: {groups: {a/b: {size: 1/1/1}}}, live: {groups: {prod/web: {size: 1/1/20000}}}}
steps: [{at: 1m, autoscaler: {group: prod/web, desired: 20000}}]`), without)
	if len(r.Failures) != 1 || !strings.Contains(r.Failures[0], "live:prod/web is to have 19999 more nodes") {
		t.Errorf("failures are %q", r.Failures)
	}
}

func TestASitesBadParameterNamesItsLine(t *testing.T) {
	_, err := New(parse(t, `
sites:
  live:
    groups: {a/b: {size: 1/1/1}}
    stack: {Root: no-slash}`), without)
	simtest.Mentions(t, err, "line 5: sites.live.stack.Root")
}

func TestANoticeKeepsItsChangeAndGainsItsSite(t *testing.T) {
	w := twoSites(t, without).Site("live")
	const change = `{"kind":"update","to":"b","from":"a"}`
	detail := json.RawMessage(`{"group":"_defaults","change":` + change + `}`)
	w.Events.Emit(wire.Event{Source: "nodetend", DetailType: "Rolled Back", Detail: detail})
	n := w.Report().Notices[0]
	simtest.Equal(t, "the notice", []string{n.Site, n.Group, string(n.Change)}, []string{"live", "live:_defaults", change})
}
