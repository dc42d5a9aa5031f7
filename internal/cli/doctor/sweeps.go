package doctor

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/plan/sweep"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// sweeps explains the alarms on the heartbeat and on unserved groups.
func (e *checker) sweeps(ctx context.Context) ([]Finding, error) {
	stored, err := e.Store.Sweeps(ctx)
	if err != nil {
		return nil, err
	}
	return []Finding{judgeSweeps(stored.Agenda, stored.Summaries, e.Stack.SweepEvery, e.Now())}, nil
}

func judgeSweeps(agenda state.Agenda, summaries map[string]state.SweepSummary, every time.Duration, now time.Time) Finding {
	const readLog = "search the stack's log group for errors of the sweep function"
	var unserved []string
	for _, cluster := range slices.Sorted(maps.Keys(agenda.Due)) {
		if sweep.Checked(agenda, cluster, summaries[cluster], now).Unserved > 0 {
			unserved = append(unserved, cluster)
		}
	}
	switch {
	case agenda.Free.IsZero():
		return found(Note, "There is no record of one. A new stack makes its first within minutes.")
	case now.Sub(agenda.Free) > 3*every:
		return found(Problem, "There has been none since %s.", phrase.Clock(agenda.Free)).fix(readLog)
	case len(unserved) > 0:
		return found(Problem, "The last one failed to serve groups of %s.", phrase.List(unserved)).
			fix(readLog + ", and check that its triggers from SQS are enabled")
	}
	return found(OK, "The last one served %s.", phrase.Count(len(agenda.Due), "cluster"))
}
