package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const twoSites = `sites:
  test: {groups: {staging/web: {size: 1/1/2}, ops/ci: {size: 1/1/2, ami-type: WINDOWS_CORE_2022_x86_64}}}
  live: {groups: {prod/web: {size: 1/1/2}, ops/ci: {size: 1/1/2}}, workloads: {api: {group: prod/web}}}
`

func TestStepsFindTheirSites(t *testing.T) {
	const ciEnds, webEnds = "when: {group: ops/ci, phase: end}, ", "when: {group: staging/web, phase: end}, "
	for step, want := range map[string]string{
		"at: 1m, publish: {release: 1.33-2026.03.04}":                "[test live]",
		"at: 1m, site: live, publish: {release: 1.33.8-20260304}":    "[live]",
		"at: 1m, hub: unreachable":                                   "[test live]",
		"at: 1m, delete-group: prod/web":                             "[live] prod/web",
		"at: 1m, update: {group: live:ops/ci}":                       "[live] ops/ci",
		"at: 1m, site: test, update: {group: ops/ci}":                "[test] ops/ci",
		"at: 1m, create-group: {group: prod/new, size: 1/1/1}":       "[live] prod/new",
		"at: 1m, create-group: {group: test:new/web, size: 1/1/1}":   "[test] new/web",
		"at: 1m, upgrade-cluster: {cluster: prod, kubernetes: 1.34}": "[live]",
		"at: 1m, access: {cluster: live:ops, state: granted}":        "[live]",
		"at: 1m, budget: {workload: api, max-unavailable: 1}":        "[live]",
		ciEnds + "site: live, delete: /a":                            "[live] live:ops/ci",
		webEnds + "site: live, delete: /a":                           "[live] test:staging/web",
	} {
		s := mustRead(t, twoSites+"steps: [{"+step+"}]")
		var before, after bytes.Buffer
		_ = s.Write(&before)
		l, err := s.Layout()
		if err != nil {
			t.Fatal(err)
		}
		placed := l.Steps[0]
		got := fmt.Sprint(placed.Sites, " ", placed.Group())
		if placed.When != nil {
			got += placed.When.Group
		}
		if _ = s.Write(&after); strings.TrimSpace(got) != want || after.String() != before.String() {
			t.Errorf("%s is placed at %s, and leaves:\n%s\nwant %s, and no change", step, got, &after, want)
		}
		if diff := cmp.Diff(s, mustRead(t, after.String()), sameScenario); diff != "" {
			t.Errorf("%s changed on its way through Write:\n%s", step, diff)
		}
	}
}

func TestFaultsWithSitesNameTheirLine(t *testing.T) {
	step := func(text string) string { return twoSites + "steps:\n  - {at: 1m, " + text + "}\n" }
	const plain = "groups: {prod/web: {size: 1/1/2}}\n"
	crowd := func(name string) string {
		return "  " + name + ": {groups: {a/b: {size: 1/1/1}}, workloads: {w: {group: a/b, replicas: 6000}}}\n"
	}
	for _, test := range []struct {
		text string
		line int
		want string
	}{
		{twoSites + plain, 4, "under its site"},
		{twoSites + "  a:b: {groups: {a/b: {size: 1/1/1}}}\n", 4, "up to 63 letters"},
		{twoSites + "  edge: {groups: {}}\n", 4, "found no group"},
		{twoSites + "  edge:\n    groups:\n      web: {size: 1/1/1}\n", 6, "cluster/group"},
		{twoSites + "  edge: {groups: {a/b: {size: 1/19999/19999}}}\n", 1, "at most 20000"},
		{twoSites + crowd("one") + crowd("two"), 5, "over 10000 pods"},
		{twoSites + "expect:\n  ops/ci: {}\n", 5, "as in test:ops/ci"},
		{twoSites + "expect:\n  test:ops/ci: {ready: {api: 1}}\n", 5, "scenario's workloads"},
		{step("put: {/a: b}"), 5, `the key "site", with test or live`},
		{step("site: edge, delete: /a"), 5, "expected test or live"},
		{step("update: {group: ops/ci}"), 5, "which 2 sites have"},
		{step("update: {group: edge:ops/ci}"), 5, "the site test or live"},
		{step("update: {group: test:prod/web}"), 5, "that the site test has"},
		{step("site: test, update: {group: live:ops/ci}"), 5, "the step's own site"},
		{step("site: live, publish: {release: 1.33-2026.03.04}"), 5, "expected a release"},
		{step("site: live"), 5, "found no action"},
		{plain + "steps: [{at: 1m, hub: granted}]", 2, `with "sites"`},
		{plain + "steps: [{at: 1m, site: live, delete: /a}]", 2, `with "sites"`},
	} {
		_, err := Read(strings.NewReader(test.text))
		if fault, ok := errors.AsType[*Error](err); !ok || fault.Line != test.line || !strings.Contains(fault.Problem, test.want) {
			t.Errorf("Read(%q) = %v; want line %d and %q", test.text, err, test.line, test.want)
		}
	}
}
