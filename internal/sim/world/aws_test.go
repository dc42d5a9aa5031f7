package world

import (
	"encoding/json"
	"strings"
	"testing"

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
