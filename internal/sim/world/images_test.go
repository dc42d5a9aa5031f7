package world

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/simtest"
)

const followsASource = `
run: 12m
stack: {AllowLaunchTemplates: "true", ImageParameterArns: "arn:aws:ssm:us-east-1:111122223333:parameter/images/*"}
images: [{id: ami-0000000a, name: node-1, parameter: /images/node}]
groups: {prod/web: {size: 1/1/3, image: ami-0000000a}}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/image-source: %q}
steps:
`

// Each cue comes at six minutes, between two polls and just after a sweep.
func TestACueStartsTheUpdateWithinAMinute(t *testing.T) {
	t.Parallel()
	const shared = `id: ami-0000000b, name: node-2, owner: "999988887777"` // EC2 sends no event for it.
	for name, test := range map[string]struct{ source, steps string }{
		"EC2":           {"self/node-*", `[{at: 6m, image: {id: ami-0000000b, name: node-2}}]`},
		"Image Builder": {"999988887777/node-*", `[{at: 6m, image: {` + shared + `, image-builder: true}}]`},
		"a parameter":   {"ssm:/images/node", `[{at: 6m, image: {` + shared + `, parameter: /images/node}}]`},
		"an image that was pending": {"ssm:/images/node", `[{at: 2m, image: {id: ami-0000000b, state: pending}},
			{at: 3m, put: {/images/node: ami-0000000b}}, {at: 6m, image: {id: ami-0000000b}}]`},
		"a source that was never polled": {"self/other-*", `[{at: 2m, put: {/nodetend/prod/web/image-source: "self/node-*"}},
			{at: 6m, image: {id: ami-0000000b, name: node-2}}]`},
	} {
		t.Run(name, func(t *testing.T) {
			r := pass(t, parse(t, fmt.Sprintf(followsASource, test.source)+"  "+test.steps), Options{})
			within(t, r, "eks:UpdateNodegroupVersion", report.Seconds(6*time.Minute), time.Minute)
		})
	}
}

// Each of the two readers of the queue takes a batch every 20 seconds.
func TestABurstOfOtherImagesIsCheap(t *testing.T) {
	t.Parallel()
	text := fmt.Sprintf(followsASource, "self/node-*")
	quiet := pass(t, parse(t, text), Options{}).Usage
	for n := range 300 {
		text += fmt.Sprintf("  - {at: %ds, image: {id: ami-1%07d, name: backup-%d}}\n", 360+n/5, n, n)
	}
	busy := pass(t, parse(t, text), Options{}).Usage
	if more := busy.Invocations - quiet.Invocations; more < 1 || more > 8 || busy.Executions != quiet.Executions {
		t.Errorf("300 images in a minute took %+v, against %+v; want up to eight more invocations, and no execution", busy, quiet)
	}
}

// The simulator fails a scenario in which a role is denied, so this can't be an example.
func TestAParameterThatTheStackMayNotReadNamesTheRight(t *testing.T) {
	t.Parallel()
	s := parse(t, fmt.Sprintf(followsASource, "ssm:/elsewhere/node")+"  - {at: 1m, put: {/nodetend/prod/web/min: 2}}")
	s.Run = scenario.Duration(25 * time.Hour)
	s.Stack = append(s.Stack, scenario.Entry[scenario.Setting]{Key: "SweepMinutes", Value: "30"})
	var codes []string
	for _, n := range run(t, s, Options{}).Notices {
		codes = append(codes, n.Code)
		if n.Code == "held-long" && !strings.Contains(n.Message, "ImageParameterArns") {
			t.Errorf("the notice is %q", n.Message)
		}
	}
	simtest.Equal(t, "the notices", codes, []string{"scaled", "held-long"})
}
