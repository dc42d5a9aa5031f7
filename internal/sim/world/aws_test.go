package world

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/simtest"
)

func TestTheReportGivesTheUpdateSettings(t *testing.T) {
	r := run(t, parse(t, `
groups:
  prod/web: {size: 1/1/4, max-unavailable: 2}
  prod/api: {size: 1/1/4, max-unavailable: 33%, update-strategy: DEFAULT}
  prod/own: {size: 1/1/4, self-managed: true}
expect:
  prod/web: {max-unavailable: 2%, update-strategy: none, nodes: 2}
  prod/api: {max-unavailable: 33%, update-strategy: none, protected: 1}`), without)
	simtest.Equal(t, "failures", r.Failures, []string{
		"prod/web: max-unavailable is 2; expected 2%", "prod/web: nodes in service are 1; expected 2",
		"prod/api: update-strategy is DEFAULT; expected none", "prod/api: protected nodes are 0; expected 1",
	})
	for name, want := range map[string]string{
		"prod/web": `"maxUnavailable":2,"updateStrategy":null`,
		"prod/api": `"maxUnavailable":"33%","updateStrategy":"DEFAULT"`,
		"prod/own": `"maxUnavailable":null,"updateStrategy":null`,
	} {
		document, err := json.Marshal(r.Groups[name])
		simtest.Must(t, err)
		if !strings.Contains(string(document), want) {
			t.Errorf("%s is %s; want %s in it", name, document, want)
		}
	}
}

func TestAnOverridesImageWinsOverTheTemplates(t *testing.T) {
	pass(t, parse(t, `
groups: {prod/own: {size: 1/2/4, self-managed: true, launch-template: with-type, override-image: ami-0000000a}}
images: [{id: ami-0000000b}]
steps:
  - {at: 1m, edit-template: {group: prod/own, image: ami-0000000b, instance-type: m6i.large}}
  - {at: 2m, refresh-instances: prod/own}
expect: {prod/own: {image: ami-0000000a, instance-type: m6i.large, nodes: 2}}`), without)
}

func TestTheAutoscalerSparesANodeThatIsUnsafeToEvict(t *testing.T) {
	pass(t, parse(t, `
groups: {prod/web: {size: 0/3/4}}
workloads: {job: {group: prod/web, replicas: 2, safe-to-evict: false}}
steps: [{at: 1m, autoscaler: {group: prod/web, add: -3}}]
expect: {prod/web: {size: 0/2/4, lowest-ready: {job: 2}}}`), without)
}

func TestProtectionThatTheGroupGivesBreaksNoInvariant(t *testing.T) {
	pass(t, parse(t, `
groups: {prod/web: {size: 0/3/4, protects-new-instances: true}}
steps: [{at: 1m, autoscaler: {group: prod/web, desired: 1}}]
expect: {prod/web: {size: 0/1/4, nodes: 3, protected: 3}}`), without)
}

func TestKeysThatDoNotGoTogetherAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"groups: {a/b: {size: 1/1/1, override-image: ami-0000000a}}":                                           "self-managed",
		"groups: {a/b: {size: 1/1/1, suspended: Lunch}}":                                                       "AZRebalance",
		"groups: {a/b: {size: 1/1/1}}\nsteps: [{at: 0s, fail-launches: {group: a/b, kms-key: on, reason: x}}]": "at most one",
	} {
		_, err := scenario.Read(strings.NewReader(text))
		simtest.Mentions(t, err, want)
	}
}
