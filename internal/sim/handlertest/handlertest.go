// Package handlertest runs the handlers in a simulated account, and reads their metrics as CloudWatch would.
package handlertest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// Account is a world that keeps its log.
type Account struct {
	*world.World
	t   *testing.T
	log *bytes.Buffer
}

// Start returns a scenario's account at its start, with nothing in its log.
func Start(t *testing.T, text string) Account {
	t.Helper()
	s, err := scenario.Read(strings.NewReader(text))
	simtest.Must(t, err)
	a := Account{t: t, log: new(bytes.Buffer)}
	a.World, err = world.New(s, world.Options{Log: a.log})
	simtest.Must(t, err)
	t.Cleanup(a.Close)
	simtest.Must(t, a.RunUntil(-time.Millisecond))
	a.log.Reset()
	return a
}

// Run goes on until a time, and fails the test if an invariant or an expectation is not met then.
func (a Account) Run(until time.Duration) *report.Report {
	a.t.Helper()
	simtest.Must(a.t, a.RunUntil(until))
	r := a.Report()
	simtest.Equal(a.t, "the failures", r.Failures, []string{})
	return r
}

// Logged reports whether one line of the log has all the texts.
func (a Account) Logged(texts ...string) bool {
	for line := range strings.Lines(a.log.String()) {
		if !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(line, text) }) {
			return true
		}
	}
	return false
}

// Metrics has the values that the log has given each metric, under names such as "Groups Stack=nodetend State=idle".
func (a Account) Metrics() map[string][]float64 {
	a.t.Helper()
	found := map[string][]float64{}
	for line := range bytes.Lines(a.log.Bytes()) {
		var fields map[string]any
		var about struct {
			AWS struct {
				Timestamp         int64
				CloudWatchMetrics []struct {
					Namespace  string
					Dimensions [][]string
					Metrics    []struct{ Name string }
				}
			} `json:"_aws"`
		}
		simtest.Must(a.t, json.Unmarshal(line, &fields))
		simtest.Must(a.t, json.Unmarshal(line, &about))
		for _, directive := range about.AWS.CloudWatchMetrics {
			if age := a.Engine.Now().Sub(time.UnixMilli(about.AWS.Timestamp)); directive.Namespace != "nodetend" || age < 0 || age > 24*time.Hour {
				a.t.Fatalf("the namespace or the time is wrong in %s", line)
			}
			for _, set := range directive.Dimensions {
				dimensions := ""
				for _, name := range set {
					dimensions += fmt.Sprintf(" %s=%s", name, fields[name].(string))
				}
				for _, m := range directive.Metrics {
					found[m.Name+dimensions] = append(found[m.Name+dimensions], fields[m.Name].(float64))
				}
			}
		}
	}
	return found
}

// Fleet is the groups of a scenario: so many clusters named c0, c1 and so on, each with so many empty groups named g0, g1 and so on.
func Fleet(clusters, groups int) string {
	var text strings.Builder
	text.WriteString("groups:\n")
	for i := range clusters * groups {
		fmt.Fprintf(&text, "  c%d/g%d: {size: 0/0/2}\n", i/groups, i%groups)
	}
	return text.String()
}
