package benchmarks

import (
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/world"
)

const eighteenNodes = `
stack: {AllowReplace: "true"}
groups:
  prod/web: {size: 3/18/30}
workloads:
  api: {group: prod/web, replicas: 36, budget: 6}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/drain: "on", /nodetend/prod/web/strategy: replace}
steps:
  - {at: 1m, publish: {release: ` + newRelease + `}}
`

// BenchmarkReplace times how long it takes to get every pod onto a new release: through a twin,
// and through plain EKS with its default settings.
func BenchmarkReplace(b *testing.B) {
	s, err := scenario.Read(strings.NewReader(eighteenNodes))
	if err != nil {
		b.Fatal(err)
	}
	run := func(options world.Options) report.Group {
		return runUntil(b, start(b, s, options), 3*time.Hour).Groups["prod/web"]
	}
	for b.Loop() {
		plain, tended := run(world.Options{Without: true}), run(world.Options{})
		if len(plain.Updates) != 1 || len(tended.Replacements) != 1 || plain.Release != newRelease || tended.Release != newRelease {
			b.Fatalf("the groups end as %+v and %+v; expected one change to %s each", plain, tended, newRelease)
		}
		update, twin := plain.Updates[0], tended.Replacements[0]
		slow, quick := time.Duration(*update.PodsMovedAt-update.StartedAt), time.Duration(*twin.PodsMovedAt-twin.StartedAt)
		b.ReportMetric(slow.Seconds(), "pods-moved-plain-s")
		b.ReportMetric(quick.Seconds(), "pods-moved-nodetend-s")
		b.ReportMetric(plain.SurplusNodeMinutes, "extra-plain-node-min")
		b.ReportMetric(twin.ExtraNodeMinutes, "extra-nodetend-node-min")
		atLeast(b, slow.Seconds()/quick.Seconds(), 5, "pods-moved-x")
	}
}
